// A random history on GitHub Actions, whose ticks come late, twice or never, and whose jobs die.
import { setImmediate as turn } from "node:timers/promises";
import { HOUR, MINUTE } from "../../src/core/time.ts";
import { startEntry } from "../../src/ledger/edits.ts";
import { bookingsIn, isPending } from "../../src/runners/actions/booking.ts";
import { refusedIn, succeeded } from "./errands.mjs";
import { editFile } from "./history.mjs";
import { Hosting } from "./hosting.mjs";
import { FAILURES } from "./process.mjs";
import { randomOf } from "./random.mjs";
import { endOwnRun } from "./workers.mjs";
import { World } from "./world.mjs";

/** A start within two minutes of its slot counts as at the slot, and a tick may be 15 minutes early. */
const LEAST_SPACING = 2 * HOUR - 17 * MINUTE;

class HostedWorld extends World {
  hosting = new Hosting();
  /** The triggers that a command has reported as cancelled, each with the number of jobs that it had by then. */
  cancelled = new Map();
  wereArmed = new Set();

  bookings = () => bookingsIn(this.branch.stateFor("user"));

  liveRuns = () => this.hosting.runs.filter(({ conclusion }) => !conclusion);

  check(process) {
    super.check(process);
    const bookings = this.bookings();
    const armed = new Set(bookings.flatMap((booking) => (booking.armed ? booking.id : [])));
    // An apply that was cut off books under the same id when it is repeated, also after another machine's cancel.
    for (const id of armed) if (!this.wereArmed.has(id)) this.cancelled.delete(id);
    this.wereArmed = armed;
    for (const { id, jobs, request } of bookings) {
      if (jobs.slice(0, -1).some(({ run }) => !this.hosting.runs[run - 1].conclusion))
        this.violate(`${id} was taken from a job that lives`);
      if (jobs.length > Math.min(3, this.cancelled.get(id) ?? 3)) this.violate(`${id} got a job too many`);
      if (jobs.some(({ at }) => at < Date.parse(request.slot) || at > Date.parse(request.closes)))
        this.violate(`${id} got a job outside its time`);
    }
    const starts = bookings.flatMap(
      ({ request, jobs, entry }) => (request.closes && !entry.missed && jobs[0]?.at) || [],
    );
    if (starts.sort().some((at, index) => at - starts[index - 1] < LEAST_SPACING))
      this.violate("Two booked runs started too close together");
  }
}

const faultsOf = (random, effects) =>
  Array.from({ length: random.pick([0, 0, 1, 1, 2]) }, () => ({
    ...{ at: random.below(effects), when: random.pick(["before", "after"]) },
    kind: random.pick(FAILURES),
  }));

const takingTurns = (random) => async () => {
  while (random.chance(0.6)) await turn();
};

/** A workflow run's first job. Where that fails or claims nothing, the run is over. */
async function playTick(world, run, options) {
  const machine = { name: `run ${run.id}`, user: "github", person: "github", clone: {} };
  run.hasTicked = true;
  const args = { run: run.id, only: run.only };
  const { result, refusal } = await world.run({ ...machine, selection: world.laptop.selection }, "tick", {
    args,
    ...options,
  });
  if (result) run.booking = result.id;
  else run.conclusion ??= refusal ? "failure" : "success";
  if (result?.jobs.length > 1) world.note("  It goes on after a job that died", "continued");
}

/** What the second job does next, as far as the ledger shows it. */
function playJob(world, run, deed) {
  const booking = world.bookings().find(({ id }) => id === run.booking);
  const isOurs = booking && isPending(booking) && booking.jobs.at(-1).run === run.id;
  world.note(`Run ${run.id} ${isOurs ? deed : "finds its booking gone"}`, `job ${deed}`);
  if (isOurs && deed === "works" && booking.entry.phase === "scheduled")
    return world.branch.push("github", world.now, { files: startEntry(booking.entry, { at: world.now }) });
  if (isOurs && deed === "works") endOwnRun(world, booking.entry, "success");
  run.conclusion = { works: "success", dies: "failure", "is cancelled": "cancelled" }[deed];
}

/** Half an hour on GitHub. With `random`, all that can go wrong may. */
async function halfHour(world, random) {
  const { hosting } = world;
  const fate = random?.weighted({ prompt: 3, late: 3, doubled: 2, lost: 2 }) ?? "prompt";
  const delay = fate === "late" ? random.below(29) * MINUTE : 0;
  // The schedule fires at 7 and at 37 minutes past.
  world.now += 30 * MINUTE - ((world.now - 7 * MINUTE) % (30 * MINUTE)) + delay;
  for (const run of world.liveRuns().filter(({ booking }) => booking))
    playJob(world, run, random?.weighted({ works: 5, dies: 4, "is cancelled": 1 }) ?? "works");
  if (hosting.isOn) {
    world.note(`The tick is ${fate}`, `${fate} tick`);
    for (let times = { lost: 0, doubled: 2 }[fate] ?? 1; times > 0; times--) hosting.start();
  }
  const options = () => random && { faults: random.chance(0.3) ? faultsOf(random, 5) : [], pause: takingTurns(random) };
  const fresh = world.liveRuns().filter(({ hasTicked }) => !hasTicked);
  await Promise.all(fresh.map((run) => playTick(world, run, options())));
}

