import { expect, test } from "vitest";
import { HOUR } from "../../../src/core/time.ts";
import { openTracker } from "../../kit/github-tracker.mjs";

const slot = Date.parse("2027-01-15T01:07:00Z");
const entry = { id: "23", phase: "scheduled", slot, reconciled: false, listed: true, needsInfo: [] };

test.each([
  ["scheduled", 1, {}, "scheduled"],
  ["in-progress", 1, {}, "working"],
  ["tracking", -1, {}, "scheduled"],
  ["tracking", 1, {}, "handed-back"],
  [undefined, 1, {}, "handed-back"],
  ["in-progress", 1, { phase: "ended" }, "ended"],
  ["in-progress", 1, { reconciled: true }, "scheduled"],
])("a %s parent, %i h after the slot, with %j is %s", async (role, hours, fields, phase) => {
  const { tracker } = await openTracker();
  const prds = role ? [{ id: "23", role }] : [];
  expect(tracker.withClaims([{ ...entry, ...fields }], prds, slot + hours * HOUR)).toMatchObject([{ phase }]);
});

/** An earlier attempt has left a halt and a closed PR, and now it is an hour after the slot. */
async function afterTheSlot(options = {}) {
  const { github, tracker, pulls, clock, read } = await openTracker(options);
  github.issue(23, "PRD", { labels: ["tracking", "in-progress"], comments: ["## Halt RCA\n\nLast week"] });
  github.issue(24, "[AFK] Slice", { parent: 23 });
  github.pull(50, "PRD (#23)", { state: "closed" });
  clock.time = slot + HOUR;
  return { github, tracker, results: async (...entries) => tracker.withResults(entries, await read(), pulls) };
}

test("what happened before the slot is no result", async () => {
  expect(await (await afterTheSlot()).results(entry)).toEqual([entry]);
});

test("an integration PR in any state is a success", async () => {
  const { github, results } = await afterTheSlot();
  github.pull(51, "PRD (#23)", { state: "closed", merged: true });
  const pr = "https://github.com/acme/shop/pull/51";
  expect(await results(entry)).toMatchObject([{ phase: "ended", outcome: "success", pr }]);
});

test("of several PRs that name the PRD, the run's is the first that was not turned down", async () => {
  const { github, results } = await afterTheSlot();
  const at = (minutes) => new Date(slot + minutes * 60_000).toISOString();
  github.pull(51, "PRD (#23)", { state: "closed", at: at(10) });
  github.pull(52, "PRD (#23)", { state: "closed", merged: true, at: at(20) });
  github.pull(53, "Mend a typo from #23", { at: at(30) });
  expect(await results(entry)).toMatchObject([{ pr: "https://github.com/acme/shop/pull/52" }]);
});

test("a parent that is closed or deleted is no result", async () => {
  const { github, results } = await afterTheSlot();
  github.get(23).state = "closed";
  expect(await results(entry, { ...entry, id: "99" })).toMatchObject([{ phase: "scheduled" }, { phase: "scheduled" }]);
});

test.each([
  [24, "## Halt RCA\n\nNo schema.", "halt-3d", ["24"]],
  [23, "**Halt RCA** (halt-3e): two slices conflict", "halt-3e", []],
])("an RCA on #%i is a halt", async (number, rca, outcome, needsInfo) => {
  const { github, results } = await afterTheSlot();
  github.comment(number, rca);
  github.comment(number, "I read the halt RCA.");
  expect(await results(entry)).toMatchObject([{ phase: "ended", outcome, rca, rcaPosted: true, needsInfo }]);
});

test("an open PR belongs to the last booking before it, reconciled or not", async () => {
  const { github, results } = await afterTheSlot();
  github.pull(51, "PRD (#23)");
  const settled = { ...entry, phase: "released", reconciled: true };
  const found = await results({ ...settled, slot: slot - 24 * HOUR }, settled, { ...settled, listed: false });
  expect(found.map(({ outcome }) => outcome)).toEqual([undefined, "success", undefined]);
});

test("neither a stranger's halt nor their PR is a result", async () => {
  const { github, results } = await afterTheSlot();
  github.isPrivate = false;
  github.comment(24, "## Halt RCA\n\nStop.", "passer-by");
  github.pull(51, "PRD (#23)", { by: "passer-by" });
  github.pull(52, "PRD (#23)", { by: "colleague", fork: "colleague/shop", branch: "feature/23-prd" });
  expect(await results(entry)).toEqual([entry]);
});

test.each([
  [{}, { assignment: { branch: "feature/23-prd" } }],
  [{ own: true }, {}],
])("with %j and %j, only the ledger speaks", async (options, fields) => {
  const { github, tracker, results } = await afterTheSlot(options);
  const own = { ...entry, ...fields };
  github.pull(51, "After #23");
  github.comment(23, "## Halt RCA\n\nOf something else.");
  expect(await results(own)).toEqual([own]);
  for (const role of ["in-progress", "tracking"])
    expect(tracker.withClaims([own], [{ id: "23", role }], slot + HOUR)).toEqual([own]);
});
