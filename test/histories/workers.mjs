// What workers do, as far as the ledger, the tracker and GitHub show it.
import { HOUR } from "../../src/core/time.ts";
import { finishEntry, missEntry, startEntry } from "../../src/ledger/edits.ts";
import { REPO_URL } from "../kit/fixtures.mjs";

const push = (world, files) => world.branch.push("outside", world.now, { files });
const isOpen = (entry) => entry.phase === "scheduled" && !entry.reconciled;

export function editEntry(world, { path, text }, fields) {
  const set = (before, [key, value]) => before.replace(new RegExp(`^${key}:.*`, "m"), `${key}: ${value}`);
  push(world, [{ path, after: Object.entries(fields).reduce(set, text) }]);
}

function label(world, id, isWorking) {
  const issue = world.github?.get(id);
  if (!issue) return;
  issue.labels = issue.labels.filter((name) => name !== "scheduled" && name !== "in-progress");
  if (isWorking) issue.labels.push("in-progress");
  world.invariants.workerLabelled(id, isWorking);
}

function takeClaim(world, entry) {
  push(world, startEntry(entry, { at: world.now }));
  label(world, entry.id, true);
  world.invariants.workerWrote(entry.trigger);
}

/** A local run goes by its own id, so it takes no other booking's claim. */
export function startLocalRun(world, store, trigger) {
  const booking = store.bookings.get(trigger);
  const entry = world.entries().find((each) => each.trigger === trigger && isOpen(each));
  const isTooLate = Date.parse(booking.request.closes) <= world.now;
  booking.state = !entry ? "off" : isTooLate || world.holds.has(entry.id) ? "missed" : "started";
  world.note(`${trigger} has its turn, and is ${booking.state}`, "local run");
  if (booking.state === "missed") push(world, missEntry(entry, "It could not start."));
  if (booking.state === "started") {
    Object.assign(booking, { startedAt: world.now, isHeld: true });
    takeClaim(world, entry);
  }
}

/** The built-in worker is told its night, and /afk-worker goes by the claim alone. Neither knows its routine. */
function startRoutine(world, { id, slot, trigger, service }) {
  service.fire(trigger);
  const isOwn = world.cloudWorker === "builtin";
  const isItsOwn = (entry) => isOpen(entry) && entry.night === world.nightOf(slot) && world.now - entry.slot < 2 * HOUR;
  const entry = world
    .entries()
    .findLast((each) => each.id === id && (isOwn ? isItsOwn(each) : each.phase === "scheduled"));
  const starts = world.github && !isOwn ? world.isClaimed(id) : entry !== undefined;
  world.note(`${trigger} fires, and the worker of ${id} ${starts ? "starts" : "exits"}`, "worker");
  if (!starts) return;
  if (entry && entry.trigger !== trigger) world.invariants.claimTakenFrom(entry.trigger);
  if (isOwn) takeClaim(world, entry);
  else if (world.github) {
    label(world, id, true);
    world.labelWorkers.add(id);
  } else {
    editEntry(world, entry, { claim: "in-progress" });
    world.invariants.workerWrote(entry.trigger);
  }
}

export function startWorker(world, booking) {
  world.noteOrphan(booking);
  if (booking.isLocal) startLocalRun(world, booking.service, booking.trigger);
  else startRoutine(world, booking);
  world.invariants.excuseDrift();
}

function openPull(world, { id, assignment: { branch } }) {
  const open = world.hub.pulls.find((pull) => pull.branch === branch && pull.state === "open" && !pull.fork);
  const pull = open ?? world.hub.pull(900 + world.hub.issues.size, `Feature ${id}`, { branch });
  pull.checks = [];
  return `${REPO_URL}/pull/${pull.number}`;
}

/** A run of one of afk's own workers ends as a `success`, with a `question` on its last slice, or `stopped`. */
export function endOwnRun(world, entry, ending) {
  const [first, last] = world.slicesOf(entry.id);
  const results = {
    success: () => ({ outcome: "success", closed: [first, last], pr: openPull(world, entry) }),
    question: () => ({
      ...{ outcome: "halt-3d", cause: "question", closed: [first], needsInfo: [last], pr: openPull(world, entry) },
      questions: [{ slice: last, question: "Which one?" }],
    }),
    stopped: () => ({ outcome: "halt-3a", cause: "stopped" }),
  };
  const usual = { closed: [], needsInfo: [], left: [], questions: [], startedAt: world.now, endedAt: world.now };
  world.note(`The run of ${entry.id} ends: ${ending}`, ending);
  push(world, finishEntry(entry, { ...usual, ...results[ending]() }));
  world.invariants.workerWrote(entry.trigger);
  if (!world.labelWorkers.has(entry.id)) label(world, entry.id, false);
  const booking = world.localBooking(entry.trigger);
  if (booking) Object.assign(booking, { state: "ended", isHeld: false });
}

function endSkillsRun(world, id, entry, succeeds) {
  world.note(`The worker of ${id} ${succeeds ? "succeeds" : "halts"}`);
  if (entry) {
    const success = { claim: "done", outcome: "success", pr: `${REPO_URL}/pull/800` };
    editEntry(world, entry, succeeds ? success : { claim: "tracking", outcome: "refusal-1d" });
    return world.invariants.workerWrote(entry.trigger);
  }
  label(world, id, false);
  world.labelWorkers.delete(id);
  if (succeeds) world.hub.pull(900 + world.hub.issues.size, `Work (#${id})`, { branch: `feature/${id}-work` });
  else world.hub.comment(id, "## Halt RCA\n\nIt has no user stories.");
}

export function finishWorkers(world, random) {
  for (const entry of world.entries().filter(({ phase }) => phase === "working")) {
    const booking = world.localBooking(entry.trigger);
    if ((booking && !booking.isHeld) || random.chance(0.3)) continue;
    if (entry.assignment) endOwnRun(world, entry, random.weighted({ success: 2, question: 3, stopped: 1 }));
    else endSkillsRun(world, entry.id, entry, random.chance(0.5));
  }
  for (const id of world.labelWorkers) if (!random.chance(0.3)) endSkillsRun(world, id, undefined, random.chance(0.5));
}
