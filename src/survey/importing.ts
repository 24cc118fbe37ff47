import { AfkError, diagnosticsOf, gather, Outage } from "../core/diagnostics.ts";
import { parseInstant } from "../core/time.ts";
import type { Selection } from "../generated/schemas.ts";
import { nightOf, windowsOf } from "../model/night.ts";
import { fits } from "../model/slots.ts";
import { owning } from "../plan/bookings.ts";
import { byIds } from "../plan/desired.ts";
import { importSlot, planImport } from "../plan/import.ts";
import type { PlanContext } from "../plan/job.ts";
import { rulesFor } from "../runners/index.ts";
import type { Trigger } from "../runners/runner.ts";
import { SELECTION_FILE } from "../settings/files.ts";
import { withAccount } from "./account.ts";
import { prdNamed } from "./names.ts";
import { observe, type Sources } from "./observe.ts";
import type { Surveyed } from "./planning.ts";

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
async function askForRoutine(sources: Sources, trigger: string, slotGiven: boolean): Promise<Trigger | undefined> {
  let routine: Trigger | undefined;
  try {
    routine = await (await sources.runner(rulesFor(trigger).name)).get(trigger);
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

interface ImportRequest extends Pick<PlanContext, "settings" | "target" | "newKey"> {
  name: string;
  trigger: string;
  slot: number | undefined;
  /** The selection file, where there is one. */
  selection: Selection | undefined;
}

/** `checks` is a pre-flight that is under way, whose problems are told together with any others. */
export async function surveyImport(
  sources: Sources,
  { name, trigger, slot: given, selection, settings, target, newKey }: ImportRequest,
  checks?: Promise<unknown>,
): Promise<Surveyed> {
  const [, observed, routine] = await gather([
    checks,
    observe(sources, { only: [name] }),
    askForRoutine(sources, trigger, given !== undefined),
  ]);
  const prd = prdNamed(name, observed);
  let existing = observed;
  if (routine) {
    const inquiry = { runners: [rulesFor(trigger).name], entries: [] };
    const { entries, account } = (await withAccount(sources, observed, inquiry)).existing;
    // The list may be cut short, and so lack the routine.
    const triggers = [routine, ...account.triggers.filter(({ id }) => id !== trigger)];
    existing = { ...observed, entries: owning(entries, [routine.id]), account: { ...account, triggers } };
  }

  const now = sources.clock.now();
  const slot = importSlot(trigger, routine, given, now);
  const inFile = selection && windowsOf(selection).find(({ window }) => fits(slot, window));
  const night = inFile?.night ?? nightOf(slot, settings.timezone);
  const { prds: listed, wishes } = selection ? byIds(selection, existing) : {};
  const changeset = planImport(prd, trigger, { night, slot }, { settings, wishes, existing, target, now, newKey });
  if (changeset.changes.length > 0 && !(inFile && listed?.includes(prd)))
    changeset.notes.push(
      `${prd} is not in ${SELECTION_FILE} for the night of ${night}. List it there, or that night's apply cancels it.`,
    );
  return { changeset, existing };
}
