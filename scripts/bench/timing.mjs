// How a whole process is measured. A measure resolves to rows: { name, value, unit, limit, detail }.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afkBin } from "../../test/kit/launch.mjs";
import { World } from "../../test/kit/world.mjs";

const REPORT_MEMORY = `process.on("exit", () => require("node:fs").writeSync(2, "\\n" + process.resourceUsage().maxRSS));`;

const worlds = [];

/** A world on the real clock, which lasts until `closeWorlds`. */
export async function world(options, Kind = World) {
  const w = await Kind.create({ now: new Date().toISOString(), ...options });
  worlds.push(w);
  // afk's git passes on none of the world's settings, so origin would tidy up after its pushes alone.
  w.originGit("config", "receive.autogc", "false");
  w.env.PATH += `:${process.env.PATH}`;
  return w;
}

export function closeWorlds() {
  for (const w of worlds.splice(0)) w.close();
}

export const dayFromNow = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

export const figure = (value, digits = 0) =>
  value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Runs a program in the world's repo. The stand-ins live in this process, so it must not block. */
export async function timed(w, program, args) {
  const start = performance.now();
  const child = spawn(program, args, { cwd: w.repo, env: w.environment(), stdio: ["ignore", "pipe", "pipe"] });
  child.stdout.resume();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== 0) throw new Error(`${[program, ...args].join(" ")} failed:\n${stderr}`);
  return { ms: performance.now() - start, stderr };
}

/** Each gives a function that runs it once, and resolves to its milliseconds. */
export const node =
  (w, ...args) =>
  async () =>
    (await timed(w, process.execPath, args)).ms;
export const afk = (w, ...args) => node(w, afkBin(), ...args);

/** The milliseconds of CPU time that a command takes, with every process that it waits for. */
export async function cpuTime(w, command) {
  const { stderr } = await timed(w, "bash", ["-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash", ...command]);
  const [user, system] = stderr.trimEnd().split("\n").at(-1).split(" ").map(Number);
  return (user + system) * 1000;
}

/** The median times of both, run in turn, and the median of their ratios. A first round only warms the caches. */
export async function compare(rounds, subject, baseline) {
  const pairs = [];
  for (let round = 0; round <= rounds; round++) pairs.push([await subject(), await baseline()]);
  pairs.shift();
  const [ms, baselineMs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const detail = `${figure(ms)} / ${figure(baselineMs)} ms`;
  return { value: median(pairs.map(([a, b]) => a / b)), unit: "×", detail, ms };
}

/** Runs afk with a script loaded ahead of it, and gives the JSON that the script printed last on stderr. */
export async function probed(w, script, args, nodeOptions = []) {
  w.writeOutside({ "probe.cjs": script });
  const command = [process.execPath, ...nodeOptions, "--require", join(w.root, "probe.cjs"), afkBin(), ...args];
  // A process's peak memory starts from its parent's, so a small shell stands in between.
  const { ms, stderr } = await timed(w, "sh", ["-c", '"$@"; exit', "sh", ...command]);
  return { ms, found: JSON.parse(stderr.split("\n").at(-1)) };
}

/** The peak resident memory of afk's own process. */
export async function peak(w, args, nodeOptions) {
  const { ms, found } = await probed(w, REPORT_MEMORY, args, nodeOptions);
  return { value: found / 1024, unit: " MB", detail: `in ${figure(ms / 1000, 1)} s` };
}
