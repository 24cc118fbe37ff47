// The git commands of the tests themselves. As in quick-git.cjs, a shell that stays starts them. This one is reached
// through named pipes, on which Node can wait without returning to its event loop.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import script from "./git-script.cjs";

export const { quoted } = script;

let shell;

/** It ends with its input, and so with this process. */
function startShell() {
  const cwd = mkdtempSync(join(tmpdir(), "afk-shell-"));
  execFileSync("mkfifo", ["in", "out"], { cwd });
  spawn("/bin/sh", ["-c", "exec /bin/sh <in >out"], { cwd, env: {}, stdio: "ignore", detached: true }).unref();
  const pipes = { input: openSync(join(cwd, "in"), "w"), output: openSync(join(cwd, "out"), "r") };
  rmSync(cwd, { recursive: true });
  return pipes;
}

/** Each command is git's arguments. Returns all that they print, and throws at the first that fails. */
export function gitInTurn(commands, { cwd, env = process.env }) {
  shell ??= startShell();
  const errors = join(process.env.STAND_IN_MEMORY ?? tmpdir(), `afk-git-${process.pid}.errors`);
  writeFileSync(shell.input, script.gitScript(commands, { cwd, env }, errors));
  for (const chunks = []; ; ) {
    const chunk = Buffer.allocUnsafe(2 ** 14);
    const length = readSync(shell.output, chunk);
    if (length === 0) throw new Error("The shell that starts git has ended");
    chunks.push(chunk.subarray(0, length));
    const result = script.resultIn(chunks, errors);
    if (result?.code) throw new Error(`git ended with ${result.code} in ${JSON.stringify(commands)}: ${result.stderr}`);
    if (result) return result.stdout.toString();
  }
}

export const committing = (message) => [
  ["add", "--all"],
  ["commit", "--quiet", "--allow-empty", "--message", message],
];
