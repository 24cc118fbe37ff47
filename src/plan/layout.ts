import { clash, earliestSlot, fits, LEAD, SPACING, type WindowTimes } from "../model/slots.ts";
import type { Obstacle } from "./obstacles.ts";

interface SlotRequest {
  prd: string;
  /** The slot that it has, where it is booked. */
  slot?: number;
}

interface LayoutInput {
  /** One for each night, in order. */
  windows: WindowTimes[];
  now: number;
  obstacles: Pick<Obstacle, "at" | "clearance">[];
  /** Whether the window's start was edited since the night was booked. */
  reopened: boolean;
  /** The slots of a saved plan. */
  saved?: Map<string, number>;
}

type Slots = Map<string, number>;

function fill(wanted: SlotRequest[], taken: Slots, { windows, now, obstacles }: LayoutInput): Slots {
  const slots = new Map(taken);
  const times = obstacles.map(({ at }) => at);
  let from = Math.max(now + LEAD, ...[...taken.values()].map((slot) => slot + SPACING));
  for (const { prd } of wanted.slice(taken.size)) {
    const slot = windows.map((window) => earliestSlot(from, window, times)).find((each) => each !== undefined);
    if (slot === undefined) break;
    slots.set(prd, slot);
    from = slot + SPACING;
  }
  return slots;
}

/** The given slots, where they belong to the first PRDs, run in their order and are all still usable. */
function asTheyStand(
  wanted: SlotRequest[],
  isFree: (slot: number, prd: string) => boolean,
  { windows, now }: LayoutInput,
): Slots | undefined {
  const slots: Slots = new Map();
  let from = now + LEAD;
  for (const [index, { prd, slot }] of wanted.entries()) {
    if (slot === undefined) continue;
    if (index !== slots.size || slot < from || !windows.some((window) => fits(slot, window)) || !isFree(slot, prd))
      return undefined;
    slots.set(prd, slot);
    from = slot + SPACING;
  }
  return slots;
}

/** A slot for each PRD that fits, in priority order. The rest are overflow. */
export function layOut(wanted: SlotRequest[], terms: LayoutInput): Slots {
  const { obstacles, saved } = terms;
  const isClear = (slot: number) => obstacles.every(({ at, clearance }) => Math.abs(slot - at) >= clearance);

  if (saved) {
    const booked = new Map(wanted.map(({ prd, slot }) => [prd, slot]));
    const isFree = (slot: number, prd: string) =>
      booked.get(prd) === slot ? isClear(slot) : !obstacles.some(({ at }) => clash(slot, at));
    const reviewed = asTheyStand(
      wanted.map(({ prd }) => ({ prd, slot: saved.get(prd) })),
      isFree,
      terms,
    );
    if (reviewed) return fill(wanted, reviewed, terms);
  }

  const afresh = fill(wanted, new Map(), terms);
  const standing = asTheyStand(wanted, isClear, terms);
  if (!standing) return afresh;
  const kept = fill(wanted, standing, terms);
  if (afresh.size > kept.size) return afresh;
  const startsEarlier = Math.min(...afresh.values()) < Math.min(...kept.values());
  return terms.reopened && startsEarlier && afresh.size === kept.size ? afresh : kept;
}
