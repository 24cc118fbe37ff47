// To start a program from Node costs four times what most git commands do. So git's brief, local commands are started
// by a shell that stays. It is the same git, with the same arguments, folder, variables and input.
const childProcess = require("node:child_process");
const { EventEmitter } = require("node:events");
const { existsSync, rmSync, writeFileSync } = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { Readable, Writable } = require("node:stream");

/** None of these reaches a remote or runs a hook of a commit, so no test signals them or watches them work. */
const BRIEF = new Set(
  `branch cat-file check-attr check-ignore checkout commit-tree config diff diff-tree for-each-ref hash-object log ls-files
  ls-tree merge-base merge-tree read-tree remote reset rev-list rev-parse show status symbolic-ref update-index update-ref
  var write-tree`.split(/\s+/),
);
/** A signing key may wait at its prompt, until afk gives up on it. */
const SIGNS = "-S";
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

async function inShell(args, { cwd, env }, input) {
  const shell = idle.pop() ?? startShell();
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
  idle.push(shell);
  return outputs;
}

/** As much of a ChildProcess as afk uses. git starts once its input is whole. */
function startGit(args, options) {
  const child = Object.assign(new EventEmitter(), { kill: () => false });
  const streams = [0, 1].map(() => new Readable({ read() {} }));
  const input = [];
  [child.stdout, child.stderr] = streams;
  child.stdin = new Writable({ write: (chunk, _encoding, written) => written(void input.push(chunk)) });
  child.stdin.on("finish", async () => {
    const outputs = await inShell(args, options, Buffer.concat(input));
    for (const [at, stream] of streams.entries()) for (const chunk of [outputs[at].bytes, null]) stream.push(chunk);
    setImmediate(() => {
      for (const event of ["exit", "close"]) child.emit(event, outputs[0].code, null);
    });
  });
  return child;
}

function isBrief(program, args, { cwd, env } = {}) {
  if (program !== "git" || !env?.PATH) return false;
  // Node has its own way to tell that the folder or the program is missing.
  if (!existsSync(cwd) || !env.PATH.split(":").some((folder) => existsSync(`${folder}/git`))) return false;
  const command = args.find((arg, at) => !arg.startsWith("-") && args[at - 1] !== "-c");
  return BRIEF.has(command) && !args.includes(SIGNS) && Object.keys(env).every((name) => /^[a-z_]\w*$/i.test(name));
}

childProcess.spawn = (...call) => (isBrief(...call) ? startGit(...call.slice(1)) : spawn(...call));
syncBuiltinESMExports();
