import { describe, expect, test } from "vitest";
import { AfkError } from "../../../src/core/diagnostics.ts";
import { ISSUES, PARENT, scratch } from "../../kit/scratch.mjs";

const TRACKING = "# T\n\nStatus: tracking\n";
const READY = "Status: ready-for-agent\n";
const codes = (prd) => prd.problems.map(({ code }) => code);
const under = (folder, paths, text) => Object.fromEntries(paths.map((path) => [`${folder}/${path}`, text]));

test("both conventions are read, in order of id", async () => {
  const prds = ["023-billing/PRD.md", "06-batch/spec.md", "billing/PRD.md", "2026-08-22-web/PRD.md", "2fa/PRD.md"];
  const rest = ["_done/001-a/PRD.md", "done/b/PRD.md", "archive/c/PRD.md", "_archived/d/PRD.md", "notes.md"];
  const read = await scratch(under(".scratch", [...prds, ...rest], TRACKING)).read();
  expect(read.map(({ id, ownWorkersOnly }) => [id, ownWorkersOnly])).toEqual([
    ["06", "its parent is spec.md"],
    ["023", undefined],
    ["2026-08-22-web", "the folder has no number"],
    ["2fa", "the folder has no number"],
    ["billing", "the folder has no number"],
  ]);
});

test("a slice's id comes from its file, and an archived one is closed whatever it says", async () => {
  const names = ["10-j.md", "05a-e.md", "02-b.md", "02-c.md", "_done/01-a.md", "done/03-d.md", "tidy.md"];
  const files = under(ISSUES, [...names, "README.md", "shot.png", "assets/04-x.md"], READY);
  const { slices } = await scratch({ [PARENT]: TRACKING, ...files }).first();
  expect(slices.map(({ id, ready }) => id + (ready ? "+" : "-")).join(" ")).toBe("01- 02+ 02+ 03- 05a+ 10+ tidy+");
  expect(slices[0].title).toBe("01-a");
});

test.each([
  ...[
    "done",
    "completed",
    "implemented",
    "resolved",
    "closed",
    "shipped",
    "wontfix",
    "Won't fix",
    "superseded by 04",
  ].map((word) => [`Status: ${word}\nLabels: ready-for-agent`, { open: false, ready: false }]),
  ["# [AFK] 2a — Text\n\nStatus: needs-triage", { id: "01", title: "Text", type: "afk", open: true, ready: false }],
  [`# [AFK] Text\n\n${READY}Type: HITL`, { type: "hitl", ready: true }],
  [`# [HITL] Text\n\n${READY}Type: AFK`, { type: "hitl" }],
  ["# [AFK] Text\n\nStatus: ready-for-human", { type: "hitl" }],
  [READY, { type: "unmarked", ready: true }],
  ["", { open: true, ready: false }],
])("the slice %j is %j", async (text, expected) => {
  expect((await scratch({ [`${ISSUES}/01-a.md`]: text }).first()).slices[0]).toMatchObject(expected);
});

test("a faulty folder is named and spoils only itself", async () => {
  const prds = await scratch({
    ...under(
      ".scratch",
      ["001-a/PRD.md", "1-b/PRD.md", "003-d/PRD.md", "005-f/PRD.md", "-x/PRD.md", "a·b/PRD.md"],
      TRACKING,
    ),
    ".scratch/002-c/issues/01-a.md": READY,
    ".scratch/003-d/issues/01-a.md": new AfkError({ summary: "01-a.md is over 5 MB" }),
    ".scratch/004-e/PRD.md": new AfkError({ summary: "PRD.md is not UTF-8" }),
    ".scratch/005-f/issues/_done/01-a.md": new AfkError({ summary: "01-a.md is not UTF-8" }),
  }).read();
  expect(Object.fromEntries(prds.map((prd) => [prd.id, codes(prd).join()]))).toEqual({
    "001": "duplicate-id",
    1: "duplicate-id",
    "002": "",
    "003": "unreadable",
    "004": "unreadable",
    "005": "",
    "-x": "wrong-layout",
    a·b: "wrong-layout",
  });
  expect(prds[0].problems[0].message).toMatch(/001-a.*1-b/);
  expect(prds[3].problems[0].message).toBe("01-a.md is over 5 MB");
});

describe("against origin", () => {
  const SLICE = `${ISSUES}/01-a.md`;
  const files = { [PARENT]: TRACKING, [SLICE]: READY, ".scratch/002-other/PRD.md": TRACKING };
  const problems = async (divergence) => (await scratch(files, { divergence }).read()).map((prd) => codes(prd).join());

  test.each([
    [PARENT, "not-pushed", "\uFEFF# T\r\n\r\nStatus: scheduled\r\n\r\n## Comments\r\n\r\n- Old\r\n", ""],
    [SLICE, "behind", `${READY}\n## Comments\n\n- Old\n`, ""],
    [PARENT, "not-pushed", undefined, "not-pushed"],
    [PARENT, "behind", `${TRACKING}\n## Comments\n\n## Scope\n`, "behind"],
    [SLICE, "not-pushed", "Status: needs-info\n", "not-pushed"],
    [`${ISSUES}/02-new.md`, "behind", READY, "behind"],
  ])("%s, %s, from %j gives %j", async (path, side, onOrigin, expected) => {
    expect(await problems({ files: [{ path, side, onOrigin }] })).toEqual([expected, ""]);
  });

  test.each([
    [".scratch/", ["not-pushed", "not-pushed"]],
    [SLICE, ["not-pushed", ""]],
    [`${ISSUES}/.DS_Store`, ["", ""]],
  ])("an ignored %s gives %j", async (path, expected) => expect(await problems({ ignored: [path] })).toEqual(expected));
});
