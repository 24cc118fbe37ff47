// Where a history strikes at random, a sweep strikes before and after every effect of one command in turn.
import { HOUR } from "../../src/core/time.ts";
import { nextEvening, startWorker } from "./outside.mjs";
import { randomOf } from "./random.mjs";
import { settle } from "./settle.mjs";
import { World } from "./world.mjs";

/** PRDs are given by their place, from 0. */
function select(world, machine, places) {
  machine.selection = { ...machine.selection, prds: places.map((place) => world.ids[place]) };
}

function book(world, places) {
  select(world, world.laptop, places);
  return world.run(world.laptop, "apply");
}

/** Each sets the scene, and returns the command that is to be struck. */
export const SCENES = {
  async "a fresh night"(world) {
    select(world, world.laptop, [0, 1]);
    return "apply";
  },
  async "a swap, a cancel and a new PRD"(world) {
    await book(world, [0, 1, 2]);
    select(world, world.laptop, [1, 0, 3]);
    return "apply";
  },
  async "a routine that is gone and one that is off"(world) {
    await book(world, [0, 1]);
    const [gone, off] = world.armed();
    gone.service.remove(gone.trigger);
    off.service.edit(off.trigger, { enabled: false });
    return "apply";
  },
  async "a stale claim"(world) {
    await book(world, [0]);
    world.laptop.service.refuseRun(world.armed()[0].trigger);
    nextEvening(world, randomOf(0));
    select(world, world.laptop, [0]);
    return "apply";
  },
  async destroy(world) {
    await book(world, [0, 1]);
    select(world, world.laptop, []);
    return "destroy";
  },
  async reconcile(world) {
    await book(world, [0, 1]);
    const [ran, missed] = world.armed();
    world.now = ran.slot;
    startWorker(world, ran);
    world.laptop.service.refuseRun(missed.trigger);
    world.now += 3 * HOUR;
    nextEvening(world, { chance: () => false });
    return "reconcile";
  },
};

export const INTRUSIONS = {
  worker: (world) => world.armed().length > 0 && startWorker(world, world.armed()[0]),
  teammate(world) {
    select(world, world.teammate, [0, 3]);
    return world.run(world.teammate, "apply");
  },
};

async function strike(scene, tracker, faultIn) {
  const world = new World({ tracker, prds: 4 });
  const command = await SCENES[scene](world);
  const { effects } = await world.run(world.laptop, command, { faults: faultIn(world) });
  if (command === "reconcile") {
    await world.run(world.laptop, command);
    if (world.entries().some(({ night, reconciled }) => night < world.night && !reconciled))
      world.violate("A second reconcile did not finish");
  }
  await settle(world);
  world.assertSound(`${scene} on ${tracker}`);
  return effects;
}

/** `kinds` are failures or intrusions. Returns the number of runs. */
export async function sweep(scene, tracker, kinds) {
  const effects = await strike(scene, tracker, () => []);
  for (let at = 0; at < effects; at++) {
    for (const when of ["before", "after"]) {
      for (const kind of kinds)
        await strike(scene, tracker, (world) => [{ at, when, kind, act: () => INTRUSIONS[kind]?.(world) }]);
    }
  }
  return effects * 2 * kinds.length;
}
