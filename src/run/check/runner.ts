// Runs `install` and `check` in one clone, confined.
import type { LocalSettings } from "../../generated/schemas.ts";
import type { Clone } from "../clone/clone.ts";
import { copyIn } from "../clone/copies.ts";
import { restore } from "../clone/tree.ts";
import { haltIfDiskIsFull } from "../halt.ts";
import type { Log } from "../log.ts";
import type { RehearsalPorts } from "../ports.ts";
import { sandboxHint } from "../sandbox/hints.ts";
import type { Places } from "../sandbox/policy.ts";
import { type Command, openSandbox, type Sandbox } from "../sandbox/sandbox.ts";
import { noteVariables } from "../secrets/values.ts";
import { lengthOf, timeoutOf } from "../timeouts.ts";

export interface Failure {
  of: "install" | "check";
  /** Such as "The check (npm test) exited with 1.", and the line of afk.yaml to add where the sandbox was in its way. */
  summary: string;
  output: string;
  timedOut: boolean;
}

export interface CheckResult {
  failure?: Failure;
  /** The output of a first try that failed, where a second on the same files passed. */
  flake?: string;
}

/** Gets one line for each command. */
export type Say = (step: string) => void;

export interface CheckRunner {
  sandbox: Sandbox;
  /** Puts the files of `copy` back. Each command begins with that. */
  copyAgain(): void;
  /** An install that fails is tried once more, since a registry may have been away. */
  install(code: NonNullable<Command["installs"]>, say: Say): Promise<Failure | undefined>;
  /** One try, on the files as they are. */
  check(say: Say): Promise<Failure | undefined>;
  /** Tells a flake from a failure, by checking this tree once more without what the first try left behind. */
  recheck(tree: string, first: Failure, say: Say): Promise<CheckResult>;
}

export interface CheckSetup {
  settings: LocalSettings;
  ports: RehearsalPorts;
  log: Pick<Log, "detail">;
  signal?: AbortSignal;
  /** For a clone that may hold an agent's code. */
  withTrustedCode?: Places["withTrustedCode"];
}

export function sandboxOn(
  clone: Clone,
  { settings, ports, withTrustedCode }: CheckSetup,
  isReadOnly = false,
): Promise<Sandbox> {
  const { cache, hidden, repo } = ports;
  if (settings.sandbox !== "off") noteVariables(settings.sandbox.env);
  const places = { clone: clone.root, cache, hidden, checkout: repo.root, isReadOnly, withTrustedCode };
  return openSandbox(settings.sandbox, places);
}

export async function openCheckRunner(clone: Clone, setup: CheckSetup): Promise<CheckRunner> {
  const { settings, log, signal } = setup;
  const copyAgain = await copyIn(clone, setup.ports.repo, settings.copy);
  const sandbox = await sandboxOn(clone, setup);
  const total = timeoutOf(settings, "check");

  async function run(of: Failure["of"], say: Say, installs?: Command["installs"]): Promise<Failure | undefined> {
    const command = settings[of];
    if (!command) return undefined;
    signal?.throwIfAborted();
    copyAgain();
    say(`running ${of === "check" ? "the check" : of}: ${command}`);
    const { how, ok, code, tail } = await sandbox.run(command, { installs, total, signal, log: log.detail });
    clone.reclaim();
    if (ok) return undefined;
    signal?.throwIfAborted();
    haltIfDiskIsFull(clone.root);
    const timedOut = how !== "exited";
    const exit = code === null ? "was killed" : `exited with ${code}`;
    const ending = timedOut ? `did not end within ${lengthOf(total)}` : exit;
    say(`the ${of} ${ending}`);
    const hint = sandboxHint(sandbox, tail);
    return { of, summary: `The ${of} (${command}) ${ending}.${hint ? ` ${hint}` : ""}`, output: tail, timedOut };
  }

  return {
    sandbox,
    copyAgain,
    async install(code, say) {
      const failure = await run("install", say, code);
      return failure && !failure.timedOut ? run("install", say, code) : failure;
    },
    check: (say) => run("check", say),
    async recheck(tree, first, say) {
      // A second wait for a check that hangs could take the rest of the slot.
      if (first.timedOut) return { failure: first };
      await restore(clone, tree);
      const failure = await run("check", say);
      if (failure) return { failure };
      say("the check passed on the same files, so it is flaky");
      return { flake: first.output };
    },
  };
}
