// Runs the built afk, through pipes or in a pseudo-terminal.
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";

const TIME_LIMIT = 90_000;

export const afkBin = () =>
  resolve(process.env.AFK_BIN ?? fileURLToPath(new URL("../../dist/afk.js", import.meta.url)));

const inKit = (name) => fileURLToPath(new URL(name, import.meta.url));
const preload = (name) => ["--require", inKit(name)];

export const PRELOADS = [...preload("clock.cjs"), ...preload("quick-start.cjs")];

/** Node's arguments for an afk whose clock starts at STAND_IN_NOW. With a `bin`, that file starts as a user's would. */
export const nodeArguments = (args, bin) => [
  ...(bin ? [...preload("clock.cjs"), bin] : [...PRELOADS, afkBin()]),
  ...args,
];

/** For a process that lasts. With Node's own sizes, it spends a tenth of its time on collecting garbage. */
export const ROOMY_HEAP = ["--min-semi-space-size=32", "--max-semi-space-size=32", "--initial-old-space-size=256"];

/** The processes of standby.cjs that have no command. They end with this process. */
const standingBy = new Set();
/** What such a process prints last on both streams, with the exit code. */
const ENDING = "\0afk has ended with ";
const ENDED = new RegExp(`${ENDING}(\\d+)\n$`);

/** In a process group of its own, which a signal can reach as Ctrl-C would. */
const startNode = (args, options, ...more) =>
  spawn(process.execPath, args, { ...options, detached: true, stdio: ["ignore", "pipe", "pipe", ...more] });

const handlesOf = (child) => [child, child.stdout, child.stderr, child.channel];

function onStandby(args, { cwd, env }) {
  const [
    child = startNode([...ROOMY_HEAP, inKit("standby.cjs")], { env: { STAND_IN_BUNDLE: env.STAND_IN_BUNDLE } }, "ipc"),
  ] = standingBy;
  standingBy.delete(child);
  for (const handle of handlesOf(child)) handle.ref();
  child.send({ cwd, env, execArgv: PRELOADS, argv: [process.execPath, afkBin(), ...args], ending: ENDING });
  return child;
}

function standBy(child) {
  for (const stream of [child.stdout, child.stderr]) stream.removeAllListeners("data");
  for (const handle of handlesOf(child)) handle?.unref();
  child.removeAllListeners("error").removeAllListeners("close");
  standingBy.add(child.on("close", () => standingBy.delete(child)));
}

/** `afk work` is known to others by its process, and Node reads its own variables only at its start. */
const needsOwnProcess = ([command], { env, bin }) =>
  bin || !env.STAND_IN_BUNDLE || command === "work" || Object.keys(env).some((name) => name.startsWith("NODE_"));

export function inPipes(args, { cwd, env, bin }) {
  const child = needsOwnProcess(args, { env, bin })
    ? startNode(nodeArguments(args, bin), { cwd, env })
    : onStandby(args, { cwd, env });
  const timer = setTimeout(() => child.kill("SIGKILL"), TIME_LIMIT);
  const seen = { stdout: "", stderr: "" };
  const done = new Promise((resolve, reject) => {
    function end(code, signal) {
      const [stdout, stderr] = Object.values(seen).map((text) => text.replace(ENDED, ""));
      resolve({ code, signal, stdout, stderr, text: stdout + stderr });
    }
    child.on("error", reject).on("close", end);
    for (const stream of Object.keys(seen)) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        seen[stream] += text;
        if (!Object.values(seen).every((all) => ENDED.test(all))) return;
        standBy(child);
        end(Number(seen.stdout.match(ENDED)[1]), null);
      });
    }
  });
  return { pid: child.pid, done: done.finally(() => clearTimeout(timer)) };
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
