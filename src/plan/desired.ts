import { AfkError } from "../core/diagnostics.ts";
import { sentence, shellWord } from "../core/text.ts";
import type { Diagnostic, QueuedPrd, Selection } from "../generated/schemas.ts";
import type { Entry } from "../model/entry.ts";
import { findByName, type Named, unknownPrd } from "../model/names.ts";
import type { Prd } from "../model/prd.ts";
import { triggerName } from "../runners/index.ts";
import { isReleased } from "./bookings.ts";
import { hasDeadClaim, wasNeverArmed } from "./cancels.ts";
import type { Existing } from "./existing.ts";
import type { PlanContext } from "./job.ts";
import { buildQueue } from "./queue/queue.ts";
import { startsWithoutEntry, unrecordedOf } from "./unrecorded.ts";

/** The tracker's PRDs, and those that only the ledger still knows, such as one that was archived after its run. */
export function knownPrds({ prds, entries }: Existing): Named[] {
  const ids = new Set(prds.map(({ id }) => id));
  return [...prds, ...[...new Set(entries.map(({ id }) => id))].filter((id) => !ids.has(id)).map((id) => ({ id }))];
}

/** The id that each name of the list stands for, and its wishes by id. A name that stands for none stays as it is. */
export function byIds({ prds, wishes }: Selection, existing: Existing): Pick<Selection, "prds" | "wishes"> {
  const known = knownPrds(existing);
  const idOf = (name: string) => findByName(name, known)?.id ?? name;
  return {
    prds: prds.map(idOf),
    wishes: wishes && Object.fromEntries(Object.entries(wishes).map(([name, wish]) => [idOf(name), wish])),
  };
}

/** The queue as it stands once the user's own half-finished cancels are finished, which an apply does first. */
export function queueAfterCleanUp({ existing, target, now, wishes }: Omit<PlanContext, "settings">) {
  const entries = existing.entries.map((entry): Entry => {
    const isHalfDone = (entry.mine && isReleased(entry) && !entry.missed) || wasNeverArmed(entry, existing);
    return isHalfDone ? { ...entry, phase: "released", reconciled: true } : entry;
  });
  const dead = new Set(existing.prds.filter((prd) => hasDeadClaim(prd, existing, now)));
  const prds = existing.prds.map((prd) => (dead.has(prd) ? { ...prd, mark: undefined } : prd));
  const intents = [...existing.intents, ...[...dead].map(({ id }) => ({ prd: id }))];
  return new Map(
    buildQueue({ ...existing, entries, prds, intents }, target.worker, now, wishes).map((prd) => [prd.id, prd]),
  );
}

export function notQueueable(id: string, queued: QueuedPrd | undefined): Diagnostic | undefined {
  if (queued?.queueable) return undefined;
  const summary = `PRD ${id} is not queueable`;
  if (!queued) return { summary, detail: "It is no longer open in the tracker.", fix: "Leave it out." };
  const detail = queued.reasons.map(({ message }) => sentence(message)).join(" ");
  return { summary, detail, fix: queued.reasons.map(({ fix }) => fix).join("\n") };
}

/** The parent of a PRD that is to be booked alone. Throws why it cannot be. */
export function queueableParent(id: string, existing: Existing, queue: Map<string, QueuedPrd>): Prd {
  const parent = existing.prds.find((prd) => prd.id === id);
  const objection = notQueueable(id, queue.get(id));
  if (objection || !parent) throw new AfkError(objection ?? { summary: `PRD ${id} is not in the tracker` });
  return parent;
}

interface DesiredInput {
  existing: Existing;
  queue: Map<string, QueuedPrd>;
  repoUrl: string;
}

export function secondTrigger(id: string, { existing, queue, repoUrl }: DesiredInput): Diagnostic | undefined {
  // A stale claim's own trigger is disarmed by the takeover.
  const stale = queue.get(id)?.stale ? existing.prds.find((prd) => prd.id === id)?.mark?.trigger : undefined;
  const unrecorded = unrecordedOf(id, repoUrl, existing).find((each) => each.id !== stale && startsWithoutEntry(each));
  return (
    unrecorded && {
      summary: `PRD ${id} has an armed routine that is not in the ledger`,
      detail: `Booking it would start a second worker beside ${triggerName(unrecorded.id)}`,
      fix: `Switch it off with afk destroy ${shellWord(id)}, or book the PRD on it:`,
      command: `afk import ${shellWord(id)} ${shellWord(unrecorded.id)}`,
    }
  );
}

/**
 * The ids that the listed names stand for, and what is wrong with each name, by its place in the list.
 * The `excused` PRDs may be listed although they are not queueable, such as those that are booked.
 */
export function resolveDesired(names: string[], context: DesiredInput & { excused: { has(prd: string): boolean } }) {
  const known = knownPrds(context.existing);
  const ids: string[] = [];
  const problems = new Map<number, Diagnostic>();
  const seen = new Set<string>();
  const objectTo = (id: string): Diagnostic | undefined => {
    if (seen.has(id))
      return { summary: `PRD ${id} is listed twice`, fix: "Name it once, at the priority that you want." };
    seen.add(id);
    return context.excused.has(id)
      ? undefined
      : (notQueueable(id, context.queue.get(id)) ?? secondTrigger(id, context));
  };
  for (const [index, name] of names.entries()) {
    const id = findByName(name, known)?.id;
    const problem = id === undefined ? unknownPrd(name, known) : objectTo(id);
    if (problem) problems.set(index, problem);
    else if (id !== undefined) ids.push(id);
  }
  return { ids, problems };
}
