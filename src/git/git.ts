// Runs the user's git, with their environment and settings.
import type { Readable } from "node:stream";
import { simpleGit } from "simple-git";
import { AfkError } from "../core/diagnostics.ts";

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** Ends the command once it has printed nothing for this long. */
  patienceMs?: number;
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
}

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
  { input = "", env: extra, patienceMs }: GitOptions = {},
): Promise<GitResult> {
  const env = { ...process.env, GIT_TERMINAL_PROMPT: "0", ...extra };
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
  if (patienceMs) {
    git.outputHandler((_binary, stdout, stderr) => {
      timer = setTimeout(() => {
        abort.abort();
        // A stalled ssh outlives git and would keep these open.
        for (const stream of [stdout, stderr]) (stream as Readable).destroy();
      }, patienceMs);
      stderr.on("data", () => timer?.refresh());
    });
  }
  await git.raw(args);
  clearTimeout(timer);

  const bytes = Buffer.concat(ended.stdOut);
  const gaveUp = abort.signal.aborted ? `No answer in ${(patienceMs ?? 0) / 1000} seconds.` : "";
  return {
    ok: ended.exitCode === 0 && !gaveUp,
    bytes,
    text: bytes.toString().replace(/\n$/, ""),
    get said() {
      return readable(`${bytes}${Buffer.concat(ended.stdErr)}${gaveUp}`);
    },
  };
}

export function gitIn(cwd: string): Git {
  return {
    attempt: (args, options) => attempt(cwd, args, options),
    async run(args, options) {
      const result = await attempt(cwd, args, options);
      if (result.ok) return result.text;
      throw gitFailure(args[0] ?? "", result);
    },
  };
}

export const gitFailure = (command: string, { said }: GitResult): AfkError =>
  new AfkError({ summary: `git ${command} failed`, output: said, fix: "Mend what git reports, then run afk again." });

/** The records of a command that was run with `-z`. */
export const records = (output: string): string[] => output.split("\0").filter(Boolean);

/** A pathspec that means this path alone, whatever characters it has. */
export const literal = (path: string): string => `:(literal)${path}`;
