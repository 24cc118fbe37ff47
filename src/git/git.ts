// Runs the user's git, with their environment and settings.
import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { simpleGit } from "simple-git";
import { AfkError } from "../core/diagnostics.ts";

export interface GitOptions {
  input?: string;
  env?: Env;
  /** Ends the command once it has printed nothing for this long. */
  patienceMs?: number;
  /** Ends the command, which then counts as failed. */
  signal?: AbortSignal;
}

export interface GitResult {
  ok: boolean;
  bytes: Buffer;
  /** Stdout without its last line end. */
  text: string;
  /** Both streams, fit to show. */
  readonly said: string;
}

export interface Git {
  /** Stdout without its last line end. A failure is an AfkError with git's own words. */
  run(args: string[], options?: GitOptions): Promise<string>;
  attempt(args: string[], options?: GitOptions): Promise<GitResult>;
  /** Hands over stdout as it comes, for output that may not fit in memory. It fails as `run` does. */
  stream(args: string[], input: string, take: (chunk: Buffer) => void): Promise<void>;
}

type Env = Record<string, string>;

/** A partial clone fetches what it lacks from within any command. The second variable stops that in an older git. */
export const NO_NETWORK: Env = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

const envWith = (extra: Env | undefined) => ({ ...process.env, GIT_TERMINAL_PROMPT: "0", ...extra });

export const redact = (text: string): string => text.replace(/:\/\/[^\s/]*@/g, "://");

/** A progress meter overwrites its line, and only the last state is of interest. */
function readable(output: string): string {
  const lines = output.split("\n").map((line) => line.trimEnd().split("\r").at(-1));
  return redact(lines.join("\n").trim());
}

/** One simple-git instance for each command, because stdin and the result's handler belong to the instance. */
async function attempt(
  cwd: string,
  args: string[],
  { input = "", env: extra, patienceMs, signal }: GitOptions = {},
): Promise<GitResult> {
  const env = envWith(extra);
  const abort = new AbortController();
  let ended = { exitCode: -1, stdOut: [] as Buffer[], stdErr: [] as Buffer[] };
  const git = simpleGit({
    baseDir: cwd,
    abort: abort.signal,
    // Left to itself, simple-git strips GIT_SSH_COMMAND and the like, and sets a variable that breaks hooks.
    allowEnvironment: Object.keys(env),
    allowConfig: ["*"],
    unsafe: { allowUnsafeConfigEnvCount: true, allowAbbreviatedOptions: true },
    completion: { onClose: true, onExit: false },
    // A Buffer, since an empty string would leave stdin open.
    input: () => Buffer.from(input),
    // It would also take a failure that prints nothing for a success.
    errors(_error, result) {
      ended = result;
      return undefined;
    },
  }).env(env);

  let timer: NodeJS.Timeout | undefined;
  let pipes: Readable[] = [];
  let gaveUp = "";
  function giveUp(why: string): void {
    gaveUp = why;
    abort.abort();
    // A stalled ssh outlives git and would keep these open.
    for (const pipe of pipes) pipe.destroy();
  }
  const stop = () => giveUp("It was stopped.");
  git.outputHandler((_binary, stdout, stderr) => {
    pipes = [stdout, stderr] as Readable[];
    // simple-git waits 50 ms more for a command that has printed nothing, although its pipes have closed by then.
    stdout.once("end", () => stdout.emit("data", Buffer.alloc(0)));
    if (!patienceMs) return;
    timer = setTimeout(() => giveUp(`No answer in ${patienceMs / 1000} seconds.`), patienceMs);
    stderr.on("data", () => timer?.refresh());
  });
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  else await git.raw(args);
  clearTimeout(timer);
  signal?.removeEventListener("abort", stop);

  const bytes = Buffer.concat(ended.stdOut);
  return {
    ok: ended.exitCode === 0 && !gaveUp,
    bytes,
    text: bytes.toString().replace(/\n$/, ""),
    get said() {
      return readable(`${bytes}${Buffer.concat(ended.stdErr)}${gaveUp}`);
    },
  };
}

/** simple-git keeps all that a command prints, so this one starts git itself. */
function stream(cwd: string, env: Env, ...[args, input, take]: Parameters<Git["stream"]>): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn("git", args, { cwd, env: envWith(env) });
    const errors: Buffer[] = [];
    const fail = (output: string) => reject(gitFailure(args[0] ?? "", { said: readable(output) }));
    child.on("error", ({ message }) => fail(message));
    child.on("close", (code) => (code === 0 ? resolve() : fail(Buffer.concat(errors).toString())));
    child.stdout.on("data", take);
    child.stderr.on("data", (chunk) => errors.push(chunk));
    // A git that stops reading says why on stderr.
    child.stdin.on("error", () => {}).end(input);
  });
}

/** `env` goes to every command. */
export function gitIn(cwd: string, env: Env = {}): Git {
  const tryIt: Git["attempt"] = (args, options) => attempt(cwd, args, { ...options, env: { ...options?.env, ...env } });
  return {
    attempt: tryIt,
    async run(args, options) {
      const result = await tryIt(args, options);
      if (result.ok) return result.text;
      throw gitFailure(args[0] ?? "", result);
    },
    stream: (...call) => stream(cwd, env, ...call),
  };
}

export const gitFailure = (command: string, { said }: Pick<GitResult, "said">): AfkError =>
  new AfkError({ summary: `git ${command} failed`, output: said, fix: "Mend what git reports, then run afk again." });

/** The records of a command that was run with `-z`. */
export const records = (output: string): string[] => output.split("\0").filter(Boolean);

/** A pathspec that means this path alone, whatever characters it has. */
export const literal = (path: string): string => `:(literal)${path}`;
