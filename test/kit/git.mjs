// The git commands of the tests themselves. As in quick-git.cjs, a shell that stays starts them. This one is reached
// through named pipes, on which Node can wait without returning to its event loop.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ENDING = "\0git has ended\n";

let shell;

export const quoted = (word) => `'${String(word).replaceAll("'", "'\\''")}'`;

/** It ends with its input, and so with this process. */
function startShell() {
  const cwd = mkdtempSync(join(tmpdir(), "afk-shell-"));
  execFileSync("mkfifo", ["in", "out"], { cwd });
  spawn("/bin/sh", ["-c", "exec /bin/sh <in >out"], { cwd, env: {}, stdio: "ignore", detached: true }).unref();
  const pipes = { input: openSync(join(cwd, "in"), "w"), output: openSync(join(cwd, "out"), "r") };
  rmSync(cwd, { recursive: true });
  return { ...pipes, chunk: Buffer.alloc(2 ** 16) };
}

function inShell(script) {
  shell ??= startShell();
  const { input, output, chunk } = shell;
  writeFileSync(input, `${script}\nprintf '\\0git has ended\\n'\n`);
  let bytes = "";
  while (!bytes.endsWith(ENDING)) {
    const length = readSync(output, chunk);
    if (length === 0) throw new Error(`The shell has ended in: ${script}`);
    bytes += chunk.toString("latin1", 0, length);
  }
  return Buffer.from(bytes.slice(0, -ENDING.length), "latin1").toString();
}

/** Each command is git's arguments. Returns all that they print, and throws at the first that fails. */
export function gitInTurn(commands, { cwd, env = process.env }) {
  const variables = Object.entries(env).filter(([name, value]) => /^[a-z_]\w*$/i.test(name) && value !== undefined);
  const exported = variables.map(([name, value]) => `${name}=${quoted(value)}`).join(" ");
  const script = commands.map((args) => `git ${args.map(quoted).join(" ")}`).join(" && ");
  const said =
    inShell(`{ errors=$(exec </dev/null 2>&1 >&3 3>&-; export ${exported}; cd ${quoted(cwd)} && ${script}); } 3>&1
printf '\\0%s %s' $? "$errors"`);
  const end = said.lastIndexOf("\0");
  if (!said.startsWith("0 ", end + 1)) throw new Error(`${script} ended with ${said.slice(end + 1)}`);
  return said.slice(0, end);
}

export const committing = (message) => [
  ["add", "--all"],
  ["commit", "--quiet", "--allow-empty", "--message", message],
];
