// How the demo speaks, and how it runs afk in front of its user.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import colours from "picocolors";
import wrapAnsi from "wrap-ansi";
import { nodeArguments } from "../../test/kit/launch.mjs";

const WIDTH = Math.min(process.stdout.columns || 80, 80);
const BEAT_MS = 1200;

/** A moment to read, where somebody is watching. */
const beat = () => sleep(process.stdout.isTTY ? BEAT_MS : 0);

export function quote(text, margin) {
  const lines = wrapAnsi(text.trim(), WIDTH - 2, { hard: true }).split("\n");
  for (const line of lines) console.log(`${margin} ${line}`.trimEnd());
}

/** The demo's own words, marked so that they are not taken for afk's. */
export function narrate(text) {
  console.log();
  quote(colours.cyan(text.replace(/\s+/g, " ")), colours.cyan("#"));
}

export async function heading(text) {
  await beat();
  console.log(`\n\n${colours.bold(colours.cyan(`━━ ${text} `.padEnd(WIDTH, "━")))}`);
}

export async function echo(command) {
  await beat();
  console.log(`\n${colours.bold(`$ ${command}`)}`);
}

export async function cat(w, path) {
  await echo(`cat ${path}`);
  console.log(w.read(path).trimEnd());
}

/** Runs a program in the world's repo at the user's own terminal, and resolves to its exit code. */
export async function attached(w, program, args, more) {
  const { TERM, NO_COLOR, FORCE_COLOR, LANG } = process.env;
  const env = w.environment({ TERM, NO_COLOR, FORCE_COLOR, LANG, ...more });
  const child = spawn(program, args, { cwd: w.repo, env, stdio: "inherit" });
  const end = () => child.kill("SIGKILL");
  process.prependListener("exit", end);
  const [code] = await once(child, "close");
  process.off("exit", end);
  return code ?? 1;
}

export async function afk(w, ...args) {
  await echo(["afk", ...args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg))].join(" "));
  if ((await attached(w, process.execPath, nodeArguments(args))) !== 0) throw new Error(`afk ${args[0]} failed.`);
}
