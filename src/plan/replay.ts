import { oneLine, sentence, shellWord } from "../core/text.ts";
import type { Entry } from "../model/entry.ts";
import { type Prd, unlistedPrd } from "../model/prd.ts";
import type { TrackerEdit } from "../trackers/tracker.ts";
import { slicesNamed } from "./morning/names.ts";
import { type RunState, runState } from "./morning/state.ts";

/** What reconcile does for one run. */
export interface Replay {
  entry: Entry;
  state: Exclude<RunState, "waiting" | "running">;
  title: string;
  /** Its routine, where that may still be armed. */
  disarm?: string;
  /** Undefined where the parent is archived, or its claim is now another booking's. */
  claimed?: Prd;
  edits: TrackerEdit[];
  notes: string[];
}

/** Given for a tracker whose claims everyone sees, where a closed parent keeps its claim. */
interface SharedClaims {
  /** The paths of the entries whose claim no worker has taken. */
  untouched: Set<string>;
}

/** Each comment names its night: one that stands already is not posted again, and that must not hide a later run's. */
function editsFor(entry: Entry, state: Replay["state"], prd: Prd, ownsClaim: boolean): TrackerEdit[] {
  const run = `The run of ${entry.night}`;
  const parent = (to: TrackerEdit["state"], comment: string, quote?: string): TrackerEdit => ({
    prd,
    state: ownsClaim ? to : undefined,
    comment,
    quote,
  });
  if (state === "missed")
    return [parent("unscheduled", `${run} ${entry.listed ? "left no result" : "was cancelled"}.`)];
  if (state === "done") return [parent("released", `${run} is done${entry.pr ? `: ${oneLine(entry.pr)}` : "."}`)];

  const halted = `${run} halted (${oneLine(entry.outcome ?? "no outcome")})`;
  const rca = entry.rcaPosted ? undefined : entry.rca;
  if (state === "stuck") return [parent("in-progress", `${halted}, and its branch needs a person.`, rca)];
  const slices = slicesNamed(prd, entry.needsInfo).filter(({ open }) => open);
  if (slices.length === 0) return [parent("released", `${halted}.`, rca)];
  const comment = entry.rcaPosted ? undefined : `${halted} on this slice.`;
  return [
    ...slices.map((slice): TrackerEdit => ({ prd, slice, state: "needs-info", comment, quote: rca })),
    parent("released", `${halted}. Slices that need information: ${slices.map(({ id }) => id).join(", ")}.`),
  ];
}

/** Whether the parent's claim belongs to a booking other than this one. */
function hasSuccessor(entry: Entry, { mark }: Prd, entries: Entry[], now: number): boolean {
  const isLive = (other: Entry) => {
    const state = runState(other, now);
    return state === "missed" ? !other.mine : state !== "done" && state !== "halted";
  };
  const siblings = entries.filter((other) => other.id === entry.id);
  // A booking made without the ledger shows only as a comment.
  if (mark && mark.slot > (entry.slot ?? now) && !siblings.some(({ trigger }) => trigger === mark.trigger)) return true;
  return siblings.some((other) => other !== entry && !other.reconciled && isLive(other));
}

/** The replay, or why there is none, or nothing for a booking that is simply not over. */
function replayOf(
  entry: Entry,
  entries: Entry[],
  prds: Prd[],
  now: number,
  shared?: SharedClaims,
): Replay | string | undefined {
  const { id, night, phase, mine, trigger, slot = 0 } = entry;
  const release = `afk release ${shellWord(id)}`;
  if (phase === "broken") return `${entry.path} cannot be read. Mend it, or free its PRD: ${release}`;
  const state = runState(entry, now);
  if (state === "waiting" || state === "running") return undefined;
  if (state === "stuck" && phase !== "ended") return `${id} of ${night} is stuck with no result. Free it: ${release}`;
  if (state === "missed" && !mine)
    return `${id} of ${night} was missed, but only the teammate who booked it can switch its routine off.`;

  const prd = prds.find((each) => each.id === id);
  const problem = prd?.problems.find(({ code }) => code === "unreadable" || code === "duplicate-id");
  if (problem) return `${id} of ${night} stays as it is. ${sentence(problem.message)} ${problem.fix}`;
  const parent = prd?.role === "closed" ? undefined : prd;
  const ownsClaim = parent !== undefined && !hasSuccessor(entry, parent, entries, now);
  return {
    entry,
    state,
    title: prd?.title ?? entry.title,
    // A result from before the slot, or with the claim untouched, is a person's work, which leaves the routine armed.
    disarm: mine && (state === "missed" || slot > now || shared?.untouched.has(entry.path)) ? trigger : undefined,
    claimed: ownsClaim ? parent : undefined,
    edits: parent
      ? editsFor(entry, state, parent, ownsClaim)
      : shared
        ? [{ prd: unlistedPrd(id), state: "released" }]
        : [],
    notes: [
      ...(parent ? [] : ["It is no longer open in the tracker, so it gets no comment."]),
      ...(parent && !ownsClaim ? ["Its claim stays, as it has another booking."] : []),
      ...(parent && state === "stuck" ? [`It stays in progress. Once its branch is dealt with: ${release}`] : []),
    ],
  };
}

/** `entries` are as the tracker has amended them. The notes name what needs the person instead. */
export function planReplays(
  entries: Entry[],
  prds: Prd[],
  now: number,
  shared?: SharedClaims,
): { replays: Replay[]; notes: string[] } {
  const found = entries
    .filter(({ reconciled }) => !reconciled)
    .map((entry) => replayOf(entry, entries, prds, now, shared));
  return {
    replays: found.filter((each) => typeof each === "object"),
    notes: found.filter((each) => typeof each === "string"),
  };
}
