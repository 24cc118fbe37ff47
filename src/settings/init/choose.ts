// Which PRDs a new selection file starts with.
import { refuseIfAny } from "../../core/diagnostics.ts";
import { count } from "../../core/text.ts";
import type { QueuedPrd } from "../../generated/schemas.ts";
import type { Booking } from "../../plan/bookings.ts";
import { resolveDesired } from "../../plan/desired.ts";
import type { Existing } from "../../plan/existing.ts";
import { carriedOver } from "../../plan/queue/carried.ts";
import { buildsSlices } from "../../plan/queue/stacks.ts";
import { type Objection, wastesSlot, wouldIdle } from "../../plan/queue/wasted.ts";
import { MAX_PRDS } from "../selection/keys.ts";

export interface Candidate
  extends Pick<QueuedPrd, "id" | "title" | "stale" | "warnings" | "slices" | "todo" | "after"> {
  /** Where it is booked for this night. */
  slot?: number;
}

export interface Choice {
  selected: Candidate[];
  offered: Candidate[];
  /** The selected PRDs whose last run was missed, cut short or answered. */
  carried: string[];
  notes: string[];
}

interface Wishes {
  named: string[];
  all: boolean;
  /** What the latest apply had no slot for. */
  overflow: string[];
}

/** The list of a selection file, as it grows. */
class Shortlist {
  readonly ids: Set<string>;
  readonly notes = new Set<string>();
  readonly #free: Map<string, QueuedPrd>;

  constructor(first: string[], free: Map<string, QueuedPrd>) {
    this.ids = new Set(first);
    this.#free = free;
  }

  /** The PRD, after those that it builds on and that have yet to run. */
  #stackOf(prd: QueuedPrd): QueuedPrd[] {
    const base = this.#free.get(prd.after[0] ?? "");
    return base && buildsSlices(base.todo) && !this.ids.has(base.id) ? [...this.#stackOf(base), prd] : [prd];
  }

  #whyNot(stack: QueuedPrd[], objection: Objection): string | undefined {
    const refused = stack.find(objection);
    if (!refused) return undefined;
    return refused === stack.at(-1) ? objection(refused) : `It builds on ${refused.id}, which is left out`;
  }

  /** Adds each with what it builds on, unless there is an objection to any of that. Returns those that it added. */
  add(wanted: Iterable<string>, objection: Objection, who = "afk"): string[] {
    const before = this.ids.size;
    for (const id of wanted) {
      const prd = this.#free.get(id);
      if (!prd || this.ids.has(id)) continue;
      const stack = this.#stackOf(prd);
      const why = this.#whyNot(stack, objection);
      if (why) this.notes.add(`${who} left out ${id}: ${why}`);
      else for (const each of stack) this.ids.add(each.id);
    }
    return [...this.ids].slice(before);
  }
}

const inSlotOrder = (bookings: Booking[]): string[] =>
  bookings.toSorted((a, b) => (a.slot ?? 0) - (b.slot ?? 0)).map(({ entry }) => entry.id);

function candidateOf(id: string, queued: QueuedPrd | undefined, booking: Booking | undefined): Candidate {
  const title = booking?.entry.title ?? "";
  const unlisted = { id, title, stale: false, warnings: [], slices: [], todo: [], after: [] };
  return { ...(queued ?? unlisted), slot: booking?.slot };
}

/** The user's bookings come first and in slot order, so that applying the new file leaves them as they are. */
export function choose(
  wishes: Wishes,
  prds: QueuedPrd[],
  bookings: Map<string, Booking>,
  existing: Existing,
  now: number,
): Choice {
  const queue = new Map(prds.map((prd) => [prd.id, prd]));
  const slotted = new Map([...bookings].filter(([, { standing }]) => standing !== "on-demand"));
  const named = resolveDesired(wishes.named, { existing, queue, excused: slotted, repoUrl: "" });
  refuseIfAny([...named.problems.values()]);

  const booked = inSlotOrder([...slotted.values()].filter(({ entry }) => entry.mine && !entry.reconciled));
  // A PRD that has had a slot in this night does not get another.
  const free = new Map([...queue].filter(([id, { queueable }]) => queueable && !slotted.has(id)));
  const list = new Shortlist([...booked, ...named.ids.filter((id) => !free.has(id))], free);
  const wasted = wastesSlot(existing);

  list.add(named.ids, wouldIdle);
  const carried = list.add(carriedOver(existing, now), wasted);
  if (carried.length > 0) list.notes.add(`Carried over, as missed, cut short or answered: ${carried.join(", ")}.`);
  const overflow = list.add(wishes.overflow, wasted);
  if (overflow.length > 0) list.notes.add(`Carried over from the last overflow: ${overflow.join(", ")}.`);
  if (wishes.all) list.add(free.keys(), wasted, "--all");
  if (list.ids.size > MAX_PRDS)
    list.notes.add(`Only the first ${count(MAX_PRDS, "PRD")} are selected: a file lists no more.`);

  const selected = new Set([...list.ids].slice(0, MAX_PRDS));
  return {
    selected: [...selected].map((id) => candidateOf(id, queue.get(id), slotted.get(id))),
    offered: [...free.values()].filter(({ id }) => !selected.has(id)),
    carried,
    notes: [...list.notes],
  };
}
