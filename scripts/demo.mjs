// A night and its morning, run by the built afk in a throwaway repo.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import colours from "picocolors";
import { MORNING, SLOTS } from "../test/kit/fixtures.mjs";
import { afkBin } from "../test/kit/launch.mjs";
import { quoted, World, writeFiles } from "../test/kit/world.mjs";
import { BACKLOG } from "./demo/backlog.mjs";
import { attached, save, writeShell } from "./demo/saved-world.mjs";
import { root } from "./schemas.mjs";

const USAGE = `Usage: npm run demo -- [--github | --record]
  --github  keep the PRDs in GitHub issues, not in .scratch/
  --record  refresh the example in plans/`;

function refuse(message) {
  console.error(message);
  process.exit(1);
}

function readOptions() {
  try {
    const { values } = parseArgs({ options: { github: { type: "boolean" }, record: { type: "boolean" } } });
    return values.github && values.record ? refuse(USAGE) : values;
  } catch {
    return refuse(USAGE);
  }
}

const heading = (text) => console.log(`\n${colours.bold(colours.cyan(`== ${text}`))}`);
const echo = (command) => console.log(`\n${colours.bold(`$ ${command}`)}`);

async function afk(w, ...args) {
  echo(`afk ${args.join(" ")}`);
  if ((await attached(w, args)) !== 0) refuse(`\nafk ${args[0]} failed, so the demo stops. Its repo is ${w.repo}`);
}

async function evening(w) {
  heading("Thursday, 18:00. Eight PRDs are ready, and the night holds six.");
  await afk(w, "queue");
  await afk(w, "init", "--all");
  echo("cat tonight.afk.yaml");
  console.log(w.read("tonight.afk.yaml").trimEnd());
  await afk(w, "plan");
  await afk(w, "apply", "--auto-approve");
  echo("git add tonight.afk.yaml plans && git commit && git push");
  w.publish({}, "Book the night");
}

function night(w) {
  heading("The night. A script plays the six workers.");
  const reports = [
    (id) => w.worker.succeed(id),
    (id) => w.worker.succeed(id, { checks: ["failure"] }),
    (id) => w.worker.halt(id, { rca: "The PRD does not say whose country sets the rate." }),
    (id) => w.worker.succeed(id),
    (id) => w.worker.succeed(id),
    (id) => w.worker.refuse(id),
  ];
  reports.forEach((report, index) => {
    w.now = SLOTS[index];
    w.advance(1);
    report(w.ids[index]);
  });
  console.log("\nFour open a pull request, one halts, and one meets the usage limit.");
}

async function morning(w) {
  w.now = MORNING;
  heading("Friday, 09:00. What came of it?");
  await afk(w, "status");
  await afk(w, "reconcile", "--auto-approve");
  if (w.tracker === "markdown") {
    echo("git push");
    w.git("push");
  }
}

function recordExample(w) {
  const [record] = readdirSync(join(w.repo, "plans"));
  writeFiles(join(root, "plans"), {
    "example.afk.yaml": w
      .read("tonight.afk.yaml")
      .replace(/\$schema=.*/, () => "$schema=../schemas/selection.schema.json"),
    "example.afk.json": w.read(`plans/${record}`),
  });
  console.log("\nThe example in plans/ is refreshed.");
}

function handOver(w) {
  w.advance(9);
  save(w);
  heading("Your turn. It is now Friday, 18:00.");
  console.log(`
Nothing was booked on a real account: the routines service is a stand-in.
This opens a shell in the demo's repo, with the same stand-ins:

  ${quoted(writeShell(w))}

Try afk init, edit tonight.afk.yaml, then afk plan, afk apply and afk destroy.
Leave with exit. To remove the demo:

  rm -rf ${quoted(w.root)}`);
}

const { github, record } = readOptions();
if (!existsSync(afkBin())) refuse("afk is not built yet. Run: npm run build");
console.log(`This is the real afk with real git, in a throwaway repo with a local origin.
claude, the routines service, GitHub and the clock are stand-ins, so it needs
no account and nothing leaves this machine.`);

const w = await World.create({ tracker: github ? "github" : "markdown", prds: BACKLOG, prefix: "afk-demo-" });
await evening(w);
if (record) {
  recordExample(w);
  w.close();
} else {
  night(w);
  await morning(w);
  handOver(w);
  w.stop();
}
