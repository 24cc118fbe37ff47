// What the setup of routines needs to know: from the repo's files first, then the command line, then the person.

import type { SetupOptions } from "../../../cli/commands/setup.ts";
import { AfkError, diagnosticsOf, refuseIfAny } from "../../../core/diagnostics.ts";
import { distinctBy } from "../../../core/group.ts";
import type { Terminal } from "../../../core/terminal.ts";
import { oneLine } from "../../../core/text.ts";
import { systemClock } from "../../../core/time.ts";
import type { Diagnostic } from "../../../generated/schemas.ts";
import { REMOTE_ENV_DOC, TRACKER_DOC } from "../../../git/agent-docs.ts";
import { isEnvironmentId, readRemoteEnv } from "../../../settings/docs/remote-env.ts";
import { readTrackerDoc } from "../../../settings/docs/tracker-doc.ts";
import { SETTINGS_FILE } from "../../../settings/files.ts";
import { settingsEdit } from "../../../settings/setup/changes.ts";
import { chooseTracker, pick, unknownTracker } from "../../../settings/setup/questions.ts";
import type { Recipe, SetupSources } from "../../../settings/setup/recipe.ts";
import { DEFAULT_TRACKER, TRACKERS } from "../../../trackers/index.ts";
import { routinesRunner } from "../runner.ts";
import { WORKERS } from "../workers/index.ts";
import { SKILLS_HOOK } from "../workers/skills-hook.ts";
import { type RoutinesAnswers, routinesEdits } from "./files.ts";

const NO_ENVIRONMENT: Diagnostic = {
  summary: "afk needs the id of a cloud environment",
  fix: "Add --environment with the id, or run afk setup in a terminal to pick from those that your routines use. To run on this machine instead, add --runner local.",
};

function recordedIn({ read, settings }: SetupSources): Partial<RoutinesAnswers> {
  const trackerDoc = read(TRACKER_DOC);
  const { tracker, problems } = readTrackerDoc(trackerDoc);
  if (trackerDoc !== undefined && !settings.tracker) refuseIfAny(problems);
  const { environment, worker } = readRemoteEnv(read(REMOTE_ENV_DOC));
  return { tracker: settings.tracker ?? tracker, worker, environment };
}

function overruled(recorded: Partial<RoutinesAnswers>, options: SetupOptions, trackerFile: string): string[] {
  return (["tracker", "worker", "environment"] as const).flatMap((name) => {
    const [kept, given] = [recorded[name], options[name]];
    if (!kept || !given || kept === given) return [];
    const file = name === "tracker" ? trackerFile : REMOTE_ENV_DOC;
    return `Kept the ${name} ${kept} in ${file}. To use ${given}, edit that file and run afk setup again.`;
  });
}

/** No command lists environments, but each routine shows its own. */
async function environmentsInUse(terminal: Terminal): Promise<[string, string][]> {
  try {
    const { triggers } = await routinesRunner({ clock: systemClock, terminal }).list();
    const users = triggers.filter(({ environment = "" }) => isEnvironmentId(environment));
    if (users.length === 0)
      terminal.notice("You have no routine yet. Make one at https://claude.ai/code/routines to get a list here.");
    const firsts = distinctBy(users, ({ environment }) => environment);
    return firsts.map(({ environment = "", name }) => [environment, `used by your routine "${oneLine(name)}"`]);
  } catch (error) {
    terminal.notice(`Your routines cannot be listed: ${diagnosticsOf(error)[0].summary}.`);
    return [];
  }
}

async function askEnvironment(terminal: Terminal): Promise<string> {
  const choices = await environmentsInUse(terminal);
  return pick<string>(terminal, {
    option: "--environment",
    text: `Which cloud environment should the workers run in? [${choices.length > 0 ? "a number, or " : ""}env_…]`,
    choices,
    accepts: (answer): answer is string => isEnvironmentId(answer),
  });
}

export async function routinesRecipe(options: SetupOptions, sources: SetupSources): Promise<Recipe> {
  const { read, settings, detected, terminal } = sources;
  refuseIfAny(settings.problems);
  if (options.environment !== undefined && !isEnvironmentId(options.environment)) {
    throw new AfkError({
      summary: `"${options.environment}" is not an environment id`,
      detail: "An id is env_ followed by letters and digits, and env_xxxx is only a placeholder for one.",
      fix: NO_ENVIRONMENT.fix,
    });
  }
  const recorded = recordedIn(sources);
  const notes = overruled(recorded, options, settings.tracker ? SETTINGS_FILE : TRACKER_DOC);
  const tracker = recorded.tracker ?? options.tracker ?? (await chooseTracker(detected, terminal));
  const { ownWorkersOnly, words } = TRACKERS[tracker ?? DEFAULT_TRACKER];
  const hasSkills = !ownWorkersOnly && read(SKILLS_HOOK) !== undefined;
  const worker = recorded.worker ?? options.worker ?? (hasSkills ? "afk-worker" : "builtin");
  if (ownWorkersOnly && !WORKERS[worker].own) {
    const fix = recorded.worker ? `Write worker: builtin in ${REMOTE_ENV_DOC}.` : "Use --worker builtin.";
    throw new AfkError({ summary: `/afk-worker cannot work from ${words.place}`, fix });
  }
  let environment = recorded.environment ?? options.environment;
  if (terminal.interactive) environment ??= await askEnvironment(terminal);
  if (!tracker) throw new AfkError(unknownTracker(detected), ...(environment ? [] : [NO_ENVIRONMENT]));
  if (!environment) throw new AfkError(NO_ENVIRONMENT);

  const edits = routinesEdits({ tracker, worker, environment });
  const { runner = "routines" } = settings.defaults;
  if (runner !== "routines") {
    if (options.runner) edits[SETTINGS_FILE] = settingsEdit({ runner: "routines" });
    else notes.push(`${SETTINGS_FILE} still says runner: ${runner}. To change that: afk setup --runner routines`);
  }
  const chosen = [`worker: ${worker}`, `environment: ${environment}`, `tracker: ${tracker}`];
  return { tracker, edits, chosen, notes };
}
