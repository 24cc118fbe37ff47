// A world in memory for tests that tell one story. The invariants are checked all along.
import { expect, test } from "vitest";
import { succeeded } from "./errands.mjs";
import { book } from "./scenes.mjs";
import { TRACKERS, World } from "./world.mjs";

/** The laptop's commands. PRDs are given by their place, from 0. */
function userOf(world) {
  const run = (command, args, faults) => world.run(world.laptop, command, { args, faults });
  async function ok(running) {
    const ended = await running;
    expect(succeeded(ended), world.log.join("\n")).toBe(true);
    return ended.result;
  }
  return {
    run,
    ok: (command, args) => ok(run(command, args)),
    book: (places, settings) => ok(book(world, places, settings)),
    plan: async () => (await run("plan")).result,
    /** Such as "0 15T01:07", in slot order. */
    armed: () =>
      world
        .armed()
        .sort((a, b) => a.slot - b.slot)
        .map(({ id, slot }) => `${world.ids.indexOf(id)} ${new Date(slot).toISOString().slice(8, 16)}`),
  };
}

/** A `pause` for `world.run` that acts once, before the first effect that follows a log line with this text. */
export function after(world, text, act) {
  const from = world.log.length;
  let hasActed = false;
  return () => {
    if (hasActed || !world.log.slice(from).some((line) => line.includes(text))) return undefined;
    hasActed = true;
    return act();
  };
}

/** One test for each tracker, unless the options name one. `play` gets the world and its user. */
export function story(name, options, play) {
  for (const tracker of options.tracker ? [options.tracker] : TRACKERS) {
    test(`${name} (${tracker})`, async () => {
      const world = new World({ prds: 4, ...options, tracker });
      await play(world, userOf(world));
      world.assertSound(name);
    });
  }
}
