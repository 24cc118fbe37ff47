// What booking six PRDs costs in turns of the model, with the real claude and a scripted model. `sealed.mjs` starts
// it, and reads the row that it prints.
import assert from "node:assert/strict";
import { claudeHasEnded, realClaude } from "../../test/kit/claude-real.mjs";
import { withWorld } from "../../test/kit/world.mjs";

const PRDS = 6;
const MOST_TURNS = 3;

const measure = (stubs) =>
  withWorld({ prds: PRDS }, async (w) => {
    let turns = 0;
    const { model, env } = await realClaude(w.root, (asked) => {
      turns++;
      return stubs ?? asked;
    });
    try {
      w.select(w.ids);
      await w.ok("apply", "--auto-approve", { env });
    } finally {
      await claudeHasEnded(w.claude);
      model.close();
    }
    assert.equal(w.armed().length, PRDS);
    return { calls: w.service.calls.length, turns, requests: model.requests.length };
  });

const [one, many] = [await measure(1), await measure()];
const name = "`apply`, six routines, the real `claude`: turns of the model";
const detail = `${many.calls} calls in ${many.requests} model requests; at one call a turn, ${one.turns} turns and ${one.requests} requests`;
console.log(JSON.stringify([{ name, limit: MOST_TURNS, value: many.turns, detail }]));
