// Which runner to set up, and what that takes.
import type { SetupOptions } from "../../cli/commands/setup.ts";
import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import type { RunnerName } from "../../generated/schemas.ts";
import { REMOTE_ENV_DOC } from "../../git/agent-docs.ts";
import type { TrackerKind } from "../docs/tracker-doc.ts";
import { SETTINGS_FILE } from "../files.ts";
import { findAnswers, type Sources } from "./answers.ts";
import { type Edit, routinesEdits } from "./changes.ts";
import { findLocalAnswers, settingsEdit } from "./local.ts";
import type { Proposal } from "./proposals.ts";
import { askRunner } from "./questions.ts";

export interface Recipe {
  runner: RunnerName;
  tracker: TrackerKind;
  /** Every file that the runner needs, by path. */
  edits: Record<string, Edit>;
  /** The settings that were chosen, a line for each. */
  chosen: string[];
  notes: string[];
}

const OPTIONS_OF = { local: ["agent", "install", "check"], routines: ["environment", "worker"] } as const;

async function runnerFor(options: SetupOptions, { read, settings, terminal }: Sources): Promise<RunnerName> {
  const optionOf = (runner: RunnerName) => OPTIONS_OF[runner].find((name) => options[name] !== undefined);
  const asked = options.runner ?? (["local", "routines"] as const).find(optionOf);
  const stray = asked && optionOf(asked === "local" ? "routines" : "local");
  if (stray) {
    throw new AfkError({
      summary: `--${stray} is not an option of the ${asked} runner`,
      fix: "Leave it out, and set up one runner at a time.",
    });
  }
  const known = asked ?? settings.defaults.runner ?? (read(REMOTE_ENV_DOC) === undefined ? undefined : "routines");
  if (!known) refuseIfAny(settings.problems);
  return known ?? (terminal.interactive ? askRunner(terminal) : "routines");
}

async function routinesRecipe(options: SetupOptions, sources: Sources): Promise<Recipe> {
  refuseIfAny(sources.settings.problems);
  const { notes, ...answers } = await findAnswers(options, sources);
  const edits = routinesEdits(answers);
  if (sources.settings.defaults.runner === "local") {
    if (options.runner) edits[SETTINGS_FILE] = settingsEdit({ runner: "routines" });
    else notes.push(`${SETTINGS_FILE} still says runner: local. To change that: afk setup --runner routines`);
  }
  const chosen = [`worker: ${answers.worker}`, `environment: ${answers.environment}`, `tracker: ${answers.tracker}`];
  return { runner: "routines", tracker: answers.tracker, edits, chosen, notes };
}

export async function recipeFor(
  options: SetupOptions,
  sources: Sources,
  propose: () => Promise<Proposal>,
): Promise<Recipe> {
  if ((await runnerFor(options, sources)) === "routines") return routinesRecipe(options, sources);
  if (sources.settings.hidesTracker && !options.tracker) refuseIfAny(sources.settings.problems);
  const { values, chosen, tracker, notes } = await findLocalAnswers(options, sources, await propose());
  return { runner: "local", tracker, edits: { [SETTINGS_FILE]: settingsEdit(values) }, chosen, notes };
}
