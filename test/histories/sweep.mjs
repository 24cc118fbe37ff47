// Where a history strikes at random, a sweep strikes before and after every effect of one command in turn.
import { FAILURES } from "./process.mjs";
import { SCENES, select } from "./scenes.mjs";
import { settle } from "./settle.mjs";
import { startWorker } from "./workers.mjs";
import { World } from "./world.mjs";

const INTRUSIONS = {
  worker: (world) => world.armed().length > 0 && startWorker(world, world.armed()[0]),
  teammate(world) {
    select(world, world.teammate, [0, 3]);
    return world.run(world.teammate, "apply");
  },
};

/** What a command has achieved, without the ids and comments that depend on how it got there. */
function endOf(world) {
  const runs = world.runs().filter(({ reconciled, listed, outcome }) => !reconciled || listed || outcome);
  const stateOf = (text) => text.match(/^Status: .*/m)[0];
  const { clone } = world.laptop;
  return JSON.stringify({
    armed: world
      .armed()
      .map(({ id, slot, isLocal }) => `${id} ${slot} ${isLocal}`)
      .sort(),
    runs: runs.map(({ night, id, slot, phase, reconciled, answers }) => [night, id, slot, phase, reconciled, answers]),
    states: world.github
      ? [...world.github.issues.values()].map(({ labels }) => labels.toSorted().join())
      : clone.paths().map((path) => stateOf(clone.drafts.get(path) ?? clone.head(path))),
  });
}

/** Runs the command with its faults and then once more. `expected` is how it must have ended by then. */
async function strike(scene, tracker, faultIn, expected) {
  const { settings, play } = SCENES[scene];
  const world = new World({ tracker, prds: 4, ...settings });
  const { command = "apply", args } = (await play(world)) ?? {};
  const { effects, writes } = await world.run(world.laptop, command, { args, faults: faultIn(world) });
  await world.run(world.laptop, command, { args });
  const end = endOf(world);
  if (expected && end !== expected) world.violate(`Run again, it ends with\n${end}\nand not with\n${expected}`);
  await settle(world);
  world.assertSound(`${scene} on ${tracker}`);
  return { effects, writes, end };
}

/** Strikes before and after every effect, with each kind of failure and each intrusion. */
export async function sweep(scene, tracker) {
  const { effects, end } = await strike(scene, tracker, () => []);
  const intrusions = Object.values(INTRUSIONS);
  for (let at = 0; at < effects; at++) {
    for (const when of ["before", "after"]) {
      for (const kind of FAILURES) await strike(scene, tracker, () => [{ at, when, kind }], end);
      for (const intrude of intrusions)
        await strike(scene, tracker, (world) => [{ at, when, kind: "meanwhile", act: () => intrude(world) }]);
    }
  }
  return { runs: effects * 2 * (FAILURES.length + intrusions.length) };
}

/** The quick share of a sweep: a crash after each effect that can change something. */
export async function sweepCrashes(scene, tracker) {
  const { writes, end } = await strike(scene, tracker, () => []);
  for (const at of writes) await strike(scene, tracker, () => [{ at, when: "after", kind: "crash" }], end);
  return { runs: writes.length };
}
