// How long the evening's commands keep a person waiting.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { entryText, REPO_URL, SLOTS } from "../../test/kit/fixtures.mjs";
import { afk, compare, dayFromNow, node, peak, world } from "./timing.mjs";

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

async function sixSelected() {
  const w = await world({ prds: 6 });
  w.select(w.ids, { night: dayFromNow(2) });
  return w;
}

const offline = (w, command) => afk(w, command, "--offline");

export async function start(rounds) {
  const w = await sixSelected();
  const idle = node(w, "-e", "0");
  return [
    { name: "`--help` / `node -e 0`", limit: 4.5, ...(await compare(rounds, afk(w, "--help"), idle)) },
    { name: "`plan --offline`, 6 PRDs / `node -e 0`", limit: 12, ...(await compare(rounds, offline(w, "plan"), idle)) },
  ];
}

export async function queue(rounds) {
  const tracker = (size) => world({ prds: Array(size).fill({ slices: Array(10).fill({}) }) });
  const [medium, large] = [await tracker(100), await tracker(1000)];
  const against = (baseline) => compare(rounds, offline(large, "queue"), baseline);
  return [
    {
      name: "`queue --offline`, 1,000 PRDs / reading their files",
      limit: 7,
      ...(await against(node(large, "-e", READ_TRACKER))),
    },
    { name: "That queue / one of 100 PRDs", limit: 6, ...(await against(offline(medium, "queue"))) },
    { name: "That queue's memory", limit: 200, ...(await peak(large, ["queue", "--offline"])) },
  ];
}

function addPastNights(w, nights, result) {
  const files = {};
  for (let back = 1; back <= nights; back++) {
    const night = dayFromNow(-back - 7);
    const runs = w.ids.map((id, n) => ({ id, trigger: `trig_${back}x${id}`, slot: night + SLOTS[n].slice(10) }));
    for (const run of runs) {
      files[`${night}/${run.id}.md`] = entryText({
        ...run,
        claim: "done",
        outcome: "success",
        reconciled: night,
        ...result,
      });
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

export async function past(rounds) {
  const fresh = await sixSelected();
  async function after(result) {
    const aged = await sixSelected();
    addPastNights(aged, 1000, result);
    return compare(rounds, offline(aged, "plan"), offline(fresh, "plan"));
  }
  return [
    { name: "`plan --offline`, 1,000 past nights / none", limit: 2, ...(await after({})) },
    {
      name: "The same, where every run left a PR",
      ...(await after({ pr: `${REPO_URL}/pull/1`, "slices-closed": "01" })),
    },
  ];
}

/**
 * The baseline is the slowest source's own time: the most that its delays alone make afk wait, which is a plan with
 * only that source delayed, less a plan with no delay.
 */
export async function online(rounds) {
  const w = await sixSelected();
  const ssh = readFileSync(join(w.root, "bin/ssh"), "utf8");
  const plan = ({ claude = 0, git = 0, github = 0 }) => {
    w.claude.delay = claude;
    w.github.delay = github;
    w.writeOutside({ "bin/ssh": ssh.replace("\n", `\ncase "$*" in *-pack*) sleep ${git / 1000} ;; esac\n`) });
    return afk(w, "plan")();
  };
  const alone = [];
  for (const [source, delay] of Object.entries(DELAY_MS)) alone.push({ source, ms: await plan({ [source]: delay }) });
  const { source } = alone.toSorted((a, b) => b.ms - a.ms)[0];
  const ratio = await compare(
    rounds,
    () => plan(DELAY_MS),
    async () => (await plan({ [source]: DELAY_MS[source] })) - (await plan({})),
  );
  return [{ name: "Online `plan` / its slowest source", limit: 1.3, ...ratio, detail: `${ratio.detail} (${source})` }];
}
