import { sentence, shellWord } from "../core/text.ts";
import type { Diagnostic, QueuedPrd } from "../generated/schemas.ts";
import { findByName, unknownPrd } from "../model/names.ts";
import type { Worker } from "../model/worker.ts";
import { clones } from "../runners/routines/compare.ts";
import { workerPrd } from "../runners/routines/request.ts";
import { type Routine, routineUrl } from "../runners/routines/routines.ts";
import { type Booking, isReleased } from "./bookings.ts";
import type { Existing } from "./existing.ts";
import { buildQueue } from "./queue/queue.ts";

/** The tracker's PRDs, and those that only the ledger still knows, such as one that was archived after its run. */
export function knownPrds({ prds, entries }: Existing): { id: string; folder?: string }[] {
  const ids = new Set(prds.map(({ id }) => id));
  return [...prds, ...[...new Set(entries.map(({ id }) => id))].filter((id) => !ids.has(id)).map((id) => ({ id }))];
}

/** The queue as it stands once the user's own half-finished cancels are finished, which an apply does first. */
export function queueAfterCleanUp(existing: Existing, worker: Worker, now: number): Map<string, QueuedPrd> {
  const entries = existing.entries.map((entry) =>
    entry.mine && isReleased(entry) ? { ...entry, reconciled: true } : entry,
  );
  return new Map(buildQueue({ ...existing, entries }, worker, now).map((prd) => [prd.id, prd]));
}

/** This PRD's armed routines that the ledger does not know. */
export const straysOf = (prd: string, repoUrl: string, { account, entries }: Existing): Routine[] =>
  (account?.routines ?? []).filter(
    (routine) =>
      routine.enabled &&
      workerPrd(routine.name) === prd &&
      clones(routine, repoUrl) &&
      !entries.some(({ trigger }) => trigger === routine.id),
  );

export function notQueueable(id: string, queued: QueuedPrd | undefined): Diagnostic | undefined {
  if (queued?.queueable) return undefined;
  const summary = `PRD ${id} is not queueable`;
  if (!queued) return { summary, detail: "It is no longer open in the tracker.", fix: "Leave it out." };
  const detail = queued.reasons.map(({ message }) => sentence(message)).join(" ");
  return { summary, detail, fix: queued.reasons.map(({ fix }) => fix).join("\n") };
}

interface Context {
  existing: Existing;
  queue: Map<string, QueuedPrd>;
  bookings: Map<string, Booking>;
  repoUrl: string;
}

export function secondRoutine(
  id: string,
  { existing, queue, repoUrl }: Omit<Context, "bookings">,
): Diagnostic | undefined {
  // A stale claim's own routine is disarmed by the takeover.
  const stale = queue.get(id)?.stale ? existing.prds.find((prd) => prd.id === id)?.mark?.trigger : undefined;
  const stray = straysOf(id, repoUrl, existing).find((routine) => routine.id !== stale);
  if (!stray) return undefined;
  return {
    summary: `PRD ${id} has an armed routine that is not in the ledger`,
    detail: "Booking it would start a second worker.",
    fix: `Switch it off at ${routineUrl(stray.id)}, or book the PRD on it:`,
    command: `afk import ${shellWord(id)} ${shellWord(stray.id)}`,
  };
}

/** The ids that the listed names stand for, and what is wrong with each name, by its place in the list. */
export function resolveDesired(
  names: string[],
  context: Context,
): { ids: string[]; problems: Map<number, Diagnostic> } {
  const known = knownPrds(context.existing);
  const ids: string[] = [];
  const problems = new Map<number, Diagnostic>();
  const seen = new Set<string>();
  const objectTo = (id: string): Diagnostic | undefined => {
    if (seen.has(id))
      return { summary: `PRD ${id} is listed twice`, fix: "Name it once, at the priority that you want." };
    seen.add(id);
    return context.bookings.has(id)
      ? undefined
      : (notQueueable(id, context.queue.get(id)) ?? secondRoutine(id, context));
  };
  for (const [index, name] of names.entries()) {
    const id = findByName(name, known)?.id;
    const problem = id === undefined ? unknownPrd(name, known) : objectTo(id);
    if (problem) problems.set(index, problem);
    else if (id !== undefined) ids.push(id);
  }
  return { ids, problems };
}
