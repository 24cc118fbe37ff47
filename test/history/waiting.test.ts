// What one machine makes of a run that another has booked.
import { expect } from "vitest";
import { story } from "../histories/user.mjs";
import { editEntry } from "../histories/workers.mjs";

const LOCAL = { tracker: "markdown", runner: "local", claims: "ledger" };

async function reconcileAt(world, time) {
  world.now = Date.parse(time);
  await world.run(world.desktop, "reconcile");
  return world.entries()[0];
}

story("a late run is left alone until its window has closed", LOCAL, async (world, user) => {
  await user.book([0]);
  expect(world.entries()[0]).toMatchObject({ runner: "local", closes: Date.parse("2027-01-15T13:00:00Z") });
  expect(await reconcileAt(world, "2027-01-15T12:00:00Z")).toMatchObject({ phase: "scheduled", reconciled: false });
  world.laptop.local.bookings.clear();
  expect(await reconcileAt(world, "2027-01-15T13:01:00Z")).toMatchObject({ phase: "released", reconciled: true });
});

story("the entry follows a window that is changed", LOCAL, async (world, user) => {
  await user.book([0]);
  await user.book([0], { window: { start: "20:00", end: "06:00" } });
  expect(world.entries()[0].closes).toBe(Date.parse("2027-01-15T11:00:00Z"));
});

story("a booking of a runner that this afk does not have is never touched", LOCAL, async (world, user) => {
  await user.book([0]);
  editEntry(world, world.entries()[0], { runner: "mainframe" });
  const { text } = world.entries()[0];
  await world.run(world.desktop, "destroy");
  expect(await reconcileAt(world, "2027-01-17T00:00:00Z")).toMatchObject({ text });
});
