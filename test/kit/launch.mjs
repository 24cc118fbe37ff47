// Runs the built afk, through pipes or in a pseudo-terminal.
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";

const TIME_LIMIT = 90_000;

export const afkBin = () =>
  resolve(process.env.AFK_BIN ?? fileURLToPath(new URL("../../dist/afk.js", import.meta.url)));

const preload = (name) => ["--require", fileURLToPath(new URL(name, import.meta.url))];

export const PRELOADS = [...preload("clock.cjs"), ...preload("quick-start.cjs")];

/** Node's arguments for an afk whose clock starts at STAND_IN_NOW. With a `bin`, that file starts as a user's would. */
export const nodeArguments = (args, bin) => [
  ...(bin ? [...preload("clock.cjs"), bin] : [...PRELOADS, afkBin()]),
  ...args,
];

export function inPipes(args, { cwd, env, bin }) {
  // In a process group of its own, which a signal can reach as Ctrl-C would.
  const options = {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
    timeout: TIME_LIMIT,
    killSignal: "SIGKILL",
  };
  const child = spawn(process.execPath, nodeArguments(args, bin), options);
  const seen = { stdout: "", stderr: "" };
  for (const stream of Object.keys(seen)) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      seen[stream] += text;
    });
  }
  const done = new Promise((ended, failed) => {
    child
      .on("error", failed)
      .on("close", (code, signal) => ended({ code, signal, ...seen, text: seen.stdout + seen.stderr }));
  });
  return { pid: child.pid, done };
}

/**
 * `answers` are [pattern, keys] pairs, each typed in turn once its pattern shows. Enter is "\r".
 * `onText` gets all that has shown, each time there is more.
 */
export async function inTerminal(args, { cwd, env, columns = 80, answers = [], onText }) {
  const pty = await import("@lydell/node-pty");
  const options = { cwd, env: { TERM: "xterm-256color", ...env }, cols: columns, rows: 50 };
  const child = pty.spawn(process.execPath, nodeArguments(args), options);
  const timer = setTimeout(() => child.kill("SIGKILL"), TIME_LIMIT);
  const plain = (text) => stripVTControlCharacters(text).replaceAll("\r", "");
  const waiting = [...answers];
  let raw = "";
  let answeredUpTo = 0;
  child.onData((text) => {
    raw += text;
    onText?.(plain(raw));
    if (!waiting[0] || !plain(raw.slice(answeredUpTo)).match(waiting[0][0])) return;
    answeredUpTo = raw.length;
    child.write(waiting.shift()[1]);
  });
  const { exitCode, signal } = await new Promise((ended) => child.onExit(ended));
  clearTimeout(timer);
  return { code: signal ? null : exitCode, signal, raw, text: plain(raw) };
}
