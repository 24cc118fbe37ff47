// Runs `install` and `check` in one clone, confined.

import { FAILED_TEST, failuresIn } from "../../core/failures.ts";
import { quietly } from "../../core/quietly.ts";
import { joined } from "../../core/text.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { readConfigFile } from "../../git/files.ts";
import type { Clone } from "../clone/clone.ts";
import { copyIn } from "../clone/copies.ts";
import { restore } from "../clone/tree.ts";
import { haltIfDiskIsFull } from "../halt.ts";
import type { Log } from "../log.ts";
import type { RehearsalPorts } from "../ports.ts";
import { sandboxHint } from "../sandbox/hints.ts";
import type { Places } from "../sandbox/policy.ts";
import { type ConfinedCommand, openSandbox, type Sandbox } from "../sandbox/sandbox.ts";
import { noteVariables } from "../secrets/values.ts";
import { withoutSecrets } from "../secrets.ts";
import { lengthOf, timeoutOf } from "../timeouts.ts";
import { inOneLine, lineNoted, NOTE_FILE, traced } from "./lines.ts";

export interface Failure {
  of: "install" | "check";
  /** Such as "The check (npm test) exited with 1.", and the line of afk.yaml to add where the sandbox was in its way. */
  summary: string;
  /** That line alone. */
  hint?: string;
  /** The failed tests and the end of what it printed, with no secret in it. */
  output: string;
  timedOut: boolean;
}

const OUTPUT_SIZE = 15_000;
const SHOWN_LINES = 30;
const SHOWN_TESTS = 10;

/** For a person: the failed tests, and the end of the output. */
export function excerptOf({ output }: Failure): string {
  const lines = output.trim().split("\n");
  const end = lines.splice(-SHOWN_LINES);
  const earlier = [...new Set(lines.filter((line) => FAILED_TEST.test(line)))].slice(0, SHOWN_TESTS);
  return [...earlier, ...(earlier.length > 0 ? ["…"] : []), ...end].join("\n");
}

/** For a failure on trusted code: what happened, and apart from that every edit that may mend it. */
export function causeAndFix({ of, summary, hint = "" }: Failure, advice: string | undefined) {
  const fix = joined(" ", [hint, advice]) || `Mend it and push, or correct \`${of}\` in afk.yaml.`;
  return { cause: summary.replace(hint, "").trimEnd(), fix };
}

/** The code under test may have put anything in the note's place. */
const noteIn = ({ temp }: Sandbox): string | undefined => quietly(() => readConfigFile(temp, NOTE_FILE));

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
  install(code: NonNullable<ConfinedCommand["installs"]>, say: Say): Promise<Failure | undefined>;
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

export async function sandboxOn(
  clone: Clone,
  { settings, ports, withTrustedCode }: CheckSetup,
  isReadOnly = false,
): Promise<Sandbox> {
  const { cache, hidden, repo } = ports;
  if (settings.sandbox !== "off") noteVariables(settings.sandbox.env);
  const places = { clone: clone.root, cache, hidden, checkout: repo.root, isReadOnly, withTrustedCode };
  const sandbox = await openSandbox(settings.sandbox, places);
  return {
    ...sandbox,
    env: { ...sandbox.env, ...settings.env },
    run: (command, options) => sandbox.run(command, { ...options, env: { ...settings.env, ...options?.env } }),
  };
}

export async function openCheckRunner(clone: Clone, setup: CheckSetup): Promise<CheckRunner> {
  const { settings, log, signal } = setup;
  const copyAgain = await copyIn(clone, setup.ports.repo, settings.copy);
  const sandbox = await sandboxOn(clone, setup);
  const total = timeoutOf(settings, "check");

  async function run(
    of: Failure["of"],
    say: Say,
    installs?: ConfinedCommand["installs"],
  ): Promise<Failure | undefined> {
    const command = settings[of];
    if (!command) return undefined;
    signal?.throwIfAborted();
    copyAgain();
    say(`running ${of === "check" ? "the check" : of}: ${inOneLine(command)}`);
    const printed: string[] = [];
    function take(line: string): void {
      printed.push(line);
      log.detail(line);
    }
    const { how, ok, code, tail } = await sandbox.run(traced(command), { installs, total, signal, log: take });
    clone.reclaim();
    if (ok) return undefined;
    signal?.throwIfAborted();
    haltIfDiskIsFull(clone.root);
    const timedOut = how !== "exited";
    const exit = code === null ? "was killed" : `exited with ${code}`;
    const ending = timedOut ? `did not end within ${lengthOf(total)}` : exit;
    say(`the ${of} ${ending}`);
    const line = lineNoted(command, noteIn(sandbox)) ?? inOneLine(command);
    const hint = sandboxHint(sandbox, tail);
    return {
      of,
      summary: `The ${of} (${line}) ${ending}.${hint ? ` ${hint}` : ""}`,
      ...(hint && { hint }),
      // A run that goes on after a kill may quote this before it has learnt the secrets again.
      output: failuresIn(withoutSecrets(printed.join("\n")).split("\n"), OUTPUT_SIZE),
      timedOut,
    };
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
