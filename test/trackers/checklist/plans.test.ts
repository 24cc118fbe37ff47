import { expect, test } from "vitest";
import { AfkError } from "../../../src/core/diagnostics.ts";
import { findByName } from "../../../src/model/names.ts";
import { plan, specs } from "../../kit/specs.mjs";

const [OPEN, DONE] = ["## 1. Work\n- [ ] T1 Do it\n", "## 1. Work\n- [x] T1 Do it\n"];
const NOT_UTF8 = new AfkError({ summary: "It is not UTF-8 text", fix: "Save it as UTF-8." });
const tasksIn = (...folders) => Object.fromEntries(folders.map((folder) => [`${folder}/tasks.md`, OPEN]));
const codes = (items) => items.map(({ code }) => code).join();

test("spec-kit's features are found in each of its places, and no sample or archive is", async () => {
  const found = [
    "specs/003-gift-notes",
    "specs/20270102-101500-mail",
    "specs/features/004-tax",
    ".specify/specs/005-vat",
    "specs/2027-01-02-cart",
  ];
  const files = {
    ...tasksIn(...found, "specs/archived/001-old", ".specify/templates"),
    "specs/models/order_spec.rb": "",
  };
  const prds = await specs("spec-kit", files).read();
  expect(prds.map(({ id, title }) => `${id}: ${title}`)).toEqual([
    "003: Gift notes",
    "004: Tax",
    "005: Vat",
    "2027-01-02-cart: 2027 01 02 cart",
    "20270102-101500: Mail",
  ]);
  for (const name of ["3", "003-gift-notes", "./specs/003-gift-notes/", "specs/003-gift-notes/tasks.md"])
    expect(findByName(name, prds)?.id).toBe("003");
});

test("a fault keeps its own plan out, and no other", async () => {
  const prds = await specs("spec-kit", {
    ...tasksIn("specs/001-a", "specs/1-b", "specs/005-fine"),
    "specs/002-new/spec.md": "# Spec",
    "specs/003-prose/tasks.md": "Do it all.",
    "specs/004-latin/tasks.md": NOT_UTF8,
    "specs/005-fine/spec.md": NOT_UTF8,
    "specs/006-merge/tasks.md": `<<<<<<< HEAD\n${OPEN}=======\n${DONE}>>>>>>> theirs\n`,
  }).read();
  expect(Object.fromEntries(prds.map(({ id, problems }) => [id, codes(problems)]))).toEqual({
    ...{ "001": "duplicate-id", 1: "duplicate-id", "002": "no-ready-slices", "003": "no-ready-slices" },
    ...{ "004": "unreadable", "005": "", "006": "unreadable" },
  });
});

test.each([
  ["spec-kit", ["spec.md", "plan.md", "contracts/api.yaml", "/.specify/memory/constitution.md"], ["notes.md"]],
  [
    "openspec",
    ["proposal.md", "specs/orders/notes/spec.md", "design.md", "/openspec/config.yaml"],
    ["/openspec/specs/orders/spec.md"],
  ],
  ["kiro", ["bugfix.md", "design.md", "/.kiro/steering/tech.md"], ["tasks.meta.json", "/.kiro/steering/manual.md"]],
])("%s's texts lead to the requirements, and name what its own tool reads", async (format, read, unread) => {
  const textOf = (name) =>
    name.includes("manual") ? "---\r\ninclusion: manual\r\n---\r\n" : `**Status**: Draft\n\nSaid in ${name}.`;
  const { prd } = await plan(
    format,
    OPEN,
    Object.fromEntries([...read, ...unread].map((name) => [name, textOf(name)])),
  );
  const paths = read.map((name) =>
    name.startsWith("/") ? name.slice(1) : `${prd.where}/${name.replace("/api.yaml", "")}`,
  );
  expect([prd.documents, prd.hold, prd.problems]).toEqual([paths, undefined, []]);
  for (const wanted of [...paths, `Said in ${read[0]}.`]) expect(prd.text).toContain(wanted);
  expect(prd.slices[0].text).toContain(`The requirements are in ${paths[0]}`);
});

