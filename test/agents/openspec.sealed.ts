// Holds the reader of checklists against the real `openspec`.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import { readChecklist } from "../../src/trackers/files/checklist/checklist.ts";
import { LAYOUTS, specs } from "../kit/specs.mjs";

let root = "";
beforeEach(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), "afk-openspec-")));
});
afterEach(() => rmSync(root, { recursive: true }));

function openspec(files, ...args) {
  for (const [path, text] of Object.entries({ "openspec/config.yaml": "schema: spec-driven\n", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const env = { ...process.env, OPENSPEC_TELEMETRY: "0" };
  return JSON.parse(execFileSync("openspec", [...args, "--json"], { cwd: root, env, encoding: "utf8" }));
}

const pathOf = (id) => `openspec/changes/${id}/tasks.md`;
const listed = (files) =>
  new Map(
    openspec(files, "list").changes.map(({ name, completedTasks, totalTasks }) => [name, [completedTasks, totalTasks]]),
  );

function counted(text) {
  const { boxes } = readChecklist(text, LAYOUTS.openspec);
  return [boxes.filter(({ done }) => done).length, boxes.length];
}

const oneOf = fc.constantFrom;
const box = fc
  .tuple(
    oneOf("", " ", "  ", "    ", "\t"),
    oneOf("- ", "* ", "+ ", "1. ", "12) ", "-"),
    oneOf("[ ]", "[ ]", "[x]", "[X]", "[]", "[ x]", "[x ]", "[~]", "[-]", "[  ]", "[1]", "[WIP]", "[a](b)"),
    oneOf(" 1.1 Add the column", " T-1 添加备注", "Test it", ""),
  )
  .map((parts) => parts.join(""));
const other = oneOf("", "## 1. Storage", "## Page", "### 2.1 Parts", "# Tasks", "Some prose.", "  - A detail", "---");
const file = fc
  .tuple(oneOf("", "\uFEFF"), fc.array(fc.oneof(box, box, other), { maxLength: 25, size: "max" }), oneOf("\n", "\r\n"))
  .map(([bom, lines, eol]) => bom + lines.join(eol));

test("both find the same changes and boxes, and a change is complete once its slices are ticked", async () => {
  const texts = fc.sample(file, { seed: 1, numRuns: 300 });
  const files = {
    ...Object.fromEntries(texts.map((text, index) => [pathOf(`change-${index}`), text])),
    [pathOf("archive/2026-05-01-old")]: "- [ ] Never done",
  };
  const { files: view, tracker, read } = specs("openspec", files);
  const prds = await read();
  expect(new Map(prds.map(({ id }) => [id, counted(files[pathOf(id)])]))).toEqual(listed(files));

  for (const slice of prds.flatMap(({ slices }) => slices))
    for (const { path, text } of tracker.deliver.files.close(view, slice, []).edits) files[path] = text;
  expect([...listed(files)].filter(([, [done, total]]) => done < total)).toEqual([]);
});

test("only openspec counts a box in a fence or a comment, and the mark [P]", () => {
  const text = "- [x] Done\n```\n- [ ] An example\n```\n<!--\n- [ ] Dropped\n-->\n- [P] marks parallel work\n";
  expect([listed({ [pathOf("notes")]: text }).get("notes"), counted(text)]).toEqual([
    [1, 4],
    [1, 1],
  ]);
});

test("the agent is sent to every file that openspec's own apply reads", async () => {
  const names = ["proposal.md", "design.md", "specs/orders/spec.md", "specs/shop/notes/spec.md", "tasks.md"];
  const files = Object.fromEntries(names.map((name) => [`openspec/changes/notes/${name}`, "- [ ] 1.1 Do it\n"]));
  const { contextFiles } = openspec(files, "instructions", "apply", "--change", "notes");
  const [{ documents, slices }] = await specs("openspec", files).read();
  const paths = Object.values(contextFiles)
    .flat()
    .map((path) => relative(root, path));
  expect([...documents, slices[0].where].sort()).toEqual(paths.sort());
});
