import { v4 as newKey } from "uuid";
import { AfkError, diagnosticsOf, gather, Outage } from "../core/diagnostics.ts";
import { parseInstant } from "../core/time.ts";
import type { Selection } from "../generated/schemas.ts";
import { findByName } from "../model/names.ts";
import { nightOf, windowsOf } from "../model/night.ts";
import { fits } from "../model/slots.ts";
import { owning } from "../plan/bookings.ts";
import { importSlot, planImport } from "../plan/import.ts";
import type { Trigger } from "../runners/runner.ts";
import { SELECTION_FILE } from "../settings/files.ts";
import { withAccount } from "./account.ts";
import { prdNamed } from "./names.ts";
import { observe } from "./observe.ts";
import type { Surveyed } from "./planning.ts";
import { passPreflight } from "./preflight.ts";
import { targetOf } from "./review.ts";
import type { Session } from "./session.ts";

/** A routine is named by its id or its URL. */
export function triggerIn(typed: string): string {
  const [trigger] = typed.match(/\btrig_\w+/) ?? [];
  if (trigger) return trigger;
  throw new AfkError({ summary: `${typed} is not a routine`, fix: "Give its URL or its id, which starts with trig_." });
}

export function slotIn(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  const slot = /(Z|[+-]\d\d:?\d\d)$/i.test(typed) ? parseInstant(typed) : undefined;
  if (slot !== undefined) return slot;
  throw new AfkError({
    summary: `--slot ${typed} is not a time with a zone`,
    fix: "Write it like 2027-01-15T01:07:00Z.",
  });
}

/** Undefined where the service cannot be asked and a slot was given in its place. */
async function askForRoutine(session: Session, trigger: string, slotGiven: boolean): Promise<Trigger | undefined> {
  let routine: Trigger | undefined;
  try {
    routine = await (await session.runner("routines")).get(trigger);
  } catch (error) {
    if (!(error instanceof AfkError)) throw error;
    if (slotGiven) return undefined;
    throw new Outage(...diagnosticsOf(error), {
      summary: "The routine's time is unknown",
      fix: "Give it with --slot, such as --slot 2027-01-15T01:07:00Z.",
    });
  }
  if (routine) return routine;
  throw new AfkError({
    summary: `There is no routine ${trigger}`,
    fix: "Check the id, and that claude is signed in to the account that made it.",
  });
}

interface ImportRequest {
  name: string;
  trigger: string;
  slot: number | undefined;
  /** The selection file, where there is one. */
  selection: Selection | undefined;
}

export async function surveyImport(
  session: Session,
  { name, trigger, slot: given, selection }: ImportRequest,
): Promise<Surveyed> {
  const [, observed, routine, target] = await gather([
    passPreflight(session, { runner: false }),
    observe(session, { only: [name] }),
    askForRoutine(session, trigger, given !== undefined),
    targetOf(session),
  ]);
  const prd = prdNamed(name, observed);
  let existing = observed;
  if (routine) {
    const { account } = (await withAccount(session, observed, { runners: ["routines"], entries: [] })).existing;
    const triggers = [routine, ...account.triggers.filter(({ id }) => id !== trigger)];
    existing = {
      ...observed,
      entries: owning(
        observed.entries,
        triggers.map(({ id }) => id),
      ),
      account: { ...account, triggers },
    };
  }

  const { settings } = session;
  const now = session.clock.now();
  const slot = importSlot(trigger, routine, given, now);
  const inFile = selection && windowsOf(selection).find(({ window }) => fits(slot, window));
  const night = inFile?.night ?? nightOf(slot, settings.timezone);
  const listed = selection?.prds.find((each) => findByName(each, existing.prds)?.id === prd);
  const wish = listed === undefined ? undefined : selection?.wishes?.[listed];
  const changeset = planImport(
    prd,
    trigger,
    { night, slot },
    { settings, wishes: wish && { [prd]: wish }, existing, target, now, newKey },
  );
  if (changeset.changes.length > 0 && !(inFile && listed))
    changeset.notes.push(
      `${prd} is not in ${SELECTION_FILE} for the night of ${night}. List it there, or that night's apply cancels it.`,
    );
  return { changeset, existing };
}
