import { join } from "node:path";
import { fileJournal, type Journal } from "../apply/journal.ts";
import type { Effects } from "../apply/steps.ts";
import { allowsTrackerClaims, CLAIMS, claimsModeFor } from "../claims/index.ts";
import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { memo, once } from "../core/memo.ts";
import { confirm } from "../core/terminal.ts";
import { type Clock, systemClock } from "../core/time.ts";
import type { LocalRequest, RunnerName } from "../generated/schemas.ts";
import { LABELS_DOC } from "../git/agent-docs.ts";
import { acquireLock } from "../git/lock.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { stateFolder } from "../git/state-files.ts";
import { gitLedger } from "../ledger/branch.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { PullWriter } from "../model/pull.ts";
import type { Worker } from "../model/worker.ts";
import { RUNNERS } from "../runners/index.ts";
import type { Runner } from "../runners/runner.ts";
import { type Config, configOf, loadConfig } from "../settings/config.ts";
import { type Settings, settle } from "../settings/defaults.ts";
import { settingsInForce } from "../settings/in-force.ts";
import { DEFAULT_TRACKER, TRACKERS } from "../trackers/index.ts";
import type { Tracker } from "../trackers/tracker.ts";
import { terminal } from "../views/terminal.ts";
import type { Sources } from "./observe.ts";

/** One command's connections to the world. Each is opened, and its code loaded, when it is first used. */
export interface Session extends Sources {
  repo: Repo;
  config: Config;
  /** Those of the user's own selection file, else of afk.yaml, unless the session was put `under` others. */
  settings: Settings;
  /** Whether the command changes things. */
  writes: boolean;
  worker: Worker;
  clock: Clock;
  ledger: Ledger;
  journal: Journal;
  tracker(): Promise<Tracker>;
  runner(name: RunnerName): Promise<Runner>;
  pullWriter(): Promise<PullWriter>;
  /** What the tracker needs made before a first claim, asked for once. */
  preparations(): Promise<string[]>;
  /** How the checkout's tracker differs from the one that a worker gets. */
  noteOnCheckout(): Promise<string[]>;
  /** Call it only after approval: it begins by undoing the edits that a crash left half done. */
  effects(): Promise<Effects>;
  /** Throws where the person declines. */
  approve(question: string): Promise<void>;
  /** The same session with other settings. Call it before anything is read. */
  under(settings: Partial<Settings>): Session;
  /** A session that reads everything again, under the same lock. */
  renew(): Promise<Session>;
  /** Lets other commands change things again, before this one ends. */
  unlock(): void;
}

interface SessionOptions {
  offline?: boolean;
  /** Set by a command that changes things. */
  changes?: { autoApprove?: boolean };
  /** Set for a local run, whose approved settings beat what the files say by now. */
  request?: LocalRequest;
}

type Basis = SessionOptions & Pick<Session, "repo" | "config" | "settings" | "unlock">;

function connect(basis: Basis): Session {
  const { offline = false, changes, repo, config, settings, unlock } = basis;
  const clock = systemClock;
  const ledger = gitLedger(repo, clock);
  const journal = fileJournal(repo.gitDir);
  const worker = RUNNERS[settings.runner].worker(config);
  // A tracker that is not known is among the `trackerProblems`, and is never opened.
  const { folders, open, claims: mode = claimsModeFor(settings) } = TRACKERS[config.tracker ?? DEFAULT_TRACKER];
  const claims = CLAIMS[mode];

  const gitHub = once(async () => {
    const [{ connectGitHub }, origin] = await Promise.all([import("../github/api.ts"), repo.origin()]);
    return connectGitHub(origin, { clock, terminal, cacheFolder: join(stateFolder(repo.gitDir), "github") });
  });
  const tracker = once(async () => {
    refuseIfAny(config.trackerProblems);
    const mayClaim = allowsTrackerClaims(settings);
    return open({ repo, labels: config.labels, mayClaim, own: worker.own, offline, clock, terminal, gitHub });
  });
  const pulls = once(async () => {
    const opened = (await import("../github/pulls.ts")).gitHubPulls(await gitHub(), config.bots);
    return { ...opened, open: once(() => opened.open()) };
  });
  const pullWriter = once(async () => (await import("../github/pull-writer.ts")).gitHubPullWriter(await gitHub()));
  const environment = { repo, config, ledger, clock, terminal, gitHub, pulls, pullWriter };
  const runner = memo((name: RunnerName) => RUNNERS[name].open(environment));

  return {
    ...{ repo, config, settings, worker, claims, clock, ledger, journal, offline },
    ...{ tracker, pulls, pullWriter, runner, unlock },
    naming: { base: config.base, branch: config.branch },
    writes: changes !== undefined,
    // With no worker chosen yet, the queue can then say what the built-in one would take.
    own: worker.own || !config.hasRemoteEnv,
    branches: async (names) => (await import("../git/branches.ts")).fetchWork(repo, names),
    isCurrent: async () => !claims.checkout || (await repo.behind()) === 0,
    preparations: once(async () => (await tracker()).preparations()),
    noteOnCheckout: async () => (config.tracker && (await claims.notesOnCheckout?.(repo, folders))) ?? [],
    async effects() {
      await repo.undoHalfDone();
      return { tracker, ledger, runner, journal, clock, terminal };
    },
    async approve(question) {
      if (changes?.autoApprove || (await confirm(terminal, question))) return;
      throw new AfkError({ summary: "Not approved, so nothing was changed" });
    },
    under: (other) => connect({ ...basis, settings: { ...settings, ...other } }),
    async renew() {
      const again = await openRepo(repo.root, { offline, sign: config.sign });
      return connect({ ...basis, repo: again, config: await configFor(again, basis.request) });
    },
  };
}

/** A local run has its approved settings and origin's names of the labels, whatever is checked out by then. */
async function configFor(repo: Repo, request: LocalRequest | undefined): Promise<Config> {
  if (!request) {
    const config = await loadConfig(repo);
    repo.settings.base = config.base;
    return config;
  }
  const { settings: local } = request;
  repo.settings.base = local.base;
  const docs = await repo.readOnOrigin([LABELS_DOC]);
  const file = { defaults: {}, local, tracker: local.tracker, problems: [] };
  return { ...configOf((path) => docs.get(path), file, []), local };
}

const asApproved = ({ runner, timezone }: LocalRequest): Settings => ({
  ...settle(),
  timezone,
  runner,
  claims: "ledger",
});

export async function openSession(options: SessionOptions = {}): Promise<Session> {
  const { offline = false, changes, request } = options;
  if (changes && !changes.autoApprove && !terminal.interactive) {
    throw new AfkError({
      summary: "There is no terminal to ask for approval",
      fix: "Run the command in a terminal, or approve on the command line with --auto-approve.",
    });
  }
  const found = await openRepo(process.cwd(), { offline, sign: request?.settings.sign });
  const unlock = changes ? once(await acquireLock(found.gitDir)) : () => {};
  process.once("exit", unlock);
  const config = await configFor(found, request);
  const repo =
    request || config.sign === undefined ? found : await openRepo(found.root, { offline, sign: config.sign });
  const settings = request ? asApproved(request) : await settingsInForce(repo, config);
  return connect({ ...options, repo, unlock, config, settings });
}

/** A worker that could book nights would go on spending the account's quota with nobody watching. */
export function refuseInCloud(): void {
  if (process.env.CLAUDE_CODE_REMOTE !== "true") return;
  throw new AfkError({
    summary: "afk does not book routines from a cloud worker",
    detail: "CLAUDE_CODE_REMOTE is true here.",
    fix: "Run it on your own machine.",
  });
}
