// What happens around afk: time passes, machines go down, and people change things by hand.
import { DAY, HOUR } from "../../src/core/time.ts";
import { workerBody } from "../kit/fixtures.mjs";
import { iso } from "../kit/service.mjs";
import { OTHER_REPO, parentPath, STRANGER } from "./names.mjs";
import { editEntry, finishWorkers, startLocalRun, startWorker } from "./workers.mjs";

/** A living `afk work` takes up the runs that were cut off, and those whose `afk run` died. */
function goOn(world) {
  for (const { local } of world.machines.filter(({ local }) => local.isWatched)) {
    for (const booking of local.bookings.values()) {
      if (booking.state === "started") booking.isHeld = true;
      if (booking.state === "armed" && !booking.request.closes) startLocalRun(world, local, booking.id);
    }
  }
}

export function passTime(world, random, ms) {
  const until = world.now + ms;
  goOn(world);
  if (ms >= HOUR) finishWorkers(world, random);
  for (const booking of world.armed().sort((a, b) => a.slot - b.slot)) {
    if (booking.slot > until || (booking.isLocal && !booking.service.isWatched)) continue;
    world.now = Math.max(world.now, booking.slot);
    const fate = booking.isLocal ? "starts" : random.weighted({ starts: 8, silent: 1, refused: 1 });
    if (fate === "starts") startWorker(world, booking);
    else {
      world.noteOrphan(booking);
      world.note(`${booking.trigger} fires: ${fate}`);
      booking.service[fate === "silent" ? "fire" : "refuseRun"](booking.trigger);
    }
  }
  world.now = until;
  world.note(`It is ${iso(until)}`);
  world.invariants.excuseDrift();
}

/** To 18:00 on the next day. A file of several nights stays until its last is over, and any other is emptied. */
export function nextEvening(world, random) {
  world.night = iso(Date.parse(world.night) + DAY).slice(0, 10);
  passTime(world, random, Date.parse(world.night) + 23 * HOUR - world.now);
  finishWorkers(world, random);
  for (const machine of world.machines) {
    const { night, nights } = machine.selection;
    if (Date.parse(night) + nights * DAY <= Date.parse(world.night))
      machine.selection = { ...machine.selection, night: world.night, prds: [] };
  }
}

const setStatus = (text, state) => text.replace(/^Status: .*/m, `Status: ${state}`);

const DRIFTS = {
  "released in the ledger"(world, { trigger }) {
    const entry = world.entries().find((each) => each.trigger === trigger && each.phase === "scheduled");
    if (entry) editEntry(world, entry, { claim: "tracking", reconciled: world.night });
  },
  "unclaimed in the tracker"(world, { id }) {
    const [issue, path, { clone }] = [world.github?.get(id), parentPath(id), world.laptop];
    if (issue) issue.labels = issue.labels.filter((label) => label !== "scheduled");
    else clone.commit(path, clone.head(path).replace("Status: scheduled", "Status: tracking"));
  },
};

const ROUTINE_DRIFTS = {
  "switched off": (_, { service, trigger }) => service.edit(trigger, { enabled: false }),
  deleted: (_, { service, trigger }) => service.remove(trigger),
  retimed: (_, { service, trigger, slot }, random) =>
    service.edit(trigger, { run_once_at: iso(slot + (1 + random.below(5)) * HOUR) }),
  "given another prompt": (_, { service, trigger, slot }) =>
    service.edit(trigger, { job_config: workerBody({ id: "999", slot }).job_config }),
};

const LOCAL_DRIFTS = {
  deleted: (_, { service, trigger }) => service.bookings.delete(trigger),
  "on a machine that restarts"(_, { service }) {
    service.isWatched = false;
    for (const booking of service.bookings.values()) booking.isHeld = false;
  },
};

