// To start a program from Node costs four times what most git commands do. So afk's git commands are started by a shell
// that stays. It is the same git, with the same arguments, folder, variables and input.
const childProcess = require("node:child_process");
const { EventEmitter } = require("node:events");
const { existsSync, rmSync, writeFileSync } = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { gitScript, resultIn } = require("./git-script.cjs");

/** The start of a path in a folder that no test looks at, and that goes when the tests are over. */
const BESIDE_BUNDLE = process.env.STAND_IN_BUNDLE;
const KILLED = { code: null, stdout: "", stderr: "" };

const { spawn, spawnSync } = childProcess;
const idle = [];

/** It ends with its input, and so with this process. Ctrl-C ends only the git that it is running. */
function startShell() {
  const shell = spawn("/bin/sh", { cwd: "/", env: {}, stdio: ["pipe", "pipe", "ignore"] });
  shell.stdin.write("trap : INT TERM HUP\n");
  return shell;
}

async function inShell(shell, args, options, input) {
  const handles = [shell, shell.stdin, shell.stdout];
  const file = input.length > 0 ? `${BESIDE_BUNDLE}.${shell.pid}.input` : undefined;
  const errors = `${BESIDE_BUNDLE}.${shell.pid}.errors`;
  if (file) writeFileSync(file, input);
  for (const handle of handles) handle.ref();
  shell.stdin.write(gitScript([args], options, errors, file));
  const result = await new Promise((resolve) => {
    const chunks = [];
    shell.on("exit", () => resolve(KILLED));
    shell.stdout.on("data", (chunk) => {
      chunks.push(chunk);
      const whole = resultIn(chunks, errors);
      if (whole) resolve(whole);
    });
  });
  shell.removeAllListeners("exit").stdout.removeAllListeners("data");
  for (const handle of handles) handle.unref();
  if (file) rmSync(file);
  if (!shell.killed) idle.push(shell);
  return result;
}

/** As much of a ChildProcess as afk uses. git starts once its input is whole, and its output comes when it has ended. */
function startGit(args, options) {
  let shell = idle.pop();
  if (!shell || shell.signalCode) shell = startShell();
  const [child, stdin, stdout, stderr] = [0, 1, 2, 3].map(() => new EventEmitter());
  stdin.end = async (input = "") => {
    const result = await inShell(shell, args, options, input);
    for (const [name, stream] of Object.entries({ stdout, stderr })) {
      if (result[name].length > 0) stream.emit("data", result[name]);
      stream.emit("end");
    }
    for (const event of ["exit", "close"]) child.emit(event, result.code, null);
  };
  for (const stream of [stdout, stderr]) stream.destroy = () => {};
  function kill(signal) {
    spawnSync("/usr/bin/pkill", [signal.replace("SIG", "-"), "-P", shell.pid]);
    shell.kill("SIGKILL");
  }
  return Object.assign(child, { stdin, stdout, stderr, kill });
}

function goesToShell(program, args, { cwd, env } = {}) {
  // The hooks with which tests kill afk during a commit find it as git's parent.
  if (program !== "git" || args.includes("commit") || !env?.PATH) return false;
  // Node has its own way to tell that the folder or the program is missing.
  return existsSync(cwd) && env.PATH.split(":").some((folder) => existsSync(`${folder}/git`));
}

exports.isOn = true;
childProcess.spawn = (...call) => (exports.isOn && goesToShell(...call) ? startGit(...call.slice(1)) : spawn(...call));
syncBuiltinESMExports();
