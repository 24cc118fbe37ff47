// The user's own `claude` executable, as a process.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { Outage } from "../../core/diagnostics.ts";
import { at, parseJson } from "../../core/json.ts";
import { ask, findProgram } from "../../core/programs.ts";
import { makeFolder, removeFolder } from "./folder.ts";

export const STRICT_MCP = "--strict-mcp-config";

const ARGUMENTS = [
  ...["-p", "--output-format", "stream-json", "--input-format", "stream-json", "--verbose", "--model=haiku"],
  ...["--tools=RemoteTrigger", "--permission-mode=default", "--permission-prompt-tool=stdio"],
  ...["--setting-sources=user", "--no-session-persistence"],
];

function executable(): string {
  const named = process.env.AFK_CLAUDE_PATH;
  const found = findProgram(named || "claude");
  if (found) return found;
  throw new Outage({
    summary: named ? `AFK_CLAUDE_PATH does not name a claude that can be run: ${named}` : "claude is not installed",
    detail: "afk reaches routines only through your own Claude Code.",
    fix: "Install it from https://claude.com/claude-code, or set AFK_CLAUDE_PATH to the executable.",
  });
}

/** Each of these outranks the login, which removes RemoteTrigger. */
const HIDES_LOGIN =
  /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|PROFILE)|CLAUDE_CODE_(OAUTH_TOKEN|SIMPLE|USE_(BEDROCK|VERTEX|FOUNDRY)))$/;

const environment = () => Object.fromEntries(Object.entries(process.env).filter(([name]) => !HIDES_LOGIN.test(name)));

const output = async (args: string[], timeout: number | undefined): Promise<string> =>
  (await ask(executable(), args, { env: environment(), timeout })).stdout;

export const claudeVersion = async (timeout: number | undefined): Promise<string> =>
  (await output(["--version"], timeout)).match(/\b\d{1,9}\.\d\S*/)?.[0] ?? "unknown";

export const isSignedOut = async (timeout: number | undefined): Promise<boolean> =>
  at(parseJson(await output(["auth", "status"], timeout)), "loggedIn") === false;

export interface ClaudeProcess {
  readonly running: boolean;
  /** The end of what it wrote to stderr. */
  readonly stderr: string;
  send(message: object): void;
  /** Its next message, or undefined once it has ended. */
  next(): Promise<unknown>;
  /** Ends its input, on which it exits by itself. */
  release(): void;
  kill(signal?: "SIGTERM"): void;
}

export function startClaude({ strictMcp }: { strictMcp: boolean }): ClaudeProcess {
  const path = executable();
  const cwd = makeFolder();
  const child = spawn(path, strictMcp ? [...ARGUMENTS, STRICT_MCP] : ARGUMENTS, { cwd, env: environment() });
  const reader = createInterface({ input: child.stdout, crlfDelay: Number.POSITIVE_INFINITY });
  const lines = reader[Symbol.asyncIterator]();
  let running = true;
  let stderr = "";

  function release(): void {
    running = false;
    child.stdin.end();
    reader.close();
    removeFolder(cwd);
  }

  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr = (stderr + text).slice(-2000);
  });
  child.on("error", (error) => {
    stderr = error.message;
    release();
  });
  child.on("close", release);
  const ended = new Promise((done) => child.on("close", done).on("error", done));
  // A write to a process that has died shows as the end of its output.
  child.stdin.on("error", () => {});
  // Only the time limit of a call in flight keeps afk alive.
  for (const handle of [child, ...(child.stdio as unknown as Socket[])]) handle.unref();

  return {
    get running() {
      return running;
    },
    get stderr() {
      return stderr.trim();
    },
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    async next() {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const message = parseJson(line.value);
        if (message) return message;
      }
      // Its last words on stderr may still be on their way.
      if (running) await Promise.race([ended, setTimeout(1000, undefined, { ref: false })]);
      return undefined;
    },
    release,
    kill(signal) {
      child.kill(signal ?? "SIGKILL");
      release();
    },
  };
}
