// How long the morning's commands keep a person waiting.
import assert from "node:assert/strict";
import { MORNING, SLOTS } from "../../test/kit/fixtures.mjs";
import { afkBin } from "../../test/kit/launch.mjs";
import { deliver, LOCAL, mixedNight, nightFiles, pastNights, SHOP, success } from "../../test/kit/morning.mjs";
import { withWorld } from "../../test/kit/world.mjs";
import { median } from "./timing.mjs";

const NIGHTS = 365;
const OPEN_PULLS = 60;
const GITHUB_MS = 100;
const ROUNDS = 5;

/** These worlds have a clock of their own, so afk starts through the kit. The requests are those of one round. */
async function medianTime(w, ...args) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    w.github.requests = [];
    const start = performance.now();
    await w.ok(...args, { bin: afkBin() });
    times.push(performance.now() - start);
  }
  return { value: median(times), unit: " ms", detail: `${w.github.requests.length} requests` };
}

/** As a run leaves it, with the trailers that name its slice. */
function delivered(w, id, number) {
  const message = `Build ${id}\n\nAfk-Prd: ${id}\nAfk-Slice: 01`;
  // The stand-in would otherwise work out each merge, and take far longer to answer than it is meant to.
  return deliver(w, id, number, { message, mergeable: true });
}

export const status = () =>
  withWorld({ prds: OPEN_PULLS, files: LOCAL, now: MORNING }, async (w) => {
    const runs = w.ids.map((id, index) => ({ id, minutes: 30, ...success(), ...delivered(w, id, 500 + index) }));
    const nights = Array.from({ length: OPEN_PULLS / SLOTS.length }, (_, daysAgo) =>
      nightFiles(runs.splice(-SLOTS.length), daysAgo),
    );
    w.writeLedger(Object.assign({}, ...nights));
    // With the base ahead of every branch, whether a PR merges takes a real merge.
    w.publish({ "NEWS.md": "The shop has moved on.\n" });
    const shown = (await w.json("status")).runs.filter(({ pr }) => pr?.state === "open");
    assert.equal(shown.length, OPEN_PULLS);
    w.github.delay = GITHUB_MS;
    const name = "`status`, 60 open PRs, GitHub answering in 100 ms";
    return [{ name, limit: 2000, ...(await medianTime(w, "status")) }];
  });

export const report = () =>
  withWorld({ prds: SHOP, files: LOCAL, now: MORNING }, async (w) => {
    w.writeLedger({ ...pastNights(w, NIGHTS - 1), ...mixedNight(w) });
    assert.equal((await w.json("report", "--since", "1y")).totals.runs, 6 * NIGHTS);
    const time = await medianTime(w, "report", "--since", "1y", "--html", "../report.html");
    return [{ name: "`report` of a year, with its page", limit: 2000, ...time }];
  });
