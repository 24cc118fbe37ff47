// The files in stored-0.1/ are a saved plan and a record as afk 0.1 wrote them.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, expect, test } from "vitest";
import { migratePlan } from "../../src/apply/migrations.ts";
import { checkRecordable, findRecord } from "../../src/apply/record.ts";
import { readSavedPlan } from "../../src/survey/saved-plan.ts";
import { NIGHT } from "../kit/fixtures.mjs";
import { scenario } from "../kit/scenario.mjs";
import { writeFiles } from "../kit/world.mjs";

const stored = (name) => fileURLToPath(new URL(`stored-0.1/${name}.json`, import.meta.url));
const RECORD = readFileSync(stored("record"), "utf8");
const nameAt = (time) => `plans/${NIGHT}-20270114T${time}00Z-ee45f1.afk.json`;

let root = "";
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "afk-record-"));
});
afterEach(() => rmSync(root, { recursive: true }));

test("a record of 0.1 opens whole, with a night for each change and row", () => {
  writeFiles(root, { [nameAt("2306")]: RECORD });
  const { record, notes } = findRecord(root, NIGHT);
  expect(record).toMatchObject(JSON.parse(RECORD));
  expect([record.plan.selection.runner, notes]).toEqual(["routines", []]);
  expect(new Set([...record.plan.changes, ...record.plan.timetable].map(({ night }) => night))).toEqual(
    new Set([NIGHT]),
  );
});

test("a migration changes nothing in a plan that has had it", () => {
  const plan = readSavedPlan(stored("plan"));
  plan.selection.runner = "local";
  const before = structuredClone(plan);
  migratePlan(plan);
  expect(plan).toEqual(before);
});

test.each([
  ["cut short", RECORD.slice(0, 500), "it is not valid JSON"],
  ["of a later version", RECORD.replace('"version": 1', '"version": 2'), "it is not a record that this afk knows"],
  [
    "with a wrong type",
    '{"plan":{"format":"afk-plan","selection":"x","changes":[1]}}',
    "it is not a record that this afk knows",
  ],
])("a record that is %s is named, and the one before it is used", (_, text, why) => {
  writeFiles(root, { [nameAt("2306")]: RECORD, [nameAt("2330")]: text });
  const { record, notes } = findRecord(root, NIGHT);
  expect(record.plan.overflow).toEqual(["003"]);
  expect(notes).toEqual([`The record ${nameAt("2330")} is passed over, with its overflow: ${why}.`]);
});

test("plans/ may be missing or a folder, and neither a file nor a link to nowhere", () => {
  const folder = join(root, "plans");
  checkRecordable(root);
  mkdirSync(folder);
  checkRecordable(root);
  for (const make of [() => writeFileSync(folder, "", { mode: 0o755 }), () => symlinkSync("nowhere", folder)]) {
    rmSync(folder, { recursive: true });
    make();
    expect(() => checkRecordable(root)).toThrow("The record cannot be written to plans/");
  }
});

scenario("a plan that 0.1 saved can be applied", { tracker: "markdown", prds: 4 }, async (w) => {
  await w.ok("apply", stored("plan"), "--auto-approve");
  expect(w.armed().map(({ id }) => id)).toEqual(["001", "002"]);
});

scenario("an unwritable plans/ changes nothing", { tracker: "github", prds: 1, files: { plans: "" } }, async (w) => {
  w.select(w.ids);
  const before = w.snapshot();
  expect((await w.fails("apply", "--auto-approve")).stderr).toContain("cannot be written to plans/");
  expect([w.snapshot(), w.github.writes]).toEqual([before, []]);
});

scenario("a record that fails halfway stops no booking", { tracker: "github", prds: 2 }, async (w) => {
  w.select(w.ids);
  w.service.fail({ action: "create", during: () => [null, ""].map((text) => w.write({ plans: text })) });
  await w.fails("apply", "--auto-approve");
  expect(w.armed().map(({ id }) => id)).toEqual(w.ids);
});
