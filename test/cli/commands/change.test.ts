import { expect } from "vitest";
import { NIGHT, SLOTS } from "../../kit/fixtures.mjs";
import { anyTracker, scenario } from "../../kit/scenario.mjs";

const triggers = (w) => Object.fromEntries(w.armed().map(({ id, trigger }) => [id, trigger]));

scenario("a reorder keeps the routines, and a removal keeps the other slots", { ...anyTracker, prds: 3 }, async (w) => {
  const [a, b, c] = w.ids;
  await w.book([a, b, c]);
  const before = triggers(w);
  await w.book([c, a, b]);
  await w.assertBooked([c, a, b]);
  expect(triggers(w)).toEqual(before);

  await w.book([c, b]);
  await w.assertBooked([c, b]);
  w.assertReleased(a);
  expect(w.state(a)).toBe("tracking");
  expect(w.armed().map(({ slot }) => slot)).toEqual([SLOTS[0], SLOTS[2]]);
});

scenario("routines switched off, retimed or deleted, and a lost claim, are repaired", { booked: 4 }, async (w) => {
  const [off, retimed, deleted, unclaimed] = w.armed();
  w.service.edit(off.trigger, { enabled: false });
  w.service.edit(retimed.trigger, { run_once_at: SLOTS[5] });
  w.service.remove(deleted.trigger);
  w.setState(unclaimed.id, "tracking");
  expect((await w.json("plan")).changes.map(({ prd }) => prd).sort()).toEqual(w.ids);

  await w.ok("apply", "--auto-approve");
  await w.assertBooked(w.ids);
  expect(w.armed().map(({ slot }) => slot)).toEqual(SLOTS.slice(0, 4));
});

scenario("a booking whose worker has started is left alone", { booked: 2 }, async (w) => {
  const [started, waiting] = w.ids;
  w.now = "2027-01-15T01:30:00Z";
  w.worker.start(started);
  const left = () => [w.entry(started), w.state(started), w.comments(started)];
  const before = left();
  await w.ok("plan", "--detailed-exitcode");
  await w.book([waiting]);
  await w.ok("destroy", "--auto-approve");
  expect(left()).toEqual(before);
  w.assertReleased(waiting);
});

scenario("a stale claim is taken over, and its old routine is switched off", { booked: 1 }, async (w) => {
  const [id] = w.ids;
  const [old] = w.armed();
  w.advance(12);
  w.worker.refuse(id);
  expect((await w.json("queue")).prds).toMatchObject([{ queueable: false }]);
  w.advance(12.5);
  expect((await w.json("queue")).prds).toMatchObject([{ queueable: true, stale: true }]);

  await w.book([id], { night: "2027-01-15" });
  await w.assertBooked([id], "2027-01-15");
  expect(w.service.get(old.trigger).enabled).toBe(false);
  expect(w.entry(id, NIGHT)).toContain("claim: tracking");
});

scenario("a teammate's booking holds its slot and is never cancelled", { ...anyTracker, prds: 2 }, async (w) => {
  const [theirs, mine] = w.ids;
  await w.book([theirs], { cwd: w.clone("teammate", { email: "teammate@example.com" }) });
  const entry = w.entry(theirs);
  // Their routine is in their own account.
  w.service.remove(triggers(w)[theirs]);
  await w.book([mine]);
  expect(w.armed()).toMatchObject([{ id: mine, slot: SLOTS[1] }]);
  await w.ok("destroy", "--auto-approve");
  expect(w.entry(theirs)).toBe(entry);
  expect(w.rows()).toMatchObject([{ id: theirs }]);
});
