// To start a program from Node costs four times what most git commands do. So afk's git commands are started by a shell
// that stays. It is the same git, with the same arguments, folder, variables and input.
const childProcess = require("node:child_process");
const { EventEmitter } = require("node:events");
const { existsSync, rmSync, writeFileSync } = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

/** The start of a path in a folder that no test looks at, and that goes when the tests are over. */
const BESIDE_BUNDLE = process.env.STAND_IN_BUNDLE;
const ENDING = /\0git has ended with (\d+)\n$/;

const { spawn } = childProcess;
const idle = [];

const quoted = (word) => `'${String(word).replaceAll("'", "'\\''")}'`;

/** Resolves to { bytes, code } once the stream has brought the ending. */
const untilEnding = (stream) =>
  new Promise((resolve) => {
    const chunks = [];
    stream.on("data", function take(chunk) {
      chunks.push(chunk);
      const [ending, code] = Buffer.concat(chunks.slice(-2)).subarray(-30).toString("latin1").match(ENDING) ?? [];
      if (!ending) return;
      stream.off("data", take);
      resolve({ bytes: Buffer.concat(chunks).subarray(0, -ending.length), code: Number(code) });
    });
  });

/** It ends with its input, and so with this process. Ctrl-C ends only the git that it is running. */
function startShell() {
  const shell = spawn("/bin/sh", { cwd: "/", env: {} });
  shell.stdin.write("trap : INT TERM HUP\n");
  return shell;
}

async function inShell(shell, args, { cwd, env }, input) {
  const handles = [shell, ...shell.stdio];
  const file = input.length > 0 ? `${BESIDE_BUNDLE}.${shell.pid}.input` : "/dev/null";
  if (input.length > 0) writeFileSync(file, input);
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${quoted(value)}`,
  );
  for (const handle of handles) handle.ref();
  shell.stdin.write(`cd ${quoted(cwd)} && ${variables.join(" ")} git ${args.map(quoted).join(" ")} <${quoted(file)}
code=$?; cd /; for stream in 1 2; do printf '\\0git has ended with %s\\n' $code >&$stream; done\n`);
  const outputs = await Promise.all([shell.stdout, shell.stderr].map(untilEnding));
  for (const handle of handles) handle.unref();
  if (input.length > 0) rmSync(file);
  return outputs;
}

/** As much of a ChildProcess as afk uses. git starts once its input is whole, and its output comes when it has ended. */
function startGit(args, options) {
  const shell = idle.pop() ?? startShell();
  const [child, stdin, stdout, stderr] = [0, 1, 2, 3].map(() => new EventEmitter());
  stdin.end = async (input = "") => {
    const outputs = await inShell(shell, args, options, input);
    // What a killed git had started may still print to that shell's pipes.
    if (child.killed) shell.stdin.end();
    else idle.push(shell);
    for (const [at, stream] of [stdout, stderr].entries()) {
      if (outputs[at].bytes.length > 0) stream.emit("data", outputs[at].bytes);
      stream.emit("end");
    }
    for (const event of ["exit", "close"]) child.emit(event, outputs[0].code, null);
  };
  for (const stream of [stdout, stderr]) stream.destroy = () => {};
  child.kill = (signal) => {
    child.killed = true;
    childProcess.spawnSync("/usr/bin/pkill", [`-${signal.replace("SIG", "")}`, "-P", shell.pid]);
  };
  return Object.assign(child, { stdin, stdout, stderr });
}

function goesToShell(program, args, { cwd, env } = {}) {
  // The hooks with which tests kill afk during a commit find it as git's parent.
  if (program !== "git" || args.includes("commit") || !env?.PATH) return false;
  // Node has its own way to tell that the folder or the program is missing.
  if (!existsSync(cwd) || !env.PATH.split(":").some((folder) => existsSync(`${folder}/git`))) return false;
  return Object.keys(env).every((name) => /^[a-z_]\w*$/i.test(name));
}

childProcess.spawn = (...call) => (goesToShell(...call) ? startGit(...call.slice(1)) : spawn(...call));
syncBuiltinESMExports();
