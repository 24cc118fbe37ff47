// The sweeps of test/histories interrupt every command at every effect. These are the cases that they do not reach.
import { expect } from "vitest";
import { makeRoutine } from "../histories/errands.mjs";
import { nextEvening, putOnHold } from "../histories/outside.mjs";
import { ask, select } from "../histories/scenes.mjs";
import { after, story } from "../histories/user.mjs";
import { editEntry } from "../histories/workers.mjs";

story("import looks at the ledger again after arming", {}, async (world) => {
  const args = { prd: world.ids[0], trigger: await makeRoutine(world, world.ids[0], false) };
  const pause = after(world, `${args.trigger} on`, () => {
    editEntry(world, world.entries()[0], { claim: "tracking" });
    world.invariants.excuseDrift();
  });
  const { result } = await world.run(world.laptop, "import", { args, pause });
  expect(result).toMatchObject([{ result: "failed", notes: ["It is switched off again."] }]);
  expect(world.armed()).toEqual([]);
});

story("import does not finish a booking over a person's hold", {}, async (world, user) => {
  const args = { prd: world.ids[0], trigger: await makeRoutine(world, world.ids[0], false) };
  await user.ok("import", args);
  putOnHold(world, args.prd);
  expect((await user.run("import", args)).refusal.message).toBe(`PRD ${args.prd} is now needs-info`);
});

story("release looks at the routine again after releasing", {}, async (world, user) => {
  await user.book([0]);
  const [{ id, trigger, service }] = world.armed();
  const pause = after(world, "journal: end", () => {
    service.edit(trigger, { enabled: true });
    world.invariants.excuseDrift();
  });
  await world.run(world.laptop, "release", { args: { prd: id }, pause });
  expect(world.log.filter((line) => line.includes(`${trigger} off`))).toHaveLength(2);
  expect(world.armed()).toEqual([]);
});

story("a booking that is replaced and then skipped says that it will not run", {}, async (world, user) => {
  await user.book([0, 1], { runner: "local" });
  select(world, world.laptop, [0, 1], { runner: "routines" });
  const faults = [];
  const pause = after(world, "create  off", () => faults.push({ port: "ledger", kind: "outage" }));
  const { result } = await world.run(world.laptop, "apply", { faults, pause });
  expect(result[1]).toMatchObject({ result: "skipped", notes: [expect.stringContaining("will not run")] });
});

const inLedger = { tracker: "markdown", runner: "local", claims: "ledger" };

story("a new booking stamps the runs whose PRD is finished, and no others", inLedger, async (world, user) => {
  const args = await ask(world);
  await user.book([1]);
  expect(world.entries()[0]).toMatchObject({ id: args.prd, reconciled: false });

  editEntry(world, world.entries()[0], { "slices-closed": "#01 #02" });
  world.invariants.workerWrote(world.entries()[0].trigger);
  Object.assign(world.hub.pulls[0], { state: "closed", merged: true });
  expect((await user.plan()).changes).toEqual([]);
  await user.book([1, 2]);
  expect(world.entries()[0]).toMatchObject({ id: args.prd, reconciled: true });
});

story("reconcile keeps a result that /afk-worker left only on GitHub", { tracker: "github" }, async (world, user) => {
  await user.book([0]);
  const halting = { chance: () => false, weighted: () => "starts" };
  nextEvening(world, halting);
  await user.ok("reconcile");
  expect(world.entries()).toMatchObject([
    { reconciled: true, outcome: "halt-3d", rca: expect.stringContaining("no user stories") },
  ]);
});
