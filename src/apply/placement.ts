import { AfkError } from "../core/diagnostics.ts";
import { parseInstant } from "../core/time.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import type { Booked } from "../ledger/manifest.ts";
import { type RunnerTerms, workerStarted } from "../model/entry.ts";
import { clash } from "../model/slots.ts";
import { isReleased } from "../plan/bookings.ts";
import type { Book, Revise } from "../plan/changeset.ts";
import { holdsSlot } from "../plan/obstacles.ts";
import { rulesFor } from "../runners/index.ts";
import type { Request } from "../runners/runner.ts";

const RACES = {
  started: "its worker has started",
  taken: "it has another booking",
  changed: "its booking was changed from elsewhere",
  slot: "another booking is within two hours of its slot",
};

/** Someone else got there after the plan was made. */
export class LostRace extends AfkError {
  readonly kind: keyof typeof RACES;

  constructor(prd: string, kind: keyof typeof RACES) {
    super({
      summary: `PRD ${prd} was left as it is: ${RACES[kind]}`,
      fix: "See how the night stands now:",
      command: "afk plan",
    });
    this.kind = kind;
  }
}

/** A routine's request has neither, and its entry stays as `/afk-worker` expects it. */
const runnerTermsOf = (request: Request): RunnerTerms =>
  "runner" in request ? { runner: request.runner, closes: parseInstant(request.closes) } : {};

export interface Placement extends Booked {
  night: string;
  /** The change as it was planned, where it revises an entry. */
  revises?: Revise;
}

/** What the ledger is to say of a booking. */
export function placementOf(change: Book | Revise, trigger: string, slot = change.slot): Placement {
  const { prd: id, title, night, assignment, fingerprints, request } = change;
  const booked = { id, title, slot, trigger, url: rulesFor(trigger).url(trigger), assignment, fingerprints };
  return { ...booked, ...runnerTermsOf(request), night, revises: change.action === "create" ? undefined : change };
}

function entryRace({ id, night, trigger, revises }: Placement, { entries }: LedgerState): LostRace | undefined {
  const own = entries.find((entry) => entry.id === id && entry.night === night);
  // A run that has been reconciled is over, and a new booking may follow it in the same night.
  if (workerStarted(own) && (revises || !own?.reconciled)) return new LostRace(id, "started");
  const isOurs = own !== undefined && (own.trigger === trigger || own.trigger === revises?.trigger);
  if (entries.some((entry) => entry.id === id && !entry.reconciled && !(entry === own && isOurs)))
    return new LostRace(id, "taken");
  if (!revises) return undefined;
  const asPlanned =
    isOurs &&
    [revises.from, revises.slot].some((slot) => Date.parse(slot) === own.slot) &&
    (!isReleased(own) || (revises.drift.includes("entry-released") && own.listed));
  return asPlanned ? undefined : new LostRace(id, "changed");
}

/**
 * The placements that the ledger no longer allows. One that is refused stays at its old slot, which may refuse others.
 * `armed` has the triggers that should be off by now and are not, with their times.
 */
export function refusals(placements: Placement[], state: LedgerState, armed: Map<string, number>) {
  const refused = new Map<string, LostRace>();
  for (let before = -1; before !== refused.size; ) {
    before = refused.size;
    const going = placements.filter(({ id }) => !refused.has(id));
    const staying = state.entries.filter(
      (entry) => holdsSlot(entry) && !going.some(({ id, night }) => id === entry.id && night === entry.night),
    );
    for (const placement of going) {
      const others = [...armed].filter(([trigger]) => trigger !== placement.trigger).map(([, time]) => time);
      const crowded =
        !placement.assignment?.onDemand &&
        [...staying.flatMap(({ slot }) => slot ?? []), ...others].some((time) =>
          clash(time, Date.parse(placement.slot)),
        );
      const race = entryRace(placement, state) ?? (crowded ? new LostRace(placement.id, "slot") : undefined);
      if (race) refused.set(placement.id, race);
    }
  }
  return refused;
}
