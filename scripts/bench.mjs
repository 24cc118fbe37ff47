// Times whole afk processes, each in turn with its baseline, and exits 1 where a figure misses its target.
// Usage: node scripts/bench.mjs [--rounds N]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { entryText, SLOTS } from "../test/kit/fixtures.mjs";
import { afkBin } from "../test/kit/launch.mjs";
import { World } from "../test/kit/world.mjs";
import { root } from "./schemas.mjs";

const rounds = Number(parseArgs({ options: { rounds: { type: "string", default: "9" } } }).values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) {
  console.error("--rounds takes a whole number from 1");
  process.exit(1);
}

/** What each call to a slow source costs in the online measure. */
const DELAY_MS = { claude: 3000, git: 1000, github: 1000 };

const READ_TRACKER = `const { readdirSync, readFileSync } = require("node:fs");
function read(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) read(folder + "/" + entry.name);
    else readFileSync(folder + "/" + entry.name, "utf8");
  }
}
read(".scratch");`;

const REPORT_MEMORY = `process.on("exit", () => require("node:fs").writeSync(2, "\\n" + process.resourceUsage().maxRSS));`;

const worlds = [];
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

async function world(prds) {
  const w = await World.create({ prds, now: new Date().toISOString() });
  worlds.push(w);
  w.select(w.ids.slice(0, 6), { night: `${new Date().getFullYear() + 2}-01-14` });
  // Offline runs need none of the stand-ins, and the script around git would be timed with them.
  w.plainEnv = { ...w.env, PATH: process.env.PATH };
  return w;
}

/** Runs node in the world's repo. The stand-ins live in this process, so it must not block. */
async function node(w, args, env = w.plainEnv) {
  const start = performance.now();
  const child = spawn(process.execPath, args, { cwd: w.repo, env, stdio: ["ignore", "pipe", "pipe"] });
  child.stdout.resume();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== 0) throw new Error(`node ${args.join(" ")} failed:\n${stderr}`);
  return { ms: performance.now() - start, stderr };
}

const timed =
  (w, ...args) =>
  async () =>
    (await node(w, args)).ms;
const afk = (w, ...args) => timed(w, afkBin(), ...args);

/** The first round only warms the caches. */
async function compare(subject, baseline) {
  const pairs = [];
  for (let round = 0; round <= rounds; round++) pairs.push([await subject(), await baseline()]);
  pairs.shift();
  const [ms, baselineMs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])).toFixed(0));
  return { value: median(pairs.map(([a, b]) => a / b)), detail: `${ms} ms / ${baselineMs} ms` };
}

function addPastNights(w, nights) {
  const files = {};
  for (let back = 1; back <= nights; back++) {
    const night = new Date(Date.now() - (back + 7) * 86_400_000).toISOString().slice(0, 10);
    const runs = w.ids.map((id, n) => ({ id, trigger: `trig_${back}x${id}`, slot: night + SLOTS[n].slice(10) }));
    for (const run of runs) {
      files[`${night}/${run.id}.md`] = entryText({ ...run, claim: "done", outcome: "success", reconciled: night });
    }
    const rows = runs.map(
      ({ id, slot, trigger }) =>
        `${id} · Feature · ${slot} · ${trigger} · https://claude.ai/code/routines/${trigger}\n`,
    );
    files[`${night}/_scheduled.md`] = rows.join("");
  }
  w.writeLedger(files);
  w.git("fetch");
}

async function peakMemory(w) {
  w.writeOutside({ "memory.cjs": REPORT_MEMORY });
  const { stderr } = await node(w, ["--require", join(w.root, "memory.cjs"), afkBin(), "queue", "--offline"]);
  return { value: Number(stderr.split("\n").at(-1)) / 1024, detail: "" };
}

/**
 * The baseline is the slowest source's own time: the most that its delays alone make afk wait, which is a plan with
 * only that source delayed, less a plan with no delay.
 */
async function online(w) {
  const ssh = readFileSync(join(w.root, "bin/ssh"), "utf8");
  const plan = async ({ claude = 0, git = 0, github = 0 }) => {
    w.claude.delay = claude;
    w.github.delay = github;
    w.writeOutside({ "bin/ssh": ssh.replace("\n", `\ncase "$*" in *-pack*) sleep ${git / 1000} ;; esac\n`) });
    return (await node(w, [afkBin(), "plan"], w.environment())).ms;
  };
  const alone = [];
  for (const [source, delay] of Object.entries(DELAY_MS)) alone.push({ source, ms: await plan({ [source]: delay }) });
  const { source } = alone.toSorted((a, b) => b.ms - a.ms)[0];
  const { value, detail } = await compare(
    () => plan(DELAY_MS),
    async () => (await plan({ [source]: DELAY_MS[source] })) - (await plan({})),
  );
  return { value, detail: `${detail} (${source})` };
}

function report(name, target, unit, { value, detail }) {
  const figure = `${value.toFixed(unit === "×" ? 2 : 0)}${unit}`;
  const verdict = `${value <= target ? "within" : "MISSES"} ${target}${unit}`;
  console.log(`${name.padEnd(44)}${figure.padStart(7)}  ${verdict.padEnd(14)} ${detail}`.trimEnd());
  if (!(value <= target)) process.exitCode = 1;
}

if (!process.env.AFK_BIN) execFileSync(process.execPath, [`${root}scripts/build.mjs`], { stdio: "inherit" });
console.log(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} cores, median of ${rounds}\n`,
);

try {
  const tracker = (size) => Array(size).fill({ slices: Array(10).fill({}) });
  const [fresh, aged, medium, large] = [
    await world(6),
    await world(6),
    await world(tracker(100)),
    await world(tracker(1000)),
  ];
  addPastNights(aged, 1000);
  const idle = timed(fresh, "-e", "0");
  const [plan, queue] = ["plan", "queue"].map((command) => (w) => afk(w, command, "--offline"));

  report("--help / node -e 0", 4.5, "×", await compare(afk(fresh, "--help"), idle));
  report("plan --offline, 6 PRDs / node -e 0", 12, "×", await compare(plan(fresh), idle));
  report(
    "queue, 1,000 PRDs / reading their files",
    5,
    "×",
    await compare(queue(large), timed(large, "-e", READ_TRACKER)),
  );
  report("queue, 1,000 PRDs / 100 PRDs", 6, "×", await compare(queue(large), queue(medium)));
  report("plan --offline, 1,000 past nights / none", 2, "×", await compare(plan(aged), plan(fresh)));
  report("queue, 1,000 PRDs, peak memory", 200, " MB", await peakMemory(large));
  report("online plan / its slowest source", 1.3, "×", await online(fresh));
} finally {
  for (const w of worlds) w.close();
}
