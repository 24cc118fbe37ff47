// What booking six PRDs costs in requests to the model, with the real claude and a scripted model. Run it sealed:
//   npm run build && npm run test:agents -- scripts/bench/relay.mjs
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
    return { booked: w.armed().length, calls: w.service.calls.length, turns, "model requests": model.requests.length };
  });

const [one, many] = [await measure(1), await measure()];
console.table({ "one stub a turn": one, "as many as afk asks for": many });
process.exitCode = one.booked === PRDS && many.booked === PRDS && many.turns <= MOST_TURNS ? 0 : 1;
