// What is said to a shell that stays, to have it run git, and how its answer is read.
const ENDING = "\0git has ended\n";

const quoted = (word) => `'${String(word).replaceAll("'", "'\\''")}'`;

/**
 * Each command is git's arguments, and the first that fails is the last. As Node does, the shell also waits for what
 * git has started and still holds its stderr. `input` is a file.
 */
function gitScript(commands, { cwd, env }, input = "/dev/null") {
  const variables = Object.entries(env).filter(([name, value]) => /^[a-z_]\w*$/i.test(name) && value !== undefined);
  const exported = variables.map(([name, value]) => `${name}=${quoted(value)}`).join(" ");
  const lines = commands.map(
    (args, at) => `${at === commands.length - 1 ? "exec " : ""}git ${args.map(quoted).join(" ")}`,
  );
  const script = `exec 2>&1 >&3 3>&- <${quoted(input)}; export ${exported}; cd ${quoted(cwd)} && ${lines.join(" && ")}`;
  return `{ errors=$(${script}); } 3>&1; printf '\\0%s %s\\0git has ended\\n' $? "$errors"\n`;
}

/** `{ code, stdout, stderr }`, once these chunks are all that the shell prints for a script. */
function resultIn(chunks) {
  if (Buffer.concat(chunks.slice(-2)).subarray(-ENDING.length).toString() !== ENDING) return undefined;
  const bytes = Buffer.concat(chunks).subarray(0, -ENDING.length);
  const end = bytes.lastIndexOf(0);
  const space = bytes.indexOf(" ", end);
  const code = Number(bytes.subarray(end + 1, space));
  return { code, stdout: bytes.subarray(0, end), stderr: bytes.subarray(space + 1) };
}

module.exports = { gitScript, quoted, resultIn };
