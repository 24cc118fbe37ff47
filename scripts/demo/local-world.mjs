// The shop that the local demo works on, and the passing of its nights.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import colours from "picocolors";
import { LocalWorld } from "../../test/kit/local.mjs";
import { E2E, SCRIPT } from "./script.mjs";
import { besideDemo, nodeScript } from "./shell.mjs";

/** How far the clock jumps after each step of a run, which takes a real agent minutes. */
const STEP_HOURS = 3 / 60;

/** The lines that are no run's: when each starts, which the plan has just shown, and the check at the night's end. */
const NO_RUNS = /^(?:.*: It starts |\d\d:\d\d #).*\n/gm;

/** A log file has no colours. */
const painted = (mark) =>
  ({ "✓": colours.green, "✗": colours.red, "?": colours.yellow })[mark]?.(mark) ?? colours.dim(mark);

const settings = (tracker) => `version: 1
runner: local
agent: [scripted-agent]      # yours would be claude or codex
inspector: [scripted-agent]  # holds the diff against the PRD
check: node test.js          # afk runs this itself, after every slice
tracker: ${tracker}
claims: ledger               # afk commits nothing to your branch
window: { start: "23:00", end: "07:00" }
`;

function shopFiles() {
  const shop = besideDemo("shop");
  const files = readdirSync(shop, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(shop, path), readFileSync(path, "utf8")]));
}

/** A PRD of the script, as the tracker gets it. */
export const written = ({ story, criterion, ...prd }) => ({
  ...prd,
  body: `## User Stories\n\n1. ${story}\n   - AC1: ${criterion}\n`,
});

/** The checks of a commit. Those of a new checkout.js are still running when afk first asks. */
function ciOf(w) {
  const asked = new Set();
  return (commit) => {
    const hasFile = w.originGit("ls-tree", commit, E2E.file) !== "";
    const code = hasFile ? w.originGit("show", `${commit}:${E2E.file}`) : E2E.wants;
    const isRunning = hasFile && !asked.has(code) && asked.add(code);
    const conclusion = code.includes(E2E.wants) ? "success" : "failure";
    return [{ name: "e2e", conclusion: isRunning ? null : conclusion, summary: E2E.summary }];
  };
}

export async function create(options) {
  const files = { ...shopFiles(), "afk.yaml": settings(options.tracker), "agent/main.sh": null, "test.sh": null };
  const w = await LocalWorld.create({ ...options, files, prds: SCRIPT.map(written) });
  w.writeOutside({ "bin/scripted-agent": nodeScript(besideDemo("agent.mjs")) });
  w.github.ci = ciOf(w);
  return w;
}

/** Switches the sandbox off where afk can make none, and then resolves to afk's reason. */
export async function settleSandbox(w) {
  const { checks } = JSON.parse((await w.run("doctor", "--json")).stdout);
  const [problem] = checks.find(({ name }) => /sandbox/.test(name)).problems;
  if (problem) w.publish({ "afk.yaml": `${w.read("afk.yaml")}sandbox: off\n` }, "Do without a sandbox");
  return problem?.summary;
}

/** Moves the clock to a booking's slot, and prints what the background `afk work` logs until the run is over. */
export async function passSlot(w, { id, request }) {
  const stateOf = () => JSON.parse(readFileSync(w.statePath("bookings", `${id}.json`), "utf8")).state;
  let shown = w.workLog().length;
  w.now = request.slot;
  await w.until(`the run of ${request.prd} starts`, () => stateOf() !== "armed");
  for (let isOver = false; !isOver; ) {
    await w.until(`the run of ${request.prd} goes on`, () => w.workLog().length > shown);
    const added = w.workLog().slice(shown);
    shown += added.length;
    const news = added.replace(NO_RUNS, "");
    process.stdout.write(news.replace(/^\d\d:\d\d|^[✓✗?]/gm, painted));
    isOver = /^[✓✗?]/m.test(news);
    if (news && !isOver) w.advance(STEP_HOURS);
  }
}
