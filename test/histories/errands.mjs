// What a user does that takes more than one command. `run(command, args)` runs a command on the laptop.
import { rulesOf } from "../../src/runners/index.ts";
import { startLocalRun } from "./workers.mjs";

export const succeeded = ({ result }) => result?.every((outcome) => outcome.result === "done") ?? false;

/** The PRDs that a refusal is about. Any other problem in it is undefined. */
export const refusedIn = (refusal) =>
  refusal?.diagnostics?.map(({ summary }) => summary.match(/^PRD (\d+) (is not queueable|has an armed)/)?.[1]) ?? [];

/** `gist` is the same for two plans that would do the same. */
export async function planOf(world, machine) {
  const { result: plan, refusal } = await world.run(machine, "plan");
  const changes = plan?.changes.map(({ request, ...rest }) => [rest, request && rulesOf(request).substanceOf(request)]);
  const gist = JSON.stringify([changes, plan?.timetable, plan?.warnings, refusal?.diagnostics]);
  return { plan, gist, refused: refusedIn(refusal) };
}

/** After a pull, the laptop has another machine's selection file. */
export async function underFileOf(world, { selection, user }, act) {
  const { laptop } = world;
  const own = laptop.selection;
  world.note("The laptop has a teammate's file", "teammate's file");
  Object.assign(laptop, { selection, fileOwner: user });
  await act();
  Object.assign(laptop, { selection: own, fileOwner: undefined });
}

/** Lists the PRD, and makes its routine by hand from the plan's request. Undefined where the plan has none for it. */
export async function makeRoutine(world, prd, enabled) {
  const { laptop } = world;
  if (laptop.selection.runner !== "routines" || laptop.selection.prds.includes(prd)) return undefined;
  laptop.selection = { ...laptop.selection, prds: [...laptop.selection.prds, prd] };
  const { plan } = await planOf(world, laptop);
  const change = plan?.changes.find((each) => each.action === "create" && each.prd === prd);
  if (!change) return undefined;
  const trigger = laptop.service.add({ ...change.request, enabled });
  world.note(`${trigger} is made by hand for ${prd}`);
  world.invariants.excuseDrift();
  return trigger;
}

export async function importRoutine(world, prd, enabled, run) {
  const trigger = await makeRoutine(world, prd, enabled);
  if (!trigger || succeeded(await run("import", { prd, trigger }))) return;
  if (succeeded(await world.run(world.laptop, "import", { args: { prd, trigger } }))) return;
  const isBooked = world.entries().some((entry) => entry.trigger === trigger && entry.phase === "scheduled");
  if (!isBooked) world.laptop.service.remove(trigger);
}

export async function runNow(world, prd, run) {
  const ended = await run("run", { prd });
  if (!succeeded(ended)) return;
  const booking = world.localBooking(ended.result.at(-1).trigger);
  if (booking.state === "armed") startLocalRun(world, world.laptop.local, booking.id);
  else booking.isHeld = booking.state === "started";
  world.invariants.excuseDrift();
}

/** Answers the newest question. An answer that was interrupted is given again. */
export async function answerQuestion(world, run) {
  const entry = world
    .entries()
    .findLast(({ questions, answers, dismissed }) => questions[0] && !answers[0] && !dismissed);
  if (!entry) return;
  const args = { prd: entry.id, slice: entry.questions[0].slice, text: "The blue one." };
  const first = await run("answer", args);
  if (first.refusal?.message.includes("has no question")) return;
  if (!succeeded(first) && !succeeded(await world.run(world.laptop, "answer", { args })) && first.isAlone)
    world.violate("An answer could not be given again");
}
