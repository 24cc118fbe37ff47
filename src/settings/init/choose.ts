// Which PRDs a new selection file starts with.
import { refuseIfAny } from "../../core/diagnostics.ts";
import { count } from "../../core/text.ts";
import type { QueuedPrd, Warning } from "../../generated/schemas.ts";
import type { Booking } from "../../plan/bookings.ts";
import { resolveDesired } from "../../plan/desired.ts";
import type { Existing } from "../../plan/existing.ts";
import { MAX_PRDS } from "../selection/keys.ts";

/** With one of these the worker gets nothing done. */
const WASTES_SLOT: Warning["code"][] = ["no-user-stories", "untagged-story", "nothing-runnable", "blocker-cycle"];

export interface Candidate extends Pick<QueuedPrd, "id" | "title" | "stale" | "warnings" | "slices"> {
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

/** The user's bookings come first and in slot order, so that applying the new file leaves them as they are. */
export function choose(wishes: Wishes, prds: QueuedPrd[], bookings: Map<string, Booking>, existing: Existing): Choice {
  const queue = new Map(prds.map((prd) => [prd.id, prd]));
  const named = resolveDesired(wishes.named, { existing, queue, excused: bookings, repoUrl: "" });
  refuseIfAny([...named.problems.values()]);

  const booked = [...bookings.values()]
    .filter(({ entry }) => entry.mine && !entry.reconciled && !entry.assignment?.onDemand)
    .sort((a, b) => (a.slot ?? 0) - (b.slot ?? 0))
    .map(({ entry }) => entry.id);
  // A PRD that has run in this night is not booked again in it.
  const queueable = prds.filter(({ id, queueable }) => queueable && !bookings.has(id));
  const carried = wishes.overflow.filter((id) => queueable.some((prd) => prd.id === id));
  const ids = new Set([...booked, ...named.ids, ...carried]);
  const notes = carried.length > 0 ? [`Carried over from the last overflow: ${carried.join(", ")}.`] : [];

  for (const { id, warnings } of wishes.all ? queueable : []) {
    const warning = warnings.find(({ code }) => WASTES_SLOT.includes(code));
    if (!warning) ids.add(id);
    else if (!ids.has(id)) notes.push(`--all left out ${id}: ${warning.message}`);
  }
  if (ids.size > MAX_PRDS) notes.push(`Only the first ${count(MAX_PRDS, "PRD")} are selected: a file lists no more.`);

  const selected = new Set([...ids].slice(0, MAX_PRDS));
  const candidate = (id: string): Candidate => {
    const booking = bookings.get(id);
    const prd = queue.get(id) ?? { id, title: booking?.entry.title ?? "", stale: false, warnings: [], slices: [] };
    return { ...prd, slot: booking?.slot };
  };
  return { selected: [...selected].map(candidate), offered: queueable.filter(({ id }) => !selected.has(id)), notes };
}
