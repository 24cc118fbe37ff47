import { describe, expect, test } from "vitest";
import { DAY } from "../../src/core/time.ts";
import { underFileOf } from "../histories/errands.mjs";
import { crowdAccount, putOnHold } from "../histories/outside.mjs";
import { ask, select } from "../histories/scenes.mjs";
import { story } from "../histories/user.mjs";
import { at, Evening } from "../kit/evening.mjs";

const TWO_SLOTS = { window: { start: "20:00", end: "00:00" } };
const summaries = ({ refusal }) => refusal.diagnostics.map(({ summary }) => summary);

describe.each(["routines", "local"])("on %s", (runner) => {
  const weekend = { runner, nights: 2, ...TWO_SLOTS };

  story("overflow flows into the next night, and a PRD can change its night", weekend, async (world, user) => {
    await user.book([0, 1, 2]);
    expect(user.armed()).toEqual(["0 15T01:07", "1 15T03:07", "2 16T01:07"]);
    await user.book([2, 1, 0]);
    expect(user.armed()).toEqual(["2 15T01:07", "1 15T03:07", "0 16T01:07"]);
    const open = world.entries().filter(({ reconciled }) => !reconciled);
    expect(open.map(({ night }) => night)).toEqual(["2027-01-14", "2027-01-14", "2027-01-15"]);
    expect((await user.plan()).changes).toEqual([]);
  });

  story("with a night fewer, its PRDs move up or become overflow", weekend, async (world, user) => {
    await user.book([0, 1, 2, 3]);
    await user.book([0, 2, 3], { nights: 1 });
    expect(user.armed()).toEqual(["0 15T01:07", "2 15T03:07"]);
    expect(await user.plan()).toMatchObject({ changes: [], overflow: [world.ids[3]] });
  });

  story("a later night's booking that the file does not list stays, and is named", weekend, async (_, user) => {
    await user.book([0, 1, 2]);
    await user.book([0, 1], { nights: 1 });
    expect((await user.plan()).notes.join()).toContain("afk destroy --night 2027-01-15");
    await user.ok("destroy", { night: "2027-01-15" });
    expect(user.armed()).toEqual(["0 15T01:07", "1 15T03:07"]);
  });

  story("a hold cancels a booking, in any night, and its state stays", weekend, async (world, user) => {
    await user.book([0, 1, 2]);
    for (const place of [0, 2]) putOnHold(world, world.ids[place]);
    await user.book([0, 1], { nights: 1 });
    expect(user.armed()).toEqual(["1 15T03:07"]);
    const { changes, notes } = await user.plan();
    expect([changes, notes]).toEqual([[], [`${world.ids[0]} gets no slot, as it is now needs-info.`]]);
  });

  story("a teammate's file books around the user's night", { runner, ...TWO_SLOTS }, async (world, user) => {
    await user.book([0]);
    select(world, world.teammate, [1, 2, 0]);
    await underFileOf(world, world.teammate, async () => {
      await user.ok("apply");
      expect((await user.plan()).notes[0]).toContain("belongs to teammate");
    });
    expect(user.armed()).toEqual(["0 15T01:07", "1 15T03:07"]);
  });

  story("a model that is removed is a change", { runner, model: "opus" }, async (_, user) => {
    await user.book([0]);
    expect(await user.book([0], { model: undefined })).toMatchObject([{ action: "repair" }]);
    expect((await user.plan()).changes).toEqual([]);
  });
});

story("another runner replaces each booking in its slot", {}, async (world, user) => {
  await user.book([0, 1]);
  for (const runner of ["local", "routines"]) {
    await user.book([0, 1], { runner });
    expect(user.armed()).toEqual(["0 15T01:07", "1 15T03:07"]);
    expect(world.armed().map(({ isLocal = false }) => isLocal)).toEqual([runner === "local", runner === "local"]);
  }
});

story("a follow-up is not handed to /afk-worker by a change of runner", { runner: "local" }, async (world, user) => {
  await user.ok("answer", await ask(world));
  await user.book([0]);
  select(world, world.laptop, [0], { runner: "routines" });
  expect(summaries(await user.run("apply"))).toEqual([`PRD ${world.ids[0]} is not queueable`]);
  expect(world.armed()).toMatchObject([{ isLocal: true }]);
});

story("a local booking that another machine took over is in nobody's way", { runner: "local" }, async (world, user) => {
  await user.book([0]);
  await world.run(world.desktop, "apply");
  await user.book([1]);
  await user.book([1, 0]);
  expect(user.armed()).toEqual(["1 15T01:07", "0 15T03:07"]);
});

story("another repo's worker is in the timetable with no name", {}, async (world, user) => {
  crowdAccount(world, { below: () => 2, pick: () => 0 });
  await user.book([0]);
  expect((await user.plan()).timetable[0]).toMatchObject({ prd: "-", title: "another repo", status: "elsewhere" });
});

test("a PRD that ran in the first night of a week is not booked again in its last", () => {
  const evening = new Evening("12");
  evening.ran("1", { night: evening.selection.night, slot: at("20:07"), outcome: "halt-3a", assignment: undefined });
  evening.selection.nights = 7;
  evening.now += 6 * DAY;
  expect(evening.changes("12")).toEqual(["create 2 20:07"]);
});
