// What the user's runners hold.
import type { Made } from "../apply/journal.ts";
import { diagnosticsOf } from "../core/diagnostics.ts";
import { DAY } from "../core/time.ts";
import type { Diagnostic, RunnerName } from "../generated/schemas.ts";
import type { Entry } from "../model/entry.ts";
import { isReleased, owning } from "../plan/bookings.ts";
import type { Existing, KnownTriggers } from "../plan/existing.ts";
import { rulesFor, runnerFor } from "../runners/index.ts";
import type { Sources } from "./observe.ts";

interface Inquiry {
  /** Asked in any case. So is the runner of each of the user's `entries`. */
  runners: RunnerName[];
  /** Asked too, but the user may never have had them, so their failure does not count. */
  optional?: RunnerName[];
  /** A list may leave a trigger out, so those of the user's entries are asked for by id. */
  entries: Entry[];
  /** Triggers that the journal or the tracker names. Asked for if a list is cut short, like teammates' entries. */
  mentioned?: string[];
}

async function askRunner(
  sources: Sources,
  name: RunnerName,
  { entries, mentioned = [] }: Inquiry,
): Promise<KnownTriggers> {
  const runner = await sources.runner(name);
  const { triggers: listed, cutShort } = await runner.list();
  const account: KnownTriggers = { asked: [name], triggers: [...listed], gone: [], cutShort };
  const wanted = entries.flatMap(({ mine, trigger }) => ((mine || cutShort) && trigger) || []);
  for (const id of new Set([...wanted, ...(cutShort ? mentioned : [])])) {
    if (rulesFor(id).name !== name || listed.some((trigger) => trigger.id === id)) continue;
    const trigger = await runner.get(id);
    if (trigger) account.triggers.push(trigger);
    else account.gone.push(id);
  }
  return account;
}

/** The world with what the runners say added. A runner that fails is left out, and its failure is returned. */
export async function withAccount(
  sources: Sources,
  existing: Existing,
  inquiry: Inquiry,
): Promise<{ existing: Existing; failures: Diagnostic[] }> {
  const inUse = inquiry.entries.flatMap(({ mine, trigger }) => (mine && trigger ? rulesFor(trigger).name : []));
  const needed = new Set([...inquiry.runners, ...inUse]);
  const names = [...new Set([...needed, ...(inquiry.optional ?? [])])];
  const settled = await Promise.allSettled(names.map((name) => askRunner(sources, name, inquiry)));
  const answers = settled.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
  // Where every clone sees the same triggers, seeing one does not make it the user's.
  const isTeammates = (id: string) =>
    runnerFor(id).traits.visibleFrom === "repo" &&
    existing.entries.some(({ trigger, mine }) => trigger === id && !mine);
  const account: KnownTriggers = {
    asked: answers.flatMap(({ asked }) => asked),
    triggers: answers.flatMap(({ triggers }) => triggers).filter(({ id }) => !isTeammates(id)),
    gone: answers.flatMap(({ gone }) => gone),
    cutShort: answers.some(({ cutShort }) => cutShort),
  };
  const held = account.triggers.map(({ id }) => id);
  const counted = settled.slice(0, needed.size);
  return {
    existing: { ...existing, entries: owning(existing.entries, held), account },
    failures: counted.flatMap((each) => (each.status === "rejected" ? diagnosticsOf(each.reason) : [])),
  };
}

/** A routine whose run was refused stays armed for the day after. */
const MAY_BE_ARMED_FOR = 2 * DAY;

/** The bookings that were made from this clone, may still be armed, and are not in the ledger. */
export function unrecordedBookings({ journal, clock }: Sources, entries: Entry[]): Made[] {
  return journal
    .made()
    .filter(({ slot }) => Date.parse(slot) > clock.now() - MAY_BE_ARMED_FOR)
    .filter((made) => !entries.some(({ trigger }) => trigger === made.trigger));
}

/** The triggers of the user's cancelled bookings. One that a teammate released is still armed, as they cannot reach it. */
export const cancelledTriggers = ({ entries }: Existing, now: number): string[] =>
  entries.flatMap((entry) => (entry.mine && isReleased(entry) && (entry.slot ?? 0) > now && entry.trigger) || []);

export const runnersOf = (triggers: string[]): RunnerName[] => triggers.map((trigger) => rulesFor(trigger).name);

/** The triggers that only a comment in the tracker names, as after a booking that was made without the ledger. */
export const markedTriggers = ({ prds, entries }: Existing): string[] =>
  prds.flatMap(({ mark }) => (mark && !entries.some(({ trigger }) => trigger === mark.trigger) ? mark.trigger : []));
