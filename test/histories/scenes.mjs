// The scenes of the sweeps. `play` sets one up, and returns the command that is to be struck unless that is `apply`.
import { makeRoutine } from "./errands.mjs";
import { deleteLedger, nextEvening, putOnHold } from "./outside.mjs";
import { endOwnRun, startWorker } from "./workers.mjs";

const LOCAL = { runner: "local", claims: "ledger" };
/** Decides nothing by chance: every worker that is running ends. */
const CERTAIN = { chance: () => false, weighted: (weights) => Object.keys(weights)[0] };

/** PRDs are given by their place, from 0. */
export function select(world, machine, places, settings) {
  machine.selection = { ...machine.selection, prds: places.map((place) => world.ids[place]), ...settings };
}

export function book(world, places, settings) {
  select(world, world.laptop, places, settings);
  return world.run(world.laptop, "apply");
}

function startFirst(world) {
  const [first] = world.armed();
  world.now = first.slot;
  startWorker(world, first);
}

/** The first PRD's run halts with a question, and the next evening comes. Returns the arguments of its answer. */
export async function ask(world) {
  await book(world, [0]);
  startFirst(world);
  endOwnRun(world, world.entries()[0], "question");
  nextEvening(world, CERTAIN);
  const [prd] = world.ids;
  return { prd, slice: world.slicesOf(prd)[1], text: "The blue one." };
}

const edit = (settings, before, after, more) => ({
  settings,
  async play(world) {
    await book(world, before);
    select(world, world.laptop, after, more);
  },
});

export const SCENES = {
  "a fresh night": edit({}, [], [0, 1]),
  "a swap, a cancel and a new PRD": edit({}, [0, 1, 2], [1, 0, 3]),
  "a local swap and a new PRD": edit(LOCAL, [0, 1], [1, 0, 2]),
  "another runner": edit({ cloudWorker: "builtin" }, [0], [0], { runner: "local" }),
  "a swap of nights": edit({ nights: 2, window: { start: "20:00", end: "22:00" } }, [0, 1], [1, 0]),
  "a routine that is gone and one that is off": {
    async play(world) {
      await book(world, [0, 1]);
      const [gone, off] = world.armed();
      gone.service.remove(gone.trigger);
      off.service.edit(off.trigger, { enabled: false });
    },
  },
  "a stale claim": {
    async play(world) {
      await book(world, [0]);
      world.laptop.service.refuseRun(world.armed()[0].trigger);
      nextEvening(world, CERTAIN);
      select(world, world.laptop, [0]);
    },
  },
  "a hold": {
    async play(world) {
      await book(world, [0]);
      putOnHold(world, world.ids[0]);
    },
  },
  "a follow-up that reconciles": {
    settings: { cloudWorker: "builtin" },
    async play(world) {
      await ask(world);
      world.hub.pulls[0].checks = ["failure"];
      select(world, world.laptop, [0]);
    },
  },
  answer: { settings: { runner: "local" }, play: async (world) => ({ command: "answer", args: await ask(world) }) },
  run: { settings: LOCAL, play: (world) => ({ command: "run", args: { prd: world.ids[0] } }) },
  import: {
    async play(world) {
      const [prd] = world.ids;
      return { command: "import", args: { prd, trigger: await makeRoutine(world, prd, false) } };
    },
  },
  release: {
    async play(world) {
      await book(world, [0]);
      select(world, world.laptop, []);
      return { command: "release", args: { prd: world.ids[0] } };
    },
  },
  "release of a local run": {
    settings: LOCAL,
    async play(world) {
      await book(world, [0]);
      startFirst(world);
      return { command: "release", args: { prd: world.ids[0] } };
    },
  },
  destroy: {
    async play(world) {
      await book(world, [0, 1]);
      select(world, world.laptop, []);
      return { command: "destroy" };
    },
  },
  "destroy with no ledger": {
    async play(world) {
      await book(world, [0]);
      select(world, world.laptop, []);
      deleteLedger(world);
      return { command: "destroy" };
    },
  },
  reconcile: {
    async play(world) {
      await book(world, [0, 1]);
      world.laptop.service.refuseRun(world.armed()[1].trigger);
      startFirst(world);
      nextEvening(world, CERTAIN);
      return { command: "reconcile" };
    },
  },
};