function stepsOf(world, random) {
  const { laptop, desktop, hosting } = world;
  const effects = world.github ? 45 : 25;
  async function troubled(command, args, machine = random.pick([laptop, desktop])) {
    const ended = await world.run(machine, command, { args, faults: faultsOf(random, effects) });
    const isOff = ({ action, result }) => result === "done" && (action === "cancel" || action === "release");
    for (const { prd } of ended.result?.filter(isOff) ?? []) {
      const own = world.bookings().filter(({ entry }) => entry.id === prd && entry.reconciled);
      for (const { id, jobs } of own) world.cancelled.set(id, jobs.length);
    }
  }
  const somePrd = () => random.pick(world.ids);
  return {
    edit() {
      editFile(world, random, laptop);
      return troubled("apply", undefined, laptop);
    },
    elsewhere() {
      editFile(world, random, world.teammate);
      return troubled("apply", undefined, world.teammate);
    },
    destroy: () => troubled("destroy", {}),
    release: () => troubled("release", { prd: somePrd() }),
    run: () => troubled("run", { prd: somePrd(), runner: "actions" }),
    reconcile: () => troubled("reconcile"),
    async wait() {
      for (let left = 1 + random.below(12); left > 0; left--) await halfHour(world, random);
    },
    /** A tick that finds nothing booked switches the workflow off, just as an apply switches it on. */
    async race() {
      editFile(world, random, laptop);
      world.note("A race:", "race");
      const slowly = async () => {
        while (random.chance(0.9)) await turn();
      };
      const [applied] = await Promise.all([
        world.run(laptop, "apply", { pause: takingTurns(random) }),
        hosting.isOn && playTick(world, hosting.start(), { pause: slowly }),
      ]);
      const hasBooked = succeeded(applied) && applied.result.some(({ nextRunAt }) => nextRunAt);
      if (hasBooked && !hosting.isOn) world.violate("The workflow is off after an apply");
    },
    silence() {
      world.note("GitHub drops every tick for hours", "silence");
      world.now += (2 + random.below(15)) * HOUR;
    },
    "switched off"() {
      world.note("A person switches the workflow off", "drift");
      hosting.isOn = false;
    },
  };
}

const WEIGHTS = {
  edit: 5,
  elsewhere: 1,
  destroy: 2,
  release: 2,
  run: 2,
  reconcile: 1,
  wait: 10,
  silence: 2,
  race: 3,
  "switched off": 1,
};

/** With nothing failing, one apply mends the user's bookings. Then each runs or is given up, and the ticks stop. */
async function settle(world) {
  const { laptop, hosting } = world;
  world.note("Nothing fails from here on.");
  let ended = await world.run(laptop, "apply");
  while (ended.refusal && refusedIn(ended.refusal).some(Boolean)) {
    const refused = refusedIn(ended.refusal);
    laptop.selection = { ...laptop.selection, prds: laptop.selection.prds.filter((id) => !refused.includes(id)) };
    ended = await world.run(laptop, "apply");
  }
  // A night that is over has no plan.
  if (succeeded(ended)) {
    const { result: plan } = await world.run(laptop, "plan");
    if (plan?.changes.length !== 0) world.violate(`A further plan has changes: ${JSON.stringify(plan?.changes)}`);
    const isPlanned = (id) => plan?.timetable.some(({ prd, status }) => prd === id && status === "kept");
    if (world.ids.some(isPlanned) && !hosting.isOn) world.violate("Nothing will start the bookings");
  } else if (!/is over|has passed/.test(ended.refusal?.message)) world.violate("The last apply failed");

  hosting.isOn = true;
  for (let left = 8 * 48; hosting.isOn && left > 0; left--) await halfHour(world);
  if (hosting.isOn) world.violate("The workflow stays on");
  for (const { id } of world.bookings().filter(isPending)) world.violate(`${id} neither ran nor was given up`);
  for (const { missed, rca } of world.runs()) if (/jobs died/.test(missed ?? rca)) world.note("", "given up");
  if (world.runs().some(({ missed }) => /no room|no tick/.test(missed))) world.note("", "missed");
}

/** Returns how often each thing happened, or throws the first violation with the whole log. */
export async function playOnActions(seed, tracker) {
  const random = randomOf(seed);
  const world = new HostedWorld({ tracker, prds: 3 + random.below(2), claims: "ledger", runner: "actions" });
  const steps = stepsOf(world, random);
  for (const step of ["edit", ...Array.from({ length: 3 + random.below(6) }, () => random.weighted(WEIGHTS))])
    if (world.violations.length === 0) await steps[step]();
  if (world.violations.length === 0) await settle(world);
  world.assertSound(`History ${seed} on ${tracker} and Actions`);
  return world.counts;
}
