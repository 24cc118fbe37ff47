// How every history ends: with nothing failing, one more apply finishes the job.
import { nightsOf } from "../../src/model/night.ts";
import { LEAD } from "../../src/model/slots.ts";
import { refusedIn, succeeded } from "./errands.mjs";

/** Whether something other than afk's own leftovers keeps the PRD out of the queue. */
function isSpokenFor(world, id) {
  const nights = nightsOf(world.laptop.selection);
  const isElsewhere = (run) => !run.reconciled && (!nights.includes(run.night) || run.assignment?.onDemand);
  const isHeld = world.runs().some((run) => run.id === id && (isElsewhere(run) || run.phase === "ended"));
  const hasPr = world.hub.pulls.some(({ branch, fork }) => branch.startsWith(`feature/${id}-`) && !fork);
  return (
    isHeld ||
    hasPr ||
    world.holds.has(id) ||
    world.orphans.has(id) ||
    world.github?.get(id).labels.includes("in-progress")
  );
}

/** Applies with no faults. The person takes out of the file what afk refuses for a good reason. */
async function finish(world, machine, mayRefuse) {
  let ended = await world.run(machine, "apply");
  // Taking one out can give another a place, and with it a reason of its own.
  while (ended.refusal) {
    const refused = refusedIn(ended.refusal);
    if (refused.length === 0 || !refused.every((id) => id && mayRefuse(id)))
      return world.violate("The last apply was refused");
    machine.selection = { ...machine.selection, prds: machine.selection.prds.filter((id) => !refused.includes(id)) };
    ended = await world.run(machine, "apply");
  }
  if (!succeeded(ended)) world.violate("The last apply failed");
  if (machine.intents.length + machine.clone.drafts.size > 0) world.violate("Half-done work is left");
}

function checkBookings(world, plan) {
  const { laptop } = world;
  const armed = [...laptop.service.armed(), ...laptop.local.armed()];
  const isShown = (id) => plan.timetable.some(({ prd }) => prd === id) || plan.overflow.includes(id);
  for (const id of laptop.selection.prds)
    if (!isShown(id) && !plan.notes.some((note) => note.startsWith(`${id} gets no slot`)))
      world.violate(`${id} was dropped`);
  for (const { prd, slot, status } of plan.timetable) {
    if (status !== "kept") continue;
    if (!armed.some((each) => each.id === prd && each.slot === slot)) world.violate(`${prd} is not armed`);
    if (world.tracksClaims && !world.isClaimed(prd, [laptop])) world.violate(`${prd} is not claimed`);
    if (world.holds.has(prd)) world.violate(`${prd} is booked in spite of its hold`);
    if (laptop.selection.runner === "local" && !laptop.local.isWatched) world.violate(`Nothing will start ${prd}`);
  }
  for (const { id, slot, trigger, isLocal } of world.armedFor(laptop)) {
    const isInert = isLocal && !world.entries().some((entry) => entry.trigger === trigger);
    const isWanted = plan.timetable.some(({ prd }) => prd === id) || isSpokenFor(world, id);
    if (slot - world.now >= LEAD && !isWanted && !isInert) world.violate(`${id} is still armed`);
  }
  for (const id of world.ids) {
    const isBooked = world.entries().some((entry) => entry.id === id && !entry.reconciled);
    if (world.isClaimed(id, [laptop]) && !isBooked && !world.orphans.has(id) && !isOthersToRelease(world, id))
      world.violate(`${id} keeps a claim with no booking`);
  }
}

/** A markdown claim that came with a pull, or that another machine's commit has released, waits for the next pull. */
function isOthersToRelease(world, id) {
  return (
    !world.github && world.log.some((line) => /^ {2}(desktop|teammate): (push|commit)/.test(line) && line.includes(id))
  );
}

export async function settle(world) {
  const { laptop } = world;
  world.note("Nothing fails from here on.");
  // Only the machine that was interrupted has the journal that says so.
  for (const machine of [world.teammate, world.desktop])
    if (machine.isUnfinished) await finish(world, machine, () => true);
  await finish(world, laptop, (id) => isSpokenFor(world, id) || isOthersToRelease(world, id));
  if (world.violations.length > 0) return;
  const { result: plan } = await world.run(laptop, "plan");
  if (plan?.changes.length !== 0) world.violate(`A further plan has changes: ${JSON.stringify(plan?.changes)}`);
  else checkBookings(world, plan);
}
