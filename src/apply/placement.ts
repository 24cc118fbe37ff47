import { AfkError } from "../core/diagnostics.ts";
import { parseInstant } from "../core/time.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import { type RunnerTerms, workerStarted } from "../model/entry.ts";
import { clash } from "../model/slots.ts";
import { isReleased } from "../plan/bookings.ts";
import type { Briefing } from "../plan/changeset.ts";
import { holdsSlot } from "../plan/obstacles.ts";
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
export const runnerTermsOf = (request: Request): RunnerTerms =>
  "runner" in request ? { runner: request.runner, closes: parseInstant(request.closes) } : {};

export interface Placement extends Briefing, RunnerTerms {
  id: string;
  title: string;
  night: string;
  slot: string;
  trigger: string;
  /** The entry as the plan saw it, where it revises one. */
  was?: { trigger: string; slots: string[]; released: boolean };
}

function entryRace({ id, trigger, was }: Placement, { entries }: LedgerState, night: string): LostRace | undefined {
  const own = entries.find((entry) => entry.id === id && entry.night === night);
  // A run that has been reconciled is over, and a new booking may follow it in the same night.
  if (workerStarted(own) && (was || !own?.reconciled)) return new LostRace(id, "started");
  const isOurs = own !== undefined && (own.trigger === trigger || own.trigger === was?.trigger);
  if (entries.some((entry) => entry.id === id && !entry.reconciled && !(entry === own && isOurs)))
    return new LostRace(id, "taken");
  if (!was) return undefined;
  const asPlanned =
    isOurs &&
    was.slots.some((slot) => Date.parse(slot) === own.slot) &&
    (!isReleased(own) || (was.released && own.listed));
  return asPlanned ? undefined : new LostRace(id, "changed");
}

/**
 * The placements that the ledger no longer allows. One that is refused stays at its old slot, which may refuse others.
 * `armed` has the triggers that should be off by now and are not, with their times.
 */
export function refusals(
  placements: Placement[],
  state: LedgerState,
  night: string,
  armed: Map<string, number>,
): Map<string, LostRace> {
  const refused = new Map<string, LostRace>();
  for (let before = -1; before !== refused.size; ) {
    before = refused.size;
    const going = placements.filter(({ id }) => !refused.has(id));
    const staying = state.entries.filter(
      (entry) => holdsSlot(entry) && !(entry.night === night && going.some(({ id }) => id === entry.id)),
    );
    for (const placement of going) {
      const others = [...armed].filter(([trigger]) => trigger !== placement.trigger).map(([, time]) => time);
      const crowded =
        !placement.assignment?.onDemand &&
        [...staying.flatMap(({ slot }) => slot ?? []), ...others].some((time) =>
          clash(time, Date.parse(placement.slot)),
        );
      const race = entryRace(placement, state, night) ?? (crowded ? new LostRace(placement.id, "slot") : undefined);
      if (race) refused.set(placement.id, race);
    }
  }
  return refused;
}
