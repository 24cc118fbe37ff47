// A random history, decided by its number.
import { setImmediate as turn } from "node:timers/promises";
import { HOUR, MINUTE } from "../../src/core/time.ts";
import { windowOf } from "../../src/model/night.ts";
import { crowdAccount, drift, nextEvening, passTime, startWorker } from "./outside.mjs";
import { FAILURES } from "./process.mjs";
import { randomOf } from "./random.mjs";
import { settle } from "./settle.mjs";
import { World } from "./world.mjs";

const WINDOWS = ["20:00-08:00", "22:00-08:00", "20:00-02:00", "21:00-05:00", "19:00-08:00"];

function editFile(world, random, machine) {
  let { prds, window } = machine.selection;
  const unlisted = random.shuffled(world.ids.filter((id) => !prds.includes(id)));
  const edit = prds.length === 0 ? "add" : random.weighted({ add: 2, top: 1, drop: 2, shuffle: 3, window: 1 });
  if (edit === "add") prds = [...prds, ...unlisted.slice(0, 1 + random.below(3))];
  if (edit === "top") prds = [...unlisted.slice(0, 1), ...prds];
  if (edit === "drop") prds = prds.toSpliced(random.below(prds.length), 1);
  if (edit === "shuffle") prds = random.shuffled(prds);
  if (edit === "window") {
    const [start, end] = random.pick(WINDOWS).split("-");
    window = { start, end };
  }
  machine.selection = { ...machine.selection, prds, window };
}

/** Past the reads with which a command starts, mostly. A fault beyond its last effect does nothing. */
function faultsFor(world, random, machine) {
  const [reads, work] = world.github ? [world.ids.length + 3, 30] : [2, 20];
  const place = () => ({
    at: random.chance(0.1) ? random.below(reads) : reads + random.below(1 + random.below(work * 2)),
    when: random.pick(["before", "after"]),
  });
  const meanwhile = {
    worker: () => world.armed().length > 0 && startWorker(world, random.pick(world.armed())),
    delay: () => passTime(world, random, (1 + random.below(12)) * MINUTE),
    rival() {
      const rival = random.pick(world.machines.filter((other) => other !== machine));
      editFile(world, random, rival);
      return world.run(rival, "apply");
    },
  };
  const fault = () =>
    random.chance(0.25)
      ? { ...place(), kind: "meanwhile", act: random.pick(Object.values(meanwhile)) }
      : { ...place(), kind: random.pick(["crash", ...FAILURES]) };
  return Array.from({ length: random.pick([0, 1, 1, 1, 2]) }, fault);
}

const runWithFaults = (world, random, machine, command) =>
  world.run(machine, command, { faults: faultsFor(world, random, machine) });

const STEPS = {
  edit(world, random) {
    editFile(world, random, world.laptop);
    return runWithFaults(world, random, world.laptop, "apply");
  },
  retry: (world, random) => runWithFaults(world, random, world.laptop, "apply"),
  destroy: (world, random) => runWithFaults(world, random, world.laptop, "destroy"),
  elsewhere(world, random) {
    const machine = random.pick([world.desktop, world.teammate]);
    editFile(world, random, machine);
    return runWithFaults(world, random, machine, "apply");
  },
  /** Two applies at once, taking turns at random. */
  race(world, random) {
    const machines = [world.laptop, random.pick([world.desktop, world.teammate])];
    for (const machine of machines) editFile(world, random, machine);
    const pause = async () => {
      while (random.chance(0.6)) await turn();
    };
    world.note("A race:", "race");
    return Promise.all(machines.map((machine) => world.run(machine, "apply", { pause })));
  },
  wait(world, random) {
    // Often to just around a slot, where a booking freezes.
    const toSlot = Math.min(...world.armed().map(({ slot }) => slot)) - world.now - random.below(15) * MINUTE;
    const ms = random.chance(0.5) && toSlot > 0 && toSlot < 6 * HOUR ? toSlot : random.below(300) * MINUTE;
    passTime(world, random, ms);
  },
  async morning(world, random) {
    nextEvening(world, random);
    if (random.chance(0.7)) await runWithFaults(world, random, world.laptop, "reconcile");
  },
  sync(world, random) {
    for (const { clone } of random.shuffled(world.machines)) clone.sync(world.origin);
    world.note("Everyone pulls and pushes");
    world.invariants.excuseDrift();
  },
  drift,
  crowd: crowdAccount,
};

const WEIGHTS = {
  edit: 8,
  retry: 1,
  destroy: 1,
  elsewhere: 2,
  race: 2,
  wait: 4,
  morning: 1,
  sync: 1,
  drift: 3,
  crowd: 1,
};

const isOver = (world) => world.machines.some(({ selection }) => windowOf(selection).closes <= world.now);

/** Returns how often each thing happened, or throws the first violation with the whole log. */
export async function playHistory(seed, tracker) {
  const random = randomOf(seed);
  const claims = random.chance(0.15) ? "ledger" : "tracker";
  const world = new World({ tracker, claims, prds: 3 + random.below(3) });
  const steps = Array.from({ length: 2 + random.below(5) }, () => random.weighted(WEIGHTS));
  for (const step of ["edit", ...steps]) {
    await STEPS[step](world, random);
    if (isOver(world)) nextEvening(world, random);
    if (world.violations.length > 0) break;
  }
  if (world.violations.length === 0) await settle(world);
  world.assertSound(`History ${seed} on ${tracker}`);
  return world.counts;
}
