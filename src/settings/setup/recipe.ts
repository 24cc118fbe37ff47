// Which runner to set up. What that takes is in the runner's own folder.
import type { SetupOptions } from "../../cli/commands/setup.ts";
import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import type { Terminal } from "../../core/terminal.ts";
import type { RunnerName } from "../../generated/schemas.ts";
import { REMOTE_ENV_DOC, type Read } from "../../git/agent-docs.ts";
import type { Repo } from "../../git/repo.ts";
import { DEFAULT_RUNNER, RUNNER_NAMES, RUNNERS, runnersWhere } from "../../runners/index.ts";
import type { TrackerKind } from "../../trackers/index.ts";
import type { RepoSettings } from "../afk-yaml/read.ts";
import type { Edit } from "./changes.ts";
import { pick } from "./questions.ts";

export interface SetupSources {
  repo: Repo;
  read: Read;
  /** What afk.yaml says. */
  settings: RepoSettings;
  /** The trackers that the repo's files show. */
  detected: TrackerKind[];
  terminal: Terminal;
}

export interface Recipe {
  tracker: TrackerKind;
  /** Every file that the runner needs, by path. */
  edits: Record<string, Edit>;
  /** The settings that were chosen, a line for each. */
  chosen: string[];
  notes: string[];
  /** What only the person can do, such as setting a secret. */
  byHand?: { why: string; commands: string[] }[];
}

const askRunner = (terminal: Terminal): Promise<RunnerName> =>
  pick<RunnerName>(terminal, {
    option: "--runner",
    text: `Which runner should do the nights? [${RUNNER_NAMES.map((_, index) => index + 1).join("/")}]`,
    choices: RUNNER_NAMES.map((name) => [name, RUNNERS[name].words.place]),
  });

/** The runner that the options name or imply. Where several take those options, the one in afk.yaml is meant. */
function runnerAskedFor(options: SetupOptions, inSettings: RunnerName | undefined): RunnerName | undefined {
  const given = Object.values(RUNNERS)
    .flatMap(({ setupOptions }) => setupOptions)
    .filter((option) => options[option] !== undefined);
  const implied = runnersWhere(({ setupOptions }) => setupOptions.some((option) => option === given[0]));
  const asked = options.runner ?? implied.find((name) => name === inSettings) ?? implied[0];
  const foreign = asked && given.find((option) => !RUNNERS[asked].setupOptions.includes(option));
  if (!foreign) return asked;
  throw new AfkError({
    summary: `--${foreign} is not an option of the ${asked} runner`,
    fix: "Leave it out, and set up one runner at a time.",
  });
}

export async function chooseRunner(options: SetupOptions, { read, settings, terminal }: SetupSources) {
  const { runner } = settings.defaults;
  const inUse = () => runnersWhere(({ isInUse }) => isInUse?.({ hasRemoteEnv: read(REMOTE_ENV_DOC) !== undefined }));
  const known = runnerAskedFor(options, runner) ?? runner ?? inUse()[0];
  if (!known) refuseIfAny(settings.problems);
  return known ?? (terminal.interactive ? askRunner(terminal) : DEFAULT_RUNNER);
}
