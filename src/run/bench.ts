// Runs `install` and `check` in a clone, confined.
import { MINUTE } from "../core/time.ts";
import type { LocalSettings } from "../generated/schemas.ts";
import type { Clone } from "./clone/clone.ts";
import { keepAsInstalled } from "./clone/tree.ts";
import { haltIfDiskIsFull } from "./halt.ts";
import type { Log } from "./log.ts";
import type { RehearsalPorts } from "./ports.ts";
import { openSandbox, type Sandbox } from "./sandbox/sandbox.ts";

/** The longest that a command may take, or an agent may be silent. */
export const LONGEST_WAIT = 30 * MINUTE;

const NO_REGISTRY = "A new package can be fetched only where `sandbox.hosts` in afk.yaml lists its registry.";

export interface Failure {
  of: "install" | "check";
  /** Such as "The check (npm test) exited with 1." */
  summary: string;
  output: string;
  timedOut: boolean;
}

export interface Bench {
  sandbox: Sandbox;
  /** Checks the files as they are, which must be those of the index. It installs first where that is due. */
  check(say: (step: string) => void): Promise<Failure | undefined>;
  /** Installs for files that the agent has just written, and so with no more network than the agent has. */
  installChanged(say: (step: string) => void): Promise<Failure | undefined>;
  /** Makes `install` due again, as after a merge. */
  reinstall(): void;
}

interface Setup {
  settings: LocalSettings;
  ports: RehearsalPorts;
  log: Pick<Log, "detail">;
  signal?: AbortSignal;
}

export async function openBench(clone: Clone, { settings, ports, log, signal }: Setup): Promise<Bench> {
  const { cache, hidden, repo } = ports;
  const sandbox = await openSandbox(settings.sandbox, { clone: clone.root, cache, hidden, checkout: repo.root });
  const due = { install: true, firstCheck: true };

  async function run(
    of: Failure["of"],
    command: string,
    say: (step: string) => void,
    online = false,
  ): Promise<Failure | undefined> {
    signal?.throwIfAborted();
    say(`running ${of === "check" ? "the check" : of}: ${command}`);
    const watch = { installs: online ? ("trusted" as const) : undefined, total: LONGEST_WAIT, signal, log: log.detail };
    const { how, ok, code, tail } = await sandbox.run(command, watch);
    clone.reclaim();
    if (ok) return undefined;
    signal?.throwIfAborted();
    haltIfDiskIsFull(clone.root);
    const timedOut = how !== "exited";
    const exit = code === null ? "was killed" : `exited with ${code}`;
    const ending = timedOut ? `did not end within ${LONGEST_WAIT / MINUTE} minutes` : exit;
    say(`the ${of} ${ending}`);
    return { of, summary: `The ${of} (${command}) ${ending}.`, output: tail, timedOut };
  }

  return {
    sandbox,
    async installChanged(say) {
      // After a merge, the check begins with a whole install anyway.
      if (due.install || !settings.install) return undefined;
      const failure = await run("install", settings.install, say);
      return failure && sandbox.policy ? { ...failure, summary: `${failure.summary} ${NO_REGISTRY}` } : failure;
    },
    reinstall() {
      due.install = true;
    },
    async check(say) {
      if (due.install && settings.install) {
        const failure = await run("install", settings.install, say, true);
        await keepAsInstalled(clone, "normal");
        if (failure) return failure;
        due.install = false;
      }
      const failure = settings.check === null ? undefined : await run("check", settings.check, say);
      if (due.firstCheck) await keepAsInstalled(clone, "all");
      due.firstCheck = false;
      return failure;
    },
  };
}
