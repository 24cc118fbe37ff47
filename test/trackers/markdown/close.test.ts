import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { workingTree } from "../../../src/git/files.ts";
import { ROLES } from "../../../src/model/prd.ts";
import { closeSlice } from "../../../src/trackers/files/markdown/close.ts";
import { ISSUES, PARENT } from "../../kit/scratch.mjs";

const labels = Object.fromEntries(ROLES.map((role) => [role, role]));
const SLICE = `${ISSUES}/02-b.md`;
const text = (status) => `# B\r\n\r\n**Status:** ${status} (new)\r\n`;
const READY = text("ready-for-agent");

/** Where the slice ends up, and its text. Closing it again changes nothing. */
function close(others, where = SLICE) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "afk-close-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const place = (path) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  for (const [path, content] of Object.entries({ [where]: READY, ...others })) writeFileSync(place(path), content);
  const { edits, moves } = closeSlice(workingTree(root), { where }, labels);
  for (const edit of edits) writeFileSync(place(edit.path), edit.text);
  for (const { from, to } of moves) renameSync(place(from), place(to));
  const end = moves[0]?.to ?? where;
  for (const path of [where, end])
    expect(closeSlice(workingTree(root), { where: path }, labels)).toEqual({ edits: [], moves: [] });
  return [end, workingTree(root).read(end)];
}

test.each([
  [{}, SLICE, "done"],
  [{ [`${ISSUES}/01-a.md`]: text("Shipped") }, SLICE, "Shipped"],
  [{ [`${ISSUES}/01-a.md`]: text("wontfix") }, SLICE, "done"],
  [{ [`${ISSUES}/_done/01-a.md`]: READY }, `${ISSUES}/_done/02-b.md`, "ready-for-agent"],
  [{ [`${ISSUES}/done/01-a.md`]: text("completed") }, `${ISSUES}/done/02-b.md`, "completed"],
  [{ [`${ISSUES}/_done/02-b.md`]: READY }, SLICE, "done"],
  [{ ".scratch/_done/000-a/issues/_done/01-a.md": READY }, `${ISSUES}/_done/02-b.md`, "ready-for-agent"],
  [{ ".scratch/b/issues/_done/01-a.md": READY, [`${ISSUES}/01-a.md`]: text("完成") }, SLICE, "完成"],
])("beside %j, a slice ends as %s, %s", (others, path, status) => expect(close(others)).toEqual([path, text(status)]));

test("a PRD that is its own slice is closed in place", () => {
  expect(close({ ".scratch/b/issues/_done/01-a.md": READY }, PARENT)).toEqual([PARENT, text("done")]);
});
