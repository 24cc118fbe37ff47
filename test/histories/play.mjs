// The long run, which scripts/histories.mjs bundles and starts with its own arguments.
import { playHistory } from "./history.mjs";
import { playOnActions } from "./on-actions.mjs";
import { SCENES } from "./scenes.mjs";
import { sweep } from "./sweep.mjs";
import { TRACKERS } from "./world.mjs";

const given = process.argv.slice(2);
const isSweep = given[0] === "sweeps";
const [first = 0, count = Infinity] = given.filter((word) => /^\d+$/.test(word)).map(Number);
const named = TRACKERS.filter((tracker) => given.includes(tracker));

for (const tracker of named.length > 0 ? named : TRACKERS) {
  const scenes = Object.keys(SCENES).slice(first, first + count);
  const plays = isSweep
    ? scenes.map((scene) => () => sweep(scene, tracker))
    : Array.from({ length: count }, (_, n) => first + n).flatMap((seed) =>
        [playHistory, playOnActions].map((play) => () => play(seed, tracker)),
      );
  const totals = { violations: 0 };
  for (const play of plays) {
    const counts = await play().catch((error) => {
      console.error(`${error.stack}\n`);
      process.exitCode = 1;
      return { violations: 1 };
    });
    for (const [what, times] of Object.entries(counts)) totals[what] = (totals[what] ?? 0) + times;
  }
  console.log(`${tracker}: ${JSON.stringify(totals)}`);
}
