// Which PRDs a new selection file starts with.
import { refuseIfAny } from "../../core/diagnostics.ts";
import { count } from "../../core/text.ts";
import type { QueuedPrd, Warning } from "../../generated/schemas.ts";
import type { Booking } from "../../plan/bookings.ts";
import { resolveDesired } from "../../plan/desired.ts";
import type { Existing } from "../../plan/existing.ts";
import { carriedOver } from "../../plan/queue/carried.ts";
import { inStackOrder } from "../../plan/queue/stacks.ts";
import { MAX_PRDS } from "../selection/keys.ts";

/** With one of these the worker would refuse, or somebody else has the work in hand. */
const WASTES_SLOT: Warning["code"][] = [
  "no-user-stories",
  "untagged-story",
  "blocker-cycle",
  "closed-blocker",
  "in-other-pr",
  "assigned",
  "outside-author",
];

export interface Candidate
  extends Pick<QueuedPrd, "id" | "title" | "stale" | "warnings" | "slices" | "todo" | "after"> {
  /** Where it is booked for this night. */
  slot?: number;
}

export interface Choice {
  selected: Candidate[];
  offered: Candidate[];
  notes: string[];
}

interface Wishes {
  named: string[];
  all: boolean;
  /** What the latest apply had no slot for. */
  overflow: string[];
}

function whyIdle({ todo, slices, warnings }: QueuedPrd): string | undefined {
  if (todo.length > 0 || slices.some(({ runs }) => runs)) return undefined;
  return warnings[0]?.message ?? "No slice would run";
}

function whyWasted(prd: QueuedPrd, { prds }: Existing): string | undefined {
  const running = new Set(prd.slices.filter(({ runs }) => runs).map(({ id }) => id));
  const slices = prds.find(({ id }) => id === prd.id)?.slices.filter(({ id }) => running.has(id)) ?? [];
  const looksFinished =
    prd.todo.every((code) => code === "slices") && slices.length > 0 && slices.every((slice) => slice.looksFinished);
  const warning = prd.warnings.find(
    ({ code }) => WASTES_SLOT.includes(code) || (looksFinished && code === "looks-finished"),
  );
  return whyIdle(prd) ?? warning?.message;
}

/** The user's bookings come first and in slot order, so that applying the new file leaves them as they are. */
export function choose(
  wishes: Wishes,
  prds: QueuedPrd[],
  bookings: Map<string, Booking>,
  existing: Existing,
  now = Date.now(),
): Choice {
  const queue = new Map(prds.map((prd) => [prd.id, prd]));
  const slotted = new Map([...bookings].filter(([, { standing }]) => standing !== "on-demand"));
  const named = resolveDesired(wishes.named, { existing, queue, excused: slotted, repoUrl: "" });
  refuseIfAny([...named.problems.values()]);

  const booked = [...slotted.values()]
    .filter(({ entry }) => entry.mine && !entry.reconciled)
    .sort((a, b) => (a.slot ?? 0) - (b.slot ?? 0))
    .map(({ entry }) => entry.id);
  // A PRD that has had a slot in this night does not get another.
  const free = new Map(prds.filter(({ id, queueable }) => queueable && !slotted.has(id)).map((prd) => [prd.id, prd]));
  const ids = new Set([...booked, ...named.ids.filter((id) => !free.has(id))]);
  const notes: string[] = [];
  /** A base with an open PR is there to build on, and any other has to run first. */
  const baseOf = (id: string) =>
    free
      .get(id)
      ?.after.find((base) => free.has(base) && !(free.get(base)?.pr && !free.get(base)?.todo.includes("slices")));

  /** Selects each of these, with what it builds on, unless there is an objection to any of that. Returns those that were new. */
  function select(wanted: string[], who: string, objection: (prd: QueuedPrd) => string | undefined): string[] {
    return wanted.filter((id) => {
      if (ids.has(id) || !free.has(id)) return false;
      const stack = inStackOrder([id], baseOf).filter((each) => !ids.has(each));
      const [refused, why] =
        stack
          .flatMap((each) => free.get(each) ?? [])
          .map((prd) => [prd.id, objection(prd)])
          .find(([, reason]) => reason) ?? [];
      if (why)
        notes.push(`${who} left out ${id}: ${refused === id ? why : `It builds on ${refused}, which is left out`}`);
      else for (const each of stack) ids.add(each);
      return !why;
    });
  }
  const wasted = (prd: QueuedPrd) => whyWasted(prd, existing);
  select(named.ids, "afk", whyIdle);
  const unfinished = select(carriedOver(existing, now), "afk", wasted);
  if (unfinished.length > 0) notes.push(`Carried over, as missed, cut short or answered: ${unfinished.join(", ")}.`);
  const overflow = select(wishes.overflow, "afk", wasted);
  if (overflow.length > 0) notes.push(`Carried over from the last overflow: ${overflow.join(", ")}.`);
  if (wishes.all) select([...free.keys()], "--all", wasted);
  if (ids.size > MAX_PRDS) notes.push(`Only the first ${count(MAX_PRDS, "PRD")} are selected: a file lists no more.`);

  const selected = new Set([...ids].slice(0, MAX_PRDS));
  const candidate = (id: string): Candidate => {
    const booking = slotted.get(id);
    const unlisted = {
      id,
      title: booking?.entry.title ?? "",
      stale: false,
      warnings: [],
      slices: [],
      todo: [],
      after: [],
    };
    return { ...(queue.get(id) ?? unlisted), slot: booking?.slot };
  };
  return {
    selected: [...selected].map(candidate),
    offered: [...free.values()].filter(({ id }) => !selected.has(id)),
    notes: [...new Set(notes)],
  };
}
