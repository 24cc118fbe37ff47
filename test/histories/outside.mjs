// What happens around afk: time passes, workers run, and people change things by hand.
import { DAY, HOUR } from "../../src/core/time.ts";
import { REPO_URL, workerBody } from "../kit/fixtures.mjs";
import { iso } from "../kit/service.mjs";
import { parentPath } from "./world.mjs";

function editEntry(world, { path, text }, fields) {
  const set = (before, [key, value]) => before.replace(new RegExp(`^${key}:.*`, "m"), `${key}: ${value}`);
  world.branch.push("outside", world.now, { files: [{ path, after: Object.entries(fields).reduce(set, text) }] });
}

function report(world, entry, fields) {
  editEntry(world, entry, fields);
  world.invariants.workerWrote(entry.path);
}

/** Like /afk-worker, it goes by the claim alone, and is told neither its night nor its routine. */
export function startWorker(world, { id, trigger, service }) {
  service.fire(trigger);
  const entry = world.entries().findLast((each) => each.id === id && each.phase === "scheduled");
  const starts = world.github ? world.isClaimed(id) : entry !== undefined;
  world.note(`${trigger} fires, and the worker of ${id} ${starts ? "starts" : "exits"}`, "worker");
  if (starts && entry && entry.trigger !== trigger) world.invariants.claimTakenFrom(entry.trigger);
  if (starts && world.github) {
    world.github.get(id).labels = ["tracking", "in-progress"];
    world.invariants.workerLabelled(id, true);
  } else if (starts) report(world, entry, { claim: "in-progress" });
  world.invariants.excuseDrift();
}

function finishWorkers(world, random) {
  for (const id of world.ids) {
    const entry = world.entries().find((each) => each.id === id && each.phase === "working");
    const issue = world.github?.get(id);
    if (!(entry || issue?.labels.includes("in-progress")) || random.chance(0.3)) continue;
    const succeeds = random.chance(0.5);
    world.note(`The worker of ${id} ${succeeds ? "succeeds" : "halts"}`);
    if (entry) {
      const success = { claim: "done", outcome: "success", pr: `${REPO_URL}/pull/900` };
      report(world, entry, succeeds ? success : { claim: "tracking", outcome: "refusal-1d" });
      continue;
    }
    issue.labels = ["tracking"];
    world.invariants.workerLabelled(id, false);
    if (succeeds) world.github.pull(900 + world.github.issues.size, `Work (#${id})`, { branch: `feature/${id}-work` });
    else world.github.comment(id, "## Halt RCA\n\nIt has no user stories.");
  }
}

export function passTime(world, random, ms) {
  const until = world.now + ms;
  if (ms >= HOUR) finishWorkers(world, random);
  for (const routine of world.armed().sort((a, b) => a.slot - b.slot)) {
    if (routine.slot > until) break;
    world.now = Math.max(world.now, routine.slot);
    const fate = random.weighted({ starts: 6, silent: 1, refused: 1 });
    if (fate === "starts") startWorker(world, routine);
    else {
      world.note(`${routine.trigger} fires: ${fate}`);
      routine.service[fate === "silent" ? "fire" : "refuseRun"](routine.trigger);
    }
  }
  world.now = until;
  world.note(`It is ${iso(until)}`);
}

/** To 18:00 on the next day, with empty selection files. */
export function nextEvening(world, random) {
  world.night = iso(Date.parse(world.night) + DAY).slice(0, 10);
  passTime(world, random, Date.parse(world.night) + 23 * HOUR - world.now);
  finishWorkers(world, random);
  for (const machine of world.machines) machine.selection = { ...machine.selection, night: world.night, prds: [] };
}

const DRIFTS = {
  "switched off": (_, { service, trigger }) => service.edit(trigger, { enabled: false }),
  deleted: (_, { service, trigger }) => service.remove(trigger),
  retimed: (_, { service, trigger, slot }, random) =>
    service.edit(trigger, { run_once_at: iso(slot + (1 + random.below(5)) * HOUR) }),
  "given another prompt": (_, { service, trigger, slot }) =>
    service.edit(trigger, { job_config: workerBody({ id: "999", slot }).job_config }),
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

export function drift(world, random) {
  const routine = random.pick(world.armed().filter(({ service }) => service === world.laptop.service));
  if (!routine) return;
  const [name, act] = random.pick(Object.entries(DRIFTS));
  world.note(`${routine.trigger} (${routine.id}) is ${name}`, "drift");
  act(world, routine, random);
  world.invariants.excuseDrift();
}

/** Workers of the account's other repos, and enough other routines to cut the service's list short. */
export function crowdAccount(world, random) {
  const slot = iso(world.now + (1 + random.below(12)) * HOUR);
  const body = workerBody({ id: "77", slot, repoUrl: "https://github.com/acme/site" });
  const others = random.pick([0, 20]);
  for (let n = 0; n < others; n++) world.laptop.service.add({ ...body, name: "Digest", enabled: false });
  world.laptop.service.add(body);
  world.note(`The account gains a worker at ${slot} and ${others} other routines`);
}
