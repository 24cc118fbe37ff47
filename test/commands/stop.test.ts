import { expect } from "vitest";
import { SLOTS, workerBody } from "../support/fixtures.mjs";
import { scenario } from "../support/scenario.mjs";

scenario("destroy cancels one or all, despite a broken file and uncommitted work", { prds: 2 }, async (w) => {
  const [first, second] = w.ids;
  await w.book(w.ids);
  w.write({ "tonight.afk.yaml": "prds: [", "README.md": "Half a thought\n" });
  await w.ok("destroy", first, "--auto-approve");
  w.assertReleased(first);
  expect(w.armed()).toMatchObject([{ id: second, slot: SLOTS[1] }]);

  await w.ok("destroy", "--auto-approve");
  w.assertReleased(second);
  expect(w.ids.map((id) => w.state(id))).toEqual(["tracking", "tracking"]);
  expect(w.dirt()).toEqual([" M README.md"]);
});

scenario("destroy in an outage releases the claim, and a later run disarms", { prds: 1 }, async (w) => {
  await w.book(w.ids);
  const [{ id, trigger }] = w.armed();
  w.service.fail({ action: "update", status: 400, times: Infinity });
  expect((await w.fails("destroy", "--auto-approve")).text).toContain(trigger);
  expect(w.state(id)).toBe("tracking");
  expect(w.entry(id)).toMatch(/claim: tracking.*reconciled: -/s);

  w.service.heal();
  await w.ok("destroy", "--auto-approve");
  w.assertReleased(id);
  expect(w.entry(id)).toContain("reconciled: 2027-01-14");
});

scenario("release frees a PRD whose worker died", { prds: 1 }, async (w) => {
  const [id] = w.ids;
  await w.book([id]);
  w.now = SLOTS[0];
  w.worker.start(id);
  w.advance(48);
  expect((await w.json("queue")).prds).toMatchObject([{ queueable: false }]);

  await w.ok("release", id, "--auto-approve");
  expect(w.state(id)).toBe("tracking");
  expect((await w.json("queue")).prds).toMatchObject([{ queueable: true }]);
  const released = w.snapshot();
  await w.ok("release", id, "--auto-approve");
  expect(w.snapshot()).toEqual(released);
});

scenario("import books a routine that was made by hand, at its own time", { prds: 2 }, async (w) => {
  const [id, other] = w.ids;
  const trigger = w.service.add(workerBody({ id, slot: SLOTS[2] }));
  w.select([id]);
  await w.fails("import", other, "trig_01Unknown");
  w.assertReleased(other);

  await w.ok("import", id, trigger);
  await w.assertBooked([id]);
  expect(w.armed()).toEqual([{ id, slot: SLOTS[2], trigger }]);
});
