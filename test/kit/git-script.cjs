// What is said to a shell that stays, to have it run git, and how its answer is read.
const { readFileSync, unlinkSync } = require("node:fs");

const ENDING = "\0git has ended\n";

const quoted = (word) => `'${String(word).replaceAll("'", "'\\''")}'`;

/**
 * Each command is git's arguments, and the first that fails is the last. `input` and `errors` are files. A program that
 * outlives git may still write to its stderr, which a pipe would pass off as the next command's.
 */
function gitScript(commands, { cwd, env }, errors, input = "/dev/null") {
  const variables = Object.entries(env).filter(([name, value]) => /^[a-z_]\w*$/i.test(name) && value !== undefined);
  const git = `${variables.map(([name, value]) => `${name}=${quoted(value)}`).join(" ")} git`;
  const lines = [`cd ${quoted(cwd)}`, ...commands.map((args) => `${git} ${args.map(quoted).join(" ")}`)];
  return `{ ${lines.join(" && ")}; } 2>${quoted(errors)} <${quoted(input)}; printf '\\0%s\\0git has ended\\n' $?; cd /\n`;
}

/** `{ code, stdout, stderr }`, once these chunks are all that the shell prints for a script. */
function resultIn(chunks, errors) {
  if (Buffer.concat(chunks.slice(-2)).subarray(-ENDING.length).toString() !== ENDING) return undefined;
  const bytes = Buffer.concat(chunks).subarray(0, -ENDING.length);
  const end = bytes.lastIndexOf(0);
  const stderr = readFileSync(errors);
  unlinkSync(errors);
  return { code: Number(bytes.subarray(end + 1)), stdout: bytes.subarray(0, end), stderr };
}

module.exports = { gitScript, quoted, resultIn };
