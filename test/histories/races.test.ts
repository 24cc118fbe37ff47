// Races between two machines that are too rare for the random histories of `npm test` to meet.
import { expect } from "vitest";
import { select } from "./scenes.mjs";
import { settle } from "./settle.mjs";
import { after, story } from "./user.mjs";
import { endOwnRun, startWorker } from "./workers.mjs";

const TWO_NIGHTS_OF_ONE_SLOT = { nights: 2, window: { start: "20:00", end: "22:00" } };

function apply(world, machine, places, settings) {
  select(world, machine, places, settings);
  return world.run(machine, "apply");
}

for (const [change, settings, places, edit, armed] of [
  ["runner", {}, [0], { runner: "local" }, ["0 15T01:07"]],
  ["night", TWO_NIGHTS_OF_ONE_SLOT, [1, 0], {}, ["1 15T01:07", "0 16T01:07"]],
]) {
  const name = `a change of ${change} switches off the old routine that the user's other machine has armed again`;
  story(name, { cloudWorker: "builtin", ...settings }, async (world, user) => {
    await user.book([0]);
    const [{ trigger, service }] = world.armed();
    select(world, world.laptop, places, edit);
    const pause = after(world, `${trigger} off`, () => apply(world, world.desktop, [0]));
    const { result } = await world.run(world.laptop, "apply", { pause });
    expect(world.log).toContainEqual(expect.stringContaining(`desktop: update ${trigger} on`));
    expect(result.filter(({ error }) => error)).toEqual([]);
    expect([service.get(trigger).enabled, user.armed()]).toEqual([false, armed]);
    await settle(world);
  });
}

story(
  "a release puts back the label of a teammate who booked meanwhile",
  { tracker: "github" },
  async (world, user) => {
    await user.book([0]);
    const [prd] = world.ids;
    // The teammate finds the label still on, and so does not add it.
    const pause = after(world, `POST /issues/${prd}/comments`, () => apply(world, world.teammate, [0]));
    await world.run(world.laptop, "release", { args: { prd }, pause });
    expect(world.log).toContain(`  laptop: DELETE /issues/${prd}/labels/scheduled`);
    expect([world.armed(), world.isClaimed(prd)]).toMatchObject([[{ id: prd, service: world.teammate.service }], true]);
    await settle(world);
  },
);

story(
  "a change of runner switches off the routine that a teammate's release could not reach",
  {},
  async (world, user) => {
    await user.book([0]);
    const [{ id, trigger, service }] = world.armed();
    await world.run(world.teammate, "release", { args: { prd: id } });
    expect(service.get(trigger).enabled).toBe(true);

    await user.book([0], { runner: "local" });
    expect(world.armed()).toMatchObject([{ id, isLocal: true }]);
    await settle(world);
  },
);

for (const [change, before] of [
  ["booking", [1]],
  ["move", [0, 1]],
]) {
  const name = `a ${change} that the user's other machine cancels midway leaves no label`;
  story(name, { tracker: "github" }, async (world, user) => {
    await user.book(before);
    select(world, world.laptop, [1, 0]);
    const pause = after(world, 'push "Book', () => apply(world, world.desktop, [1]));
    const { result } = await world.run(world.laptop, "apply", { pause });
    expect(result.at(-1).error.summary).toContain("changed from elsewhere");
    expect([user.armed(), world.isClaimed(world.ids[0])]).toEqual([["1 15T01:07"], false]);
    await settle(world);
  });
}

story(
  "one apply finishes the cancel of an afk run and books its PRD, which has had a slot that night",
  { runner: "local", claims: "ledger", tracker: "markdown" },
  async (world, user) => {
    const [prd] = world.ids;
    await user.book([0]);
    const [first] = world.armed();
    world.now = first.slot;
    startWorker(world, first);
    endOwnRun(world, world.entries()[0], "question");
    await user.ok("answer", { prd, slice: world.slicesOf(prd)[1], text: "The blue one." });
    const { trigger } = (await user.ok("run", { prd })).at(-1);
    // A destroy got no further than this.
    world.localBooking(trigger).state = "off";
    world.invariants.excuseDrift();
    await user.ok("apply");
    expect([user.armed(), (await user.plan()).changes]).toEqual([["0 15T03:07"], []]);
  },
);
