// What a runner's folder gives the registry. The planner loads it, so its methods load their I/O when they are called.

import type { SetupOptions } from "../cli/commands/setup.ts";
import type { Terminal } from "../core/terminal.ts";
import type { Check, Diagnostic, LocalRequest, LocalSettings } from "../generated/schemas.ts";
import type { Repo } from "../git/repo.ts";
import type { GitHubApi } from "../github/api.ts";
import type { Worker } from "../model/worker.ts";
import type { Config } from "../settings/config.ts";
import type { Recipe, SetupSources } from "../settings/setup/recipe.ts";
import type { Session } from "../survey/session.ts";
import type { NightCheck } from "./local/announce.ts";
import type { RepoPorts } from "./local/attend.ts";
import type { Runner, RunnerRules } from "./runner.ts";

/** What code outside a runner's folder goes by, in place of its name. */
interface RunnerTraits {
  /** What it costs to ask about a trigger. `quota` is a part of the user's allowance for the model. */
  asking: "free" | "network" | "quota";
  /** Who can see and switch off a trigger: the machine that booked it, its owner's account, or any clone. */
  visibleFrom: "machine" | "account" | "repo";
  /** Whether a run may start hours late, pause, or go on after a crash. Then only its runner knows if it is over. */
  startsLate: boolean;
  /**
   * Whether afk itself does the run, as `src/run/` has it. Such a run starts only where the ledger names it, reads
   * the tracker and the answers when it starts, checks the work and calls `notify`, and `afk run` can start one now.
   * Any other run is a prompt for a cloud worker.
   */
  ownRun: boolean;
  /** Its runs commit on a machine that lacks the user's signing key. */
  cannotSign?: boolean;
}

interface RunnerWords {
  /** Where its runs take place, in the list that `afk setup` offers. */
  place: string;
  /** After `afk setup`, above the command that pushes its files. */
  whyPush: string;
  /** What `afk plan --offline` cannot check. */
  uncheckedOffline: string;
  /** What `afk release` does to a run that is under way. */
  onRelease: string;
  /** Where its triggers can be `unattended`: why nothing starts them, and the command that mends it. */
  unattended?: { why: string; command: string };
}

export interface RunnerEnvironment extends Pick<Session, "repo" | "config" | "ledger" | "pullWriter" | "clock"> {
  terminal: Terminal;
  gitHub(): Promise<GitHubApi>;
}

/** For a runner whose run is afk's own. Only its checks read `config`: a booking runs with the approved settings. */
export interface OwnRunEnvironment extends RunnerEnvironment {
  /** Where a run with these settings would differ from the repo's CI. */
  differencesFromCi(settings: LocalSettings): Promise<Diagnostic[]>;
}

/** Without `readOnOrigin`, origin's copies are not checked. */
export type SetupFiles = Pick<Repo, "readConfigFile"> & Partial<Pick<Repo, "readOnOrigin">>;

/** What `afk job` lends a runner, on that runner's own machine. */
export interface JobHost {
  terminal: Terminal;
  /** One line of output, as it is. */
  print(line: string): void;
  /** The clone that the job has, under its own afk.yaml. */
  open(): Promise<Pick<Session, "repo" | "config">>;
  /** The same clone, under the settings that were approved. */
  connect(request: LocalRequest): Promise<RepoPorts>;
  /** `afk check` under those settings. It gives a line on the open PRs, where there are any. */
  checkNight(request: LocalRequest, say: (line: string) => void): Promise<NightCheck | undefined>;
}

export interface RunnerModule {
  rules: RunnerRules;
  traits: RunnerTraits;
  words: RunnerWords;
  worker(config: Config): Worker;
  /** What its requests need and the settings lack. With any, nothing is planned. */
  missingSettings?(config: Config): Diagnostic[];
  /** Whether the repo's files show that a machine may have booked with it, whichever runner the settings name. */
  isInUse?(config: Pick<Config, "hasRemoteEnv">): boolean;
  /** The options of `afk setup` that only it, or runners like it, take. */
  setupOptions: (keyof SetupOptions)[];
  /** What `afk setup` writes for it. It may ask the person. */
  setup(options: SetupOptions, sources: SetupSources): Promise<Recipe>;
  /** The pre-flight checks of the files that `afk setup` writes for it. They ask no service. */
  checks(config: Config, files: SetupFiles): Promise<Check[]>;
  /** For `afk doctor`: what may spoil a run, but is no reason to refuse a booking. */
  advice?(config: Config, files: SetupFiles): Diagnostic[];
  open(environment: RunnerEnvironment): Promise<Runner>;
  /** For a runner whose own machines start afk: does one part of a job there. */
  job?(part: string, host: JobHost): Promise<void>;
}
