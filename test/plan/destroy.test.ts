import { expect, test } from "vitest";
import { planDestroy } from "../../src/plan/destroy.ts";
import { changeEmail, crowdAccount, deleteLedger } from "../histories/outside.mjs";
import { select } from "../histories/scenes.mjs";
import { story } from "../histories/user.mjs";
import { editEntry } from "../histories/workers.mjs";
import { Evening } from "../kit/evening.mjs";

const cutListShort = (world) => crowdAccount(world, { below: () => 11, pick: () => 20 });
const outage = (port) => [{ port, kind: "outage" }];

for (const runner of ["routines", "local"]) {
  story(`destroy on ${runner} needs neither the old email nor the ledger`, { runner }, async (world, user) => {
    await user.book([0, 1]);
    changeEmail(world, world.laptop);
    await user.ok("destroy");
    expect(user.armed()).toEqual([]);

    await user.book([0, 1]);
    deleteLedger(world);
    cutListShort(world);
    await user.ok("destroy");
    expect([user.armed(), world.ids.filter((id) => world.isClaimed(id))]).toEqual([[], []]);
  });

  story(
    `with origin down, destroy on ${runner} switches off and says what is left`,
    { runner },
    async (world, user) => {
      await user.book([0, 1]);
      const { result } = await user.run("destroy", {}, outage("ledger"));
      expect(user.armed()).toEqual([]);
      expect(result[0]).toMatchObject({ result: "failed", notes: [expect.stringContaining("It is switched off")] });
      await user.ok("destroy");
      expect(world.ids.filter((id) => world.isClaimed(id))).toEqual([]);
    },
  );
}

story(
  "with GitHub down, destroy switches off, and a later one takes the labels",
  { tracker: "github" },
  async (world, user) => {
    await user.book([0, 1]);
    const { result } = await user.run("destroy", {}, outage("github"));
    expect([user.armed(), result.map((outcome) => outcome.result)]).toEqual([[], ["failed", "failed"]]);
    await user.ok("destroy");
    expect(world.ids.filter((id) => world.isClaimed(id))).toEqual([]);
  },
);

story("another machine's booking is the user's under any email", {}, async (world, user) => {
  select(world, world.desktop, [0]);
  await world.run(world.desktop, "apply");
  changeEmail(world, world.laptop);
  cutListShort(world);
  select(world, world.laptop, [], { runner: "local" });
  await user.ok("destroy");
  expect(user.armed()).toEqual([]);
});

story("with no ledger and no whole list, comments name the routines", { tracker: "github" }, async (world, user) => {
  select(world, world.desktop, [0]);
  await world.run(world.desktop, "apply");
  deleteLedger(world);
  cutListShort(world);
  await user.ok("destroy");
  expect(user.armed()).toEqual([]);
});

story(
  "apply makes no second routine beside a lost one",
  { tracker: "markdown", claims: "ledger" },
  async (world, user) => {
    await user.book([0]);
    deleteLedger(world);
    cutListShort(world);
    expect((await user.run("apply")).refusal.message).toContain("has an armed routine that is not in the ledger");
  },
);

story("a routine is switched off although a worker was started by hand before it", {}, async (world, user) => {
  await user.book([0]);
  editEntry(world, world.entries()[0], { claim: "in-progress" });
  world.invariants.excuseDrift();
  cutListShort(world);
  await user.ok("destroy");
  expect([user.armed(), world.entries()[0].phase, world.isClaimed(world.ids[0])]).toEqual([[], "working", true]);
});

story("a teammate's booking stays, also where the user has a stray routine for it", {}, async (world, user) => {
  await user.book([0]);
  deleteLedger(world);
  if (world.github) world.github.get(world.ids[0]).labels = ["tracking"];
  world.invariants.excuseDrift();
  const [{ trigger, service }] = world.armed();
  service.edit(trigger, { enabled: false });
  select(world, world.teammate, [0]);
  await world.run(world.teammate, "apply");
  service.edit(trigger, { enabled: true });
  world.invariants.excuseDrift();

  await user.ok("destroy");
  expect(world.armed().map((each) => each.service)).toEqual([world.teammate.service]);
  expect(world.isClaimed(world.ids[0], [world.laptop])).toBe(true);
});

story("with the service down, destroy names a routine that was released from outside", {}, async (world, user) => {
  await user.book([0]);
  const [entry] = world.entries();
  editEntry(world, entry, { claim: "tracking", reconciled: world.night });
  world.invariants.excuseDrift();
  const { result } = await user.run("destroy", {}, outage("service"));
  expect(result[0]).toMatchObject({
    result: "failed",
    notes: expect.arrayContaining([expect.stringContaining(entry.trigger)]),
  });
});

test("destroy names a booking that is stacked on the one that it cancels", () => {
  const evening = new Evening().book("12");
  evening.entry("2").assignment = { branch: "feature/2", todo: [], checks: [], after: "1" };
  const notesFor = (prds) => planDestroy(evening.existing, { prds, now: evening.now }).notes;
  expect(notesFor(["1"])).toEqual(["2 builds on 1, so it may not start. To cancel it too: afk destroy 2"]);
  expect(notesFor(["1", "2"])).toEqual([]);
});
