import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { quietly } from "../../core/quietly.ts";
import { type TimeLimits, watchLimits } from "../../core/time-limits.ts";
import { lineReader, type OnLine, transcript } from "./output.ts";
import { endTree, markOf } from "./tree.ts";

export interface Watch extends TimeLimits {
  signal?: AbortSignal;
  /** Gets printable lines: about the first megabyte as it comes, then the end. */
  log?: OnLine;
}

export interface Program extends Watch {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Names its process tree, for `endTree`. One program runs under a name at a time. */
  tree: string;
  input?: string;
  /** Gets a SIGINT and a few seconds before it is killed, so that it can still report. */
  windsDown?: boolean;
  /** Takes each line of stdout, and gives what stands for it in the log and the tail. */
  translate?(line: string): string | undefined;
}

export interface Ended {
  /** `silence` and `total` name the limit that it passed. */
  how: "exited" | "aborted" | keyof TimeLimits;
  /** Whether it exited by itself with 0. */
  ok: boolean;
  /** Null where a signal ended it. */
  code: number | null;
  /** The last 16 KB of stdout and stderr, printable. */
  tail: string;
}

const LONGEST_LINE = 4_000_000;
const LAST_OUTPUT = 2000;
const WINDING_DOWN = 5000;

/** Descriptor 3 is a pipe from afk. When it closes, however afk ends, the program's process group is killed. */
const LIFELINE = '( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-';

/** Runs a program to its end. No process that it started is left. */
export async function runProgram(program: Program): Promise<Ended> {
  const { argv, cwd, env, tree, signal, translate } = program;
  if (signal?.aborted) return { how: "aborted", ok: false, code: null, tail: "" };
  const child = spawn("/bin/sh", ["-c", LIFELINE, "afk", ...argv], {
    cwd,
    env: { ...env, [markOf(tree)]: "1" },
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const exited = once(child, "exit");

  let how: Ended["how"] = "exited";
  let stopping: Promise<void> | undefined;
  async function end(): Promise<void> {
    if (program.windsDown && child.kill("SIGINT"))
      await Promise.race([exited, sleep(WINDING_DOWN, undefined, { ref: false })]);
    // The tree first, while each member still has its parent.
    await endTree(tree);
    child.kill("SIGKILL");
  }
  function stop(why: Ended["how"]): void {
    if (how !== "exited") return;
    how = why;
    stopping = end();
  }
  const abort = () => stop("aborted");
  const limits = watchLimits(program, stop);
  signal?.addEventListener("abort", abort);

  const output = transcript(program.log);
  const translated =
    translate &&
    lineReader(LONGEST_LINE, (line) => {
      const text = translate(line);
      if (text) output.write(Buffer.from(`${text}\n`));
    });
  child.stdout.on("data", (translated ?? output).write).on("data", limits.heard);
  child.stderr.on("data", output.write).on("data", limits.heard);
  // A program need not read its input.
  child.stdin.on("error", () => {}).end(program.input);

  const [code] = await exited.finally(() => {
    limits.stop();
    signal?.removeEventListener("abort", abort);
    child.stdio[3]?.destroy();
  });
  await stopping;
  await endTree(tree);
  // The lifeline is in the tree too, and may have been killed before it could kill the program's process group.
  quietly(() => process.kill(-Number(child.pid), "SIGKILL"));
  // A process that escaped could hold the pipes open for ever.
  await Promise.race([closed, sleep(LAST_OUTPUT, undefined, { ref: false })]);
  for (const pipe of child.stdio) pipe?.destroy();
  translated?.end();
  return { how, ok: how === "exited" && code === 0, code, tail: output.end() };
}
