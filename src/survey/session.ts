import { fileJournal, type Journal } from "../apply/journal.ts";
import type { Effects } from "../apply/steps.ts";
import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { once } from "../core/once.ts";
import { confirm } from "../core/terminal.ts";
import { type Clock, systemClock } from "../core/time.ts";
import { acquireLock } from "../git/lock.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { gitLedger } from "../ledger/branch.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Routines, RoutinesReader } from "../runners/routines/routines.ts";
import { readConfig } from "../settings/docs/index.ts";
import type { Tracker } from "../trackers/tracker.ts";
import { terminal } from "../views/terminal.ts";
import type { Sources } from "./observe.ts";

/** One command's connections to the world. Each is opened, and its code loaded, when it is first used. */
export interface Session extends Sources {
  repo: Repo;
  config: ReturnType<typeof readConfig>;
  clock: Clock;
  ledger: Ledger;
  journal: Journal;
  tracker(): Promise<Tracker>;
  routines(): Promise<Routines>;
  relay(): ReturnType<typeof relay>;
  /** The service's list, asked for once. */
  listing(): ReturnType<RoutinesReader["list"]>;
  /** What the tracker needs made before a first claim, asked for once. */
  preparations(): Promise<string[]>;
  /** Call it only after approval: it begins by undoing the edits that a crash left half done. */
  effects(tracker?: Tracker): Promise<Effects>;
  /** Throws where the person declines. */
  approve(question: string): Promise<void>;
  /** A session that reads everything again, under the same lock and with the same `claude`. */
  renew(): Promise<Session>;
}

interface SessionOptions {
  offline?: boolean;
  /** Set by a command that changes things. */
  changes?: { autoApprove?: boolean };
}

const relay = once(async () => {
  const opened = (await import("../runners/routines/relay.ts")).openRelay(terminal);
  process.once("exit", () => opened.close());
  return opened;
});

const routines = once(async () => {
  const [{ routinesClient }, { call }] = await Promise.all([import("../runners/routines/client.ts"), relay()]);
  return routinesClient(call, systemClock, terminal);
});

async function connect(options: SessionOptions, repo: Repo): Promise<Session> {
  const { offline = false, changes } = options;
  const clock = systemClock;
  const config = readConfig((path) => repo.readConfigFile(path));
  const ledger = gitLedger(repo, clock);
  const journal = fileJournal(repo.gitDir);

  const gitHub = once(async () => {
    const [{ connectGitHub }, origin] = await Promise.all([import("../github/api.ts"), repo.origin()]);
    return connectGitHub(origin, { clock, terminal });
  });
  const tracker = once(async () => {
    refuseIfAny(config.trackerProblems);
    if (config.tracker === "markdown") {
      const [{ markdownTracker }] = await Promise.all([import("../trackers/markdown/index.ts"), repo.ready()]);
      return markdownTracker(repo.checkout, config.labels);
    }
    if (offline) {
      throw new AfkError({
        summary: "The tracker is on GitHub, so it cannot be read offline",
        fix: "Leave out --offline.",
      });
    }
    const [{ gitHubTracker }, api] = await Promise.all([import("../trackers/github/index.ts"), gitHub(), repo.ready()]);
    return gitHubTracker(api, repo.checkout, config.labels, terminal);
  });

  return {
    repo,
    config,
    clock,
    ledger,
    journal,
    offline,
    own: config.worker.own || !config.hasRemoteEnv,
    tracker,
    preparations: once(async () => (await tracker()).preparations()),
    pulls: once(async () => {
      const pulls = (await import("../github/pulls.ts")).gitHubPulls(await gitHub());
      return { ...pulls, open: once(() => pulls.open()) };
    }),
    routines,
    relay,
    listing: once(async () => (await routines()).list()),
    async effects(given) {
      const [{ machineZone }] = await Promise.all([import("../core/zone.ts"), repo.undoHalfDone()]);
      return {
        tracker: given ?? (await tracker()),
        ledger,
        routines: await routines(),
        journal,
        clock,
        terminal,
        timezone: machineZone(),
      };
    },
    async approve(question) {
      if (changes?.autoApprove || (await confirm(terminal, question))) return;
      throw new AfkError({ summary: "Not approved, so nothing was changed" });
    },
    renew: async () => connect(options, await openRepo(repo.root, { offline })),
  };
}

export async function openSession(options: SessionOptions = {}): Promise<Session> {
  const { offline = false, changes } = options;
  if (changes && !changes.autoApprove && !terminal.interactive) {
    throw new AfkError({
      summary: "There is no terminal to ask for approval",
      fix: "Run the command in a terminal, or approve on the command line with --auto-approve.",
    });
  }
  const repo = await openRepo(process.cwd(), { offline });
  if (changes) process.once("exit", await acquireLock(repo.gitDir));
  return connect(options, repo);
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
