import { expect, test } from "vitest";
import { finishEntry, startEntry } from "../../../src/ledger/edits.ts";
import { bookingsIn, storing } from "../../../src/runners/actions/booking.ts";
import { NIGHT, REPO_URL } from "../../kit/fixtures.mjs";
import { inMemory } from "./memory.mjs";

const at = (time) => `2027-01-15T${time}:00Z`;
const SETTINGS = { agent: "claude", check: "npm test", sandbox: "off", overage: "wait", tracker: "markdown" };

/** `slots` is by PRD. `after` is by PRD too, and names the one that it is stacked on. */
async function night(slots, { after = {}, ...more } = {}) {
  const n = inMemory();
  const ids = {};
  for (const [prd, slot] of Object.entries(slots)) {
    const times = { night: NIGHT, slot: at(slot), closes: at("07:00"), timezone: "UTC", ...more };
    const request = { runner: "actions", key: prd, prd, repoUrl: REPO_URL, settings: SETTINGS, ...times };
    ids[prd] = (await n.place(await n.runner.create(request), after[prd])).id;
    await n.runner.arm(ids[prd], request, {});
    await n.runner.wake();
  }
  const edit = (files) => n.ledger.update((state) => ({ files: files(state) }));
  const result = { outcome: "success", closed: [], needsInfo: [], left: [], questions: [], startedAt: 0, endedAt: 0 };
  return {
    ...{ ...n, edit },
    report: (prd) => n.runner.report(ids[prd]),
    start: (prd) => edit(() => startEntry(n.entry(prd), { at: n.world.now })),
    finish: (prd) => edit(() => finishEntry(n.entry(prd), result)),
    end: (conclusion, step) => Object.assign(n.hosting.runs.at(-1), { conclusion, step }),
  };
}

test("a tick claims nothing before the slot, and two at once claim it once", async () => {
  const n = await night({ a: "01:07" });
  expect(await n.tick(at("01:06"))).toBeUndefined();
  expect((await Promise.all([n.tick(at("01:07")), n.tick(at("01:07"))])).filter(Boolean)).toEqual(["a"]);
  expect(await n.report("a")).toMatchObject({ state: "running", url: expect.stringContaining("/actions/runs/") });
});

test.each([
  ["01:09", "03:07", "03:06"],
  ["01:25", "03:10", "03:09"],
])("after a start at %s, the next run may start at %s", async (start, due, early) => {
  const n = await night({ a: "01:07", b: "03:07" });
  expect([await n.tick(at(start)), await n.tick(at(early)), await n.tick(at(due))]).toEqual(["a", undefined, "b"]);
});

test("after lost ticks the runs go in order, and one with no room left is missed with the reason", async () => {
  const n = await night({ a: "01:07", b: "03:07" });
  expect([await n.tick(at("05:07")), await n.tick(at("05:37"))]).toEqual(["a", undefined]);
  expect((await n.report("b")).reason).toBe("It starts around 07:07, two hours from the last start.");
  await n.finish("a");
  await n.tick(at("07:07"));
  expect([n.entry("b").missed, n.hosting.isOn]).toEqual([expect.stringContaining("left no room"), false]);
});

test("a stacked PRD waits for the run beneath it", async () => {
  const n = await night({ a: "01:07", b: "03:07" }, { after: { b: "a" } });
  expect([await n.tick(at("01:07")), await n.tick(at("03:07"))]).toEqual(["a", undefined]);
  await n.finish("a");
  expect(await n.tick(at("03:37"))).toBe("b");
});

test("a run whose job dies three times is given up, with the step and the link", async () => {
  const n = await night({ a: "01:07" });
  for (const time of ["01:07", "01:37", "02:07"]) {
    expect(await n.tick(at(time))).toBe("a");
    await n.start("a");
    n.end("failure", "Run afk");
  }
  expect(await n.tick(at("02:37"))).toBeUndefined();
  expect(n.entry("a")).toMatchObject({
    ...{ outcome: "halt-3a", cause: "error" },
    rca: `3 of its jobs died. The last one failed at the step "Run afk": ${REPO_URL}/actions/runs/3`,
  });
});

test.each([
  ["a person has cancelled", "cancelled", "01:37", /was cancelled/],
  ["died as its window closed", "failure", "06:55", /too late for another/],
])("no tick goes on with a job that %s", async (_, conclusion, time, reason) => {
  const n = await night({ a: "01:07" });
  await n.tick(at("01:07"));
  n.end(conclusion);
  expect([await n.tick(at(time)), n.entry("a").missed]).toEqual([undefined, expect.stringMatching(reason)]);
});

test("a job that left for the usage limit is followed after the reset, and does not count as dead", async () => {
  const n = await night({ a: "01:07" });
  await n.tick(at("01:07"));
  for (const hour of ["02", "03", "04"]) {
    await n.edit((state) => {
      const [booking] = bookingsIn(state);
      booking.jobs.at(-1).pausedUntil = Date.parse(at(`${hour}:00`));
      return storing(booking);
    });
    n.end("success");
    expect((await n.report("a")).reason).toContain(`until ${hour}:00 for the usage limit`);
    expect([await n.tick(at(`0${hour - 1}:37`)), await n.tick(at(`${hour}:07`))]).toEqual([undefined, "a"]);
  }
});

test("afk run's own job claims its booking at once, and a tick only where that job never came", async () => {
  const n = await night({ a: "01:00", b: "01:00" }, { closes: undefined });
  expect([await n.tick(at("01:01")), await n.tick(at("01:01"), n.hosting.runs[1])]).toEqual([undefined, "b"]);
  expect(await n.tick(at("01:37"))).toBe("a");
});

test.each([
  ["is no JSON", (text) => text.replace("booking: {", "booking: ")],
  ["is another PRD's", (text) => text.replace('"prd":"a"', '"prd":"b"')],
  ["has a setting that afk does not know", (text) => text.replace('"agent"', '"shell":"x","agent"')],
])("a booking whose line %s is gone, and never runs", async (_, damage) => {
  const n = await night({ a: "01:07" });
  await n.edit(() => [{ path: n.entry("a").path, after: damage(n.entry("a").text) }]);
  expect([(await n.report("a")).state, await n.tick(at("01:07"))]).toEqual(["gone", undefined]);
});

test.each(["isOn", "hasBuild"])("without %s, a booking is unattended until the runner is woken", async (what) => {
  const n = await night({ a: "01:07" });
  const isUnattended = async () => (await n.runner.list()).triggers[0].unattended;
  n.hosting[what] = false;
  expect([await isUnattended(), (await n.report("a")).reason]).toEqual([true, expect.stringContaining("afk apply")]);
  await n.runner.wake();
  expect(await isUnattended()).toBe(false);
});