test("spec-kit's open questions and checklists are warnings", async () => {
  const files = {
    "spec.md": "Use [NEEDS CLARIFICATION: specific question] for doubts.\nKeep for [NEEDS CLARIFICATION: how long?]",
    "checklists/ux.md": "- [x] No [NEEDS CLARIFICATION] is left\n\n- [ ] It is clear",
  };
  expect((await plan("spec-kit", OPEN, files)).warnings).toEqual([
    "Line 2 of specs/001-notes/spec.md has an open question",
    "Line 3 of specs/001-notes/checklists/ux.md has an open box",
  ]);
});

test.each([
  ['\uFEFF{"approvals":{"tasks":{"approved":false}}}', "not approved"],
  ['{"approvals":{"tasks":{"approved":true}}}', undefined],
  ["null", undefined],
  ["{", "not approved"],
])("the spec.json %s gives the hold %j", async (json, hold) => {
  expect((await plan("kiro", OPEN, { "spec.json": json })).prd.hold).toBe(hold);
});

test("a plan with work left looks abandoned when it is old, or mostly ticked", async () => {
  const ticked = (done) => `${"- [x] Done\n".repeat(done)}- [ ] Last\n- [ ]* Optional\n`;
  const tasks = { fresh: ticked(3), mostly: ticked(4), old: OPEN, over: DONE };
  const files = Object.fromEntries(Object.entries(tasks).map(([id, text]) => [`.kiro/specs/${id}/tasks.md`, text]));
  const prds = await specs("kiro", files, { changed: new Set([".kiro/specs/fresh", ".kiro/specs/mostly"]) }).read();
  expect(prds.map(({ warnings, warningsUntilRun = [] }) => [codes(warnings), codes(warningsUntilRun)])).toEqual([
    ["", ""],
    ["", "looks-abandoned"],
    ["looks-abandoned", ""],
    ["", ""],
  ]);
});

test.each([
  ["Blocked by: add-cart", [{ kind: "prd", id: "add-cart" }]],
  ["**Blocked by**: `openspec/changes/add-cart/`", [{ kind: "prd", id: "add-cart" }]],
  ["## Blocked by\n\n- [The cart](../add-cart/proposal.md)", [{ kind: "prd", id: "add-cart" }]],
  ["Blocked by: add-tax", []],
  ["Blocked by: add-login", []],
  ["Blocked by: the lawyers", [{ kind: "other", text: "the lawyers" }]],
])("a proposal with %j has the blockers %j", async (text, blockers) => {
  const prds = await specs("openspec", {
    ...tasksIn("openspec/changes/add-cart", "openspec/changes/archive/2026-05-01-add-login"),
    "openspec/changes/add-tax/tasks.md": DONE,
    "openspec/changes/notes/tasks.md": `${OPEN}## Dependencies\n\nBlocked by: T1`,
    "openspec/changes/notes/proposal.md": text,
  }).read();
  expect(prds.at(-1).blockers).toEqual(blockers);
});

test.each([
  ["notes", { title: "Update the release notes" }, false],
  ["notes", { title: "feat: keep them (notes)" }, true],
  ["notes", { branch: "feature/notes" }, true],
  ["003-gift-notes", { branch: "003-gift-notes" }, true],
  ["003-gift-notes", { branch: "003-gift-notes", fromFork: true }, false],
])("for %s, a PR with %j is its own: %s", (folder, pull, expected) => {
  const whole = { title: "Work", branch: "topic", url: "https://github.com/acme/shop/pull/1", closes: [], ...pull };
  expect(specs("kiro", {}).tracker.isIntegrationPr({ id: folder.split("-")[0], folder }, whole)).toBe(expected);
});

test.each([
  ["\uFEFF#\u00a0Tasks:\u00a0Gift notes\r\n", "Gift notes"],
  ["---\ndescription: A list\n---\n# Implementation Plan — Gift notes\n", "Gift notes"],
  ["# Tasks: [FEATURE NAME]\n", "Notes"],
  ["# Implementation Plan\n", "Notes"],
])("a plan that begins with %j has the title %j", async (head, title) => {
  expect((await plan("spec-kit", head + OPEN)).prd.title).toBe(title);
});
