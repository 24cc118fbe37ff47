// A random history, decided by its number.
import { setImmediate as turn } from "node:timers/promises";
import { HOUR, MINUTE } from "../../src/core/time.ts";
import { nightsOf, windowsOf } from "../../src/model/night.ts";
import { answerQuestion, importRoutine, planOf, runNow, underFileOf } from "./errands.mjs";
import * as outside from "./outside.mjs";
import { FAILURES } from "./process.mjs";
import { randomOf } from "./random.mjs";
import { settle } from "./settle.mjs";
import { startWorker } from "./workers.mjs";
import { World } from "./world.mjs";

const { nextEvening, passTime } = outside;
const WINDOWS = ["20:00-08:00", "22:00-08:00", "20:00-02:00", "21:00-05:00", "19:00-08:00", "20:00-00:00"];
const EDITS = { add: 4, top: 2, drop: 4, shuffle: 5, window: 2, nights: 2, runner: 2, model: 1, check: 1 };

export function editFile(world, random, machine) {
  const { prds, runner, model } = machine.selection;
  const unlisted = random.shuffled(world.ids.filter((id) => !prds.includes(id)));
  const [start, end] = random.pick(WINDOWS).split("-");
  const edits = {
    add: () => ({ prds: [...prds, ...unlisted.slice(0, 1 + random.below(3))] }),
    top: () => ({ prds: [...unlisted.slice(0, 1), ...prds] }),
    drop: () => ({ prds: prds.toSpliced(random.below(prds.length), 1) }),
    shuffle: () => ({ prds: random.shuffled(prds) }),
    window: () => ({ window: { start, end } }),
    nights: () => ({ night: world.night, nights: 1 + random.below(3) }),
    runner: () => ({ runner: { local: "routines", routines: "local" }[runner] ?? runner }),
    model: () => ({ model: model ? undefined : "opus" }),
    check: () => void Object.assign(machine, { check: `${machine.check} --more` }),
  };
  machine.selection = { ...machine.selection, ...edits[prds.length === 0 ? "add" : random.weighted(EDITS)]() };
}

/** Past the reads with which a command starts, mostly. A fault beyond its last effect does nothing. */
function faultsFor(world, random, machine, command) {
  const [reads, ofApply] = world.github ? [world.ids.length + 3, 30] : [2, 20];
  const work = command === "apply" ? ofApply : ofApply / 2;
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

function stepsOf(world, random) {
  const { laptop, desktop, teammate } = world;
  const troubled = (machine, command, args) =>
    world.run(machine, command, { args, faults: faultsFor(world, random, machine, command) });
  const onLaptop = (command, args) => troubled(laptop, command, args);
  /** Mostly a PRD that has been booked. */
  const somePrd = () => random.pick([...world.entries().map(({ id }) => id), random.pick(world.ids)]);

  return {
    edit() {
      editFile(world, random, laptop);
      return onLaptop("apply");
    },
    retry: () => onLaptop("apply"),
    destroy: () => onLaptop("destroy", { night: random.pick([undefined, undefined, ...nightsOf(laptop.selection)]) }),
    release: () => onLaptop("release", { prd: somePrd() }),
    import: () => importRoutine(world, random.pick(world.ids), random.chance(0.5), onLaptop),
    run: () => runNow(world, somePrd(), onLaptop),
    elsewhere() {
      const machine = random.pick([desktop, teammate]);
      editFile(world, random, machine);
      return troubled(machine, "apply");
    },
    /** Two applies at once, taking turns at random. */
    race() {
      const machines = [laptop, random.pick([desktop, teammate])];
      for (const machine of machines) editFile(world, random, machine);
      const pause = async () => {
        while (random.chance(0.6)) await turn();
      };
      world.note("A race:", "race");
      return Promise.all(machines.map((machine) => world.run(machine, "apply", { pause })));
    },
    "teammate's file"() {
      editFile(world, random, teammate);
      return underFileOf(world, teammate, () => onLaptop("apply"));
    },
    wait() {
      // Often to just around a slot, where a booking freezes.
      const toSlot = Math.min(...world.armed().map(({ slot }) => slot)) - world.now - random.below(15) * MINUTE;
      const ms = random.chance(0.5) && toSlot > 0 && toSlot < 6 * HOUR ? toSlot : random.below(300) * MINUTE;
      passTime(world, random, ms);
    },
    /** The user deals with the night's results, and books again what has run. */
    async morning() {
      const ran = laptop.selection.prds;
      nextEvening(world, random);
      if (random.chance(0.5)) await onLaptop("reconcile");
      if (random.chance(0.7)) await answerQuestion(world, onLaptop);
      outside.reviewPull(world, random);
      if (random.chance(0.3)) return;
      laptop.selection = { ...laptop.selection, night: world.night, prds: ran };
      const { refused } = await planOf(world, laptop);
      laptop.selection.prds = ran.filter((id) => !refused.includes(id));
      await onLaptop("apply");
    },
    sync() {
      for (const { clone } of random.shuffled(world.machines)) clone.sync(world.origin);
      world.note("Everyone pulls and pushes");
      world.invariants.excuseDrift();
    },
    async stranger() {
      const before = await planOf(world, laptop);
      outside.meddle(world, somePrd());
      if ((await planOf(world, laptop)).gist !== before.gist) world.violate("A stranger changed the plan");
    },
    /** Nothing keeps two people's bookings apart without the ledger, so each begins by clearing up. */
    async "lost ledger"() {
      outside.deleteLedger(world);
      await onLaptop("destroy");
      for (const machine of world.machines) await world.run(machine, "destroy");
    },
    hold: () => outside.putOnHold(world, somePrd()),
    email: () => outside.changeEmail(world, laptop),
    drift: () => outside.drift(world, random),
    crowd: () => outside.crowdAccount(world, random),
  };
}

const WEIGHTS = {
  ...{ edit: 14, retry: 2, destroy: 2, release: 2, import: 2, run: 2, elsewhere: 3, race: 3, "teammate's file": 2 },
  ...{ wait: 6, morning: 6, sync: 2, stranger: 1, "lost ledger": 1, hold: 2, email: 1, drift: 5, crowd: 2 },
};

const isOver = (world) =>
  world.machines.some(({ selection }) => windowsOf(selection).at(-1).window.closes <= world.now);

/** Returns how often each thing happened, or throws the first violation with the whole log. */
export async function playHistory(seed, tracker) {
  const random = randomOf(seed);
  const world = new World({
    tracker,
    prds: 3 + random.below(2),
    claims: random.chance(0.3) ? "ledger" : "tracker",
    runner: random.chance(0.4) ? "local" : "routines",
    cloudWorker: random.pick(["afk-worker", "builtin"]),
    ...(random.chance(0.25) && { nights: 2, window: { start: "20:00", end: "00:00" } }),
  });
  const steps = stepsOf(world, random);
  for (const step of ["edit", ...Array.from({ length: 2 + random.below(5) }, () => random.weighted(WEIGHTS))]) {
    await steps[step]();
    if (isOver(world)) nextEvening(world, random);
    if (world.violations.length > 0) break;
  }
  if (world.violations.length === 0) await settle(world);
  world.assertSound(`History ${seed} on ${tracker}`);
  return world.counts;
}
