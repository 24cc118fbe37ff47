// `afk report` over a year of six runs a night, against a GitHub that answers at once.
import assert from "node:assert/strict";
import { MORNING } from "../../test/kit/fixtures.mjs";
import { afkBin } from "../../test/kit/launch.mjs";
import { LOCAL, mixedNight, pastNights, SHOP } from "../../test/kit/morning.mjs";
import { withWorld } from "../../test/kit/world.mjs";

const NIGHTS = 365;
const ROUNDS = 5;

export const report = () =>
  withWorld({ prds: SHOP, files: LOCAL, now: MORNING }, async (w) => {
    w.writeLedger({ ...pastNights(w, NIGHTS - 1), ...mixedNight(w) });
    assert.equal((await w.json("report", "--since", "1y")).totals.runs, 6 * NIGHTS);
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      w.github.requests = [];
      const start = performance.now();
      await w.ok("report", "--since", "1y", "--html", "../report.html", { bin: afkBin() });
      times.push(performance.now() - start);
    }
    const value = Math.round(times.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]);
    const detail = `${6 * NIGHTS} runs, ${w.github.requests.length} requests`;
    return [{ name: "report of a year, with its page", value, unit: " ms", limit: 2000, detail }];
  });
