// Measures whole afk processes, prints the table of docs/performance.md, and exits 1 where a figure misses its limit.
import { execFileSync } from "node:child_process";
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { online, past, queue, start } from "./bench/evening.mjs";
import { report, status } from "./bench/morning.mjs";
import { diff, flood, run, slice, wait } from "./bench/night.mjs";
import { halt, ranges, requests } from "./bench/scale.mjs";
import { relay } from "./bench/sealed.mjs";
import { closeWorlds, figure } from "./bench/timing.mjs";
import { root } from "./schemas.mjs";

const MEASURES = {
  start,
  queue,
  past,
  online,
  run,
  slice,
  diff,
  wait,
  flood,
  requests,
  halt,
  ranges,
  status,
  report,
  relay,
};

const USAGE = `Usage: npm run bench -- [NAME…] [--rounds N]

  NAME      ${Object.keys(MEASURES).join(" ")}
  --rounds  how often each pair is timed, from 1 (default 9)`;

function readOptions() {
  try {
    const options = { rounds: { type: "string", default: "9" } };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (/^[1-9]\d*$/.test(values.rounds) && positionals.every((name) => Object.hasOwn(MEASURES, name)))
      return { names: positionals.length > 0 ? positionals : Object.keys(MEASURES), rounds: Number(values.rounds) };
  } catch {
    // An unknown option gets the usage too.
  }
  console.error(USAGE);
  process.exit(1);
}

const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function printFigure(measure, { name, value, unit = "", limit, detail = "" }) {
  const isMissed = limit !== undefined && !(value <= limit);
  const result = `${figure(value, unit === "×" || unit === "%" ? 2 : 0)}${unit}${isMissed ? " MISSES" : ""}`;
  printRow(measure, name, result, limit === undefined ? "" : `${limit.toLocaleString("en-US")}${unit}`, detail);
  if (isMissed) process.exitCode = 1;
}

const { names, rounds } = readOptions();
process.on("exit", closeWorlds);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
if (!process.env.AFK_BIN) execFileSync(process.execPath, [`${root}scripts/build.mjs`], { stdio: "inherit" });

const machine = `${process.platform} ${process.arch}, ${cpus().length} cores, load ${figure(loadavg()[0], 1)}`;
console.log(`Node ${process.version}, ${machine}, median of ${rounds}\n`);
printRow("Name", "Measure", "Result", "At most", "Detail");
console.log("|---|---|--:|--:|---|");
for (const name of names) {
  try {
    for (const row of await MEASURES[name](rounds)) printFigure(name, row);
  } catch (error) {
    console.error(`${name}: ${error.message}`);
    process.exitCode = 1;
  } finally {
    closeWorlds();
  }
}
