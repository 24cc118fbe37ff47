// What must hold of a plan, and once a command has said that it succeeded.
import { succeeded } from "./errands.mjs";
import { OTHER_REPO, STRANGER } from "./names.mjs";

export function checkPlan({ world, machine }, plan) {
  const text = JSON.stringify(plan);
  for (const word of [STRANGER, ...Object.values(OTHER_REPO)])
    if (text.includes(word)) world.violate(`The plan says "${word}"`);
  if (machine.fileOwner && plan.changes.some(({ cause }) => cause === "removed" || cause === "overflow"))
    world.violate("A teammate's file cancels a booking");
  if (plan.timetable.some(({ status, todo }) => status === "create" && todo))
    world.note("  It books a follow-up", "follow-up");
}

const PROMISES = {
  destroy({ world, machine, args: { night } }) {
    const isAhead = ({ slot }) => slot > world.now && (night ?? world.nightOf(slot)) === world.nightOf(slot);
    const isMeant = ({ trigger }) =>
      !night || (world.entries().find((run) => run.trigger === trigger)?.night ?? night) === night;
    // Another machine's routine is out of sight where neither the ledger nor the service's list has it.
    const isHidden = ({ trigger, isLocal }) =>
      !isLocal && !machine.made.has(trigger) && world.hasLostLedger && machine.service.routines.length > 20;
    const left = world.armedFor(machine).find((each) => isAhead(each) && isMeant(each) && !isHidden(each));
    return left && `${left.trigger} is still armed`;
  },

  release({ world, machine, args: { prd } }) {
    const held = world.entries().find(({ id, reconciled }) => id === prd && !reconciled);
    const armed = world
      .armedFor(machine)
      .find(({ trigger }) =>
        world.entries().some((entry) => entry.trigger === trigger && entry.id === prd && entry.listed),
      );
    return (held || armed || (world.tracksClaims && world.isClaimed(prd, [machine]))) && `${prd} is not free`;
  },

  import({ world, machine, args: { prd, trigger } }) {
    const entry = world.entries().find((each) => each.trigger === trigger);
    const isArmed = machine.service.armed().some((each) => each.trigger === trigger);
    const isWhole = entry && isArmed && (!world.tracksClaims || world.isClaimed(prd));
    return !isWhole && entry?.slot > world.now && entry.phase === "scheduled" && `${prd} is not booked on ${trigger}`;
  },

  answer({ world, args: { prd, text } }) {
    const isStored = world
      .runs()
      .some(({ id, answers }) => id === prd && answers.some(({ answer }) => answer === text));
    return !isStored && "the ledger has no answer";
  },
};

export function checkPromise(process, ending) {
  const { world, command } = process;
  const broken =
    PROMISES[command] && process.isAlone && !process.dead && succeeded(ending) && PROMISES[command](process);
  if (broken) world.violate(`${command} succeeded, but ${broken}`);
}
