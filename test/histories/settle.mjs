// How every history ends: with nothing failing, one more apply finishes the job.
import { LEAD } from "../../src/model/slots.ts";

/** Whether something other than afk's own leftovers keeps the PRD out of the queue. */
function isSpokenFor(world, id) {
  const held = world.entries().some((entry) => entry.id === id && !entry.reconciled && entry.night !== world.night);
  const issue = world.github?.get(id);
  const hasPr = [...(world.github?.issues.values() ?? [])].some(({ branch }) => branch === `feature/${id}-work`);
  return held || hasPr || issue?.labels.includes("in-progress");
}

/** Applies with no faults. The person takes out of the file what afk refuses for a good reason. */
async function finish(world, machine, mayRefuse) {
  let { result, refusal } = await world.run(machine, "apply");
  if (refusal) {
    const refused = refusal.diagnostics.map(({ summary }) => summary.match(/^PRD (\d+) is not queueable/)?.[1]);
    if (!refused.every((id) => id && mayRefuse(id))) return world.violate("The last apply was refused");
    machine.selection = { ...machine.selection, prds: machine.selection.prds.filter((id) => !refused.includes(id)) };
    ({ result } = await world.run(machine, "apply"));
  }
  if (!result?.every((outcome) => outcome.result === "done")) world.violate("The last apply failed");
  if (machine.clone.intents.length + machine.clone.drafts.size > 0) world.violate("Half-done work is left");
}

function checkBookings(world, plan) {
  const { laptop } = world;
  const armed = laptop.service.armed();
  for (const id of laptop.selection.prds)
    if (!plan.timetable.some(({ prd }) => prd === id) && !plan.overflow.includes(id))
      world.violate(`${id} was dropped`);
  for (const { prd, slot, status } of plan.timetable) {
    if (status !== "kept") continue;
    if (!armed.some((routine) => routine.id === prd && routine.slot === slot)) world.violate(`${prd} is not armed`);
    if (world.tracksClaims && !world.isClaimed(prd, [laptop])) world.violate(`${prd} is not claimed`);
  }
  for (const { id, slot, service } of world.armed()) {
    const isWanted = plan.timetable.some(({ prd }) => prd === id) || isSpokenFor(world, id);
    if (service === laptop.service && slot - world.now >= LEAD && !isWanted) world.violate(`${id} is still armed`);
  }
  for (const id of world.ids) {
    const isBooked = world.entries().some((entry) => entry.id === id && !entry.reconciled);
    if (world.isClaimed(id, [laptop]) && !isBooked && !isOthersToRelease(world, id))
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
