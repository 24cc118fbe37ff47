import { existsSync } from "node:fs";
import { join } from "node:path";
import { AfkError, Outage, refuseIfAny } from "../core/diagnostics.ts";
import { parseInstant } from "../core/time.ts";
import type { Selection } from "../generated/schemas.ts";
import type { Routine } from "../runners/routines/routines.ts";
import { parseSelection, readSelection, SELECTION_FILE } from "../settings/selection/read.ts";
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
export async function askForRoutine(
  session: Session,
  trigger: string,
  slotGiven: boolean,
): Promise<Routine | undefined> {
  let routine: Routine | undefined;
  try {
    routine = await (await session.routines()).get(trigger);
  } catch (error) {
    if (!(error instanceof AfkError)) throw error;
    if (slotGiven) return undefined;
    throw new Outage(...error.diagnostics, {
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

/** The selection file's settings, or the defaults where there is no file. */
export function settingsIn(root: string): Selection {
  if (!existsSync(join(root, SELECTION_FILE)))
    return parseSelection("night: 2000-01-01\nprds:\n", SELECTION_FILE).selection;
  const { selection, problems } = readSelection(root, SELECTION_FILE);
  refuseIfAny(problems);
  return selection;
}