export function drift(world, random) {
  const booking = random.pick(world.armedFor(world.laptop));
  if (!booking) return;
  const [name, act] = random.pick(Object.entries({ ...DRIFTS, ...(booking.isLocal ? LOCAL_DRIFTS : ROUTINE_DRIFTS) }));
  world.note(`${booking.trigger} (${booking.id}) is ${name}`, "drift");
  act(world, booking, random);
  world.invariants.excuseDrift();
}

/** Workers of the account's other repos, and enough other routines to cut the service's list short. */
export function crowdAccount(world, random) {
  const slot = iso(world.now + (1 + random.below(12)) * HOUR);
  const body = workerBody({ id: OTHER_REPO.prd, slot, repoUrl: `https://github.com/acme/${OTHER_REPO.name}` });
  const others = random.pick([0, 20]);
  for (let n = 0; n < others; n++) world.laptop.service.add({ ...body, name: "Digest", enabled: false });
  world.laptop.service.add(body);
  world.note(`The account gains a worker at ${slot} and ${others} other routines`);
}

/** The user sets a PRD to `needs-info`. In markdown that is a commit on their laptop. */
export function putOnHold(world, id) {
  const [issue, path, { clone }] = [world.github?.get(id), parentPath(id), world.laptop];
  if (clone.drafts.has(path)) return;
  if (issue) issue.labels = [...issue.labels.filter((label) => label !== "tracking"), "needs-info"];
  else clone.commit(path, setStatus(clone.head(path), "needs-info"));
  world.holds.add(id);
  world.note(`${id} is put on hold`, "hold");
  world.invariants.excuseDrift();
}

export function deleteLedger(world) {
  world.note("The ledger's branch is deleted", "ledger deleted");
  for (const { id, trigger, reconciled } of world.entries()) {
    const isArmed = world.armed().some((each) => each.trigger === trigger);
    if (!isArmed && (!reconciled || world.isClaimed(id))) world.orphans.add(id);
  }
  world.startLedger();
  world.invariants.ledgerDeleted();
}

/** To git, a machine's earlier commits are somebody else's from now on. */
export function changeEmail(world, machine) {
  machine.user += "+";
  world.note(`${machine.name} has another email`, "email");
}

/** A person with rights reviews one of afk's open PRs, or its CI fails, or it is merged or closed. */
export function reviewPull(world, random) {
  const pull = random.pick(world.hub.pulls.filter(({ state, fork }) => state === "open" && !fork));
  if (!pull) return;
  const fate = random.weighted({ review: 2, red: 2, merged: 1, closed: 1 });
  world.note(`PR #${pull.number} of ${pull.branch}: ${fate}`);
  if (fate === "review") pull.reviews.push({ state: "CHANGES_REQUESTED", body: "Rename it.", at: iso(world.now) });
  else if (fate === "red") pull.checks = ["failure"];
  else Object.assign(pull, { state: "closed", merged: fate === "merged", mergedAt: iso(world.now) });
}

/** Everything that somebody with no rights can do to this PRD on a public repo. */
export function meddle(world, id) {
  const { hub } = world;
  const by = STRANGER;
  const number = () => 2000 + hub.issues.size;
  const branch = world.entries().findLast((entry) => entry.id === id)?.assignment?.branch ?? `feature/${id}-work`;
  world.note(`A stranger meddles with ${id}`, "stranger");
  for (const pull of hub.pulls)
    pull.reviews.push({ state: "CHANGES_REQUESTED", body: `By ${by}`, by, at: iso(world.now) });
  hub.pull(number(), `PRD ${id} by ${by}`, { branch, by, fork: `${by}/shop`, body: `Closes #${Number(id)}` });
  if (!world.github) return;
  hub.issue(number(), `[AFK] By ${by}`, { by, body: `Parent: #${id}` });
  hub.comment(id, `## Halt RCA\n\nBy ${by}`, by);
  hub.comment(id, `Scheduled for ${iso(world.now + 5 * HOUR)} via /afk-fanout (routine trig_${by}).`, by);
  hub.comment(world.slicesOf(id)[0], `This is built, says ${by}.\n\n**verify-after:** staging`, by);
}
