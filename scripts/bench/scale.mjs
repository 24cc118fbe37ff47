// Cost must follow the work that was asked for, and not the size of a tracker, a report or a file.
import { prdFiles, STORIES } from "../../test/kit/fixtures.mjs";
import { LocalWorld } from "../../test/kit/local.mjs";
import { World } from "../../test/kit/world.mjs";
import { afk, compare, dayFromNow, figure, peak, world } from "./timing.mjs";

const PRDS = 1000;
const REPORT_LINE = "FAIL the total of a cart with a gift card is off\n";

async function amongManyIssues(Kind) {
  const w = await world({ tracker: "github" }, Kind);
  for (let number = 1; number <= PRDS; number++) {
    w.github.issue(number, `Feature ${number}`, { labels: ["tracking"], body: STORIES });
    const slice = { parent: number, labels: ["ready-for-agent"], comments: ["verify-after: ci"] };
    w.github.issue(PRDS + number, "[AFK] Build it", slice);
  }
  return w;
}

/** `counted` leaves out those answered "not modified", which cost none of the rate limit. */
async function requestsOf(w, ...args) {
  Object.assign(w.github, { requests: [], notModified: 0 });
  await afk(w, ...args)();
  return { made: w.github.requests.length, counted: w.github.requests.length - w.github.notModified };
}

export async function requests() {
  const worlds = [await amongManyIssues(World), await amongManyIssues(LocalWorld)];
  for (const w of worlds) await w.book([1, 2, 3, 4, 5, 6], { night: dayFromNow(2) });
  const rows = [];
  for (const args of [["plan"], ["status"], ["destroy", "--auto-approve"]]) {
    const [cloud, local] = await Promise.all(worlds.map(async (w) => (await requestsOf(w, ...args)).made));
    const name = `\`${args[0]}\`, six bookings among 2,000 issues: GitHub requests`;
    rows.push({ name, limit: 60, value: Math.max(cloud, local), detail: `routines ${cloud}, local ${local}` });
  }
  const [first, second] = [await requestsOf(worlds[0], "queue"), await requestsOf(worlds[0], "queue")];
  const detail = `of ${figure(second.made)}; the first time ${figure(first.counted)}`;
  return [...rows, { name: "A second `queue` there: requests that count", limit: 20, value: second.counted, detail }];
}

export async function halt() {
  const w = await world({ prds: 1, now: `${dayFromNow(-1)}T06:00:00Z`, timezone: "UTC" });
  await w.book(w.ids, { night: dayFromNow(-1) });
  w.now = `${dayFromNow(-1)}T21:00:00Z`;
  w.worker.halt(w.ids[0], { rca: REPORT_LINE.repeat(50_000_000 / REPORT_LINE.length) });
  const rows = [];
  for (const args of [["status"], ["reconcile", "--auto-approve"]]) {
    const memory = await peak(w, args, ["--max-old-space-size=200"]);
    rows.push({ name: `\`${args[0]}\`, a halt report of 50 MB`, limit: 200, ...memory });
  }
  return rows;
}

export async function ranges(rounds) {
  const [, slice] = Object.keys(prdFiles({ number: 1 }));
  const text = `# [AFK] Build it\n\nStatus: ready-for-agent\nBlocked by: ${"01-999, ".repeat(20_000)}\n`;
  const [plain, ranged] = [await world({ prds: 1 }), await world({ prds: 1, files: { [slice]: text } })];
  const { ms, detail } = await compare(rounds, afk(ranged, "queue", "--offline"), afk(plain, "queue", "--offline"));
  return [{ name: "`queue --offline`, 160 KB of blocker ranges / none", limit: 1000, value: ms, unit: " ms", detail }];
}
