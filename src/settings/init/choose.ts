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
import { MAX_PRDS } from "../selection/format.ts";

export interface ListedPrd
  extends Pick<QueuedPrd, "id" | "title" | "stale" | "warnings" | "slices" | "todo" | "after"> {
  /** Where it is booked for this night. */
  slot?: number;
}

export interface Choice {
  selected: ListedPrd[];
  offered: ListedPrd[];
  /** The selected PRDs whose last run was missed, cut short or answered. */
  carried: string[];
  notes: string[];
}

interface AskedFor {
  named: string[];
  all: boolean;
  /** What the latest apply had no slot for. */
  overflow: string[];
}

/** The list of a selection file, as it grows. */
class Shortlist {
  readonly ids = new Set<string>();
  readonly notes = new Set<string>();

  /** `free` is the part of the queue that can be given a slot. */
  constructor(
    private readonly queue: Map<string, QueuedPrd>,
    private readonly free: Map<string, QueuedPrd>,
  ) {}

  /** The PRDs that have to run before this one and are not on the list yet, the lowest first. */
  #basesOf(id: string): QueuedPrd[] {
    const base = this.free.get(this.queue.get(id)?.after[0] ?? "");
    return base && buildsSlices(base.todo) && !this.ids.has(base.id) ? [...this.#basesOf(base.id), base] : [];
  }

  /** Adds it, after what it builds on. */
  put(id: string): void {
    for (const base of this.#basesOf(id)) {
      this.ids.add(base.id);
      this.notes.add(`${base.id} comes before ${id}, which builds on it.`);
    }
    this.ids.add(id);
  }

  /** Puts each that is free, unless there is an objection to it or to what it builds on. Returns those that it put. */
  offer(wanted: Iterable<string>, objection: Objection, who = "afk"): string[] {
    const accepted: string[] = [];
    for (const id of wanted) {
      const prd = this.free.get(id);
      if (!prd || this.ids.has(id)) continue;
      const base = this.#basesOf(id).find(objection);
      const why = base ? `It builds on ${base.id}, which is left out` : objection(prd);
      if (why) {
        this.notes.add(`${who} left out ${id}: ${why}`);
        continue;
      }
      this.put(id);
      accepted.push(id);
    }
    return accepted;
  }
}

const inSlotOrder = (bookings: Booking[]): string[] =>
  bookings.toSorted((a, b) => (a.slot ?? 0) - (b.slot ?? 0)).map(({ entry }) => entry.id);

function candidateOf(id: string, queued: QueuedPrd | undefined, booking: Booking | undefined): ListedPrd {
  const title = booking?.entry.title ?? "";
  const unlisted = { id, title, stale: false, warnings: [], slices: [], todo: [], after: [] };
  return { ...(queued ?? unlisted), slot: booking?.slot };
}

/**
 * The user's bookings come first and in slot order, so that applying the new file leaves them as they are. Only a PRD
 * that one of them builds on goes before it.
 */
export function choose(
  wishes: AskedFor,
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
  const list = new Shortlist(queue, free);
  const wasted = wastesSlot(existing);

  for (const id of [...booked, ...named.ids.filter((each) => !free.has(each))]) list.put(id);
  list.offer(named.ids, wouldIdle);
  const unfinished = carriedOver(existing, now);
  const carried = list.offer(unfinished, wasted);
  if (carried.length > 0) list.notes.add(`Carried over, as missed, cut short or answered: ${carried.join(", ")}.`);
  const overflow = list.offer(wishes.overflow, wasted);
  if (overflow.length > 0) list.notes.add(`Carried over from the last overflow: ${overflow.join(", ")}.`);
  if (wishes.all) list.offer(free.keys(), wasted, "--all");
  if (list.ids.size > MAX_PRDS)
    list.notes.add(`Only the first ${count(MAX_PRDS, "PRD")} are selected: a file lists no more.`);

  const selected = new Set([...list.ids].slice(0, MAX_PRDS));
  return {
    selected: [...selected].map((id) => candidateOf(id, queue.get(id), slotted.get(id))),
    offered: [...free.values()].filter(({ id }) => !selected.has(id)),
    carried: unfinished.filter((id) => selected.has(id)),
    notes: [...list.notes],
  };
}
