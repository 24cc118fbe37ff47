import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { afkWorker } from "../../../src/runners/routines/workers/afk-worker.ts";
import { ISSUES, PARENT, scratch } from "../../kit/scratch.mjs";

const READY = "Status: ready-for-agent";
const SLICE = `${ISSUES}/01-a.md`;
const withSlice = (body) => scratch({ [PARENT]: "Status: tracking", [SLICE]: `# A\n\n${body}\n` }).first();
const codes = ({ warnings }) => warnings.map(({ code }) => code).join();
const comments = (text) => `${READY}\n\n## Comments\n\n${text}`;

test.each([
  [`${READY}\n\n- [x] One\n  * [X] Two`, true],
  [`${READY}\n\n- [x] One\n\n\`\`\`\n- [ ] An example\n\`\`\``, true],
  [`${READY} (implemented in #12)`, true],
  [comments("- Started.\n- 2027-01-02 ana: Implemented in abc123."), true],
  [comments("### 2027-01-02\n\nDone. Tests pass.\n\n- one\n- two"), true],
  [comments("This is now built.\n\n- The run of 2027-01-14 left no result."), true],
  [comments("**Done**"), true],
  [comments("- 已完成"), true],
  [`${READY}\n\n- [x] One\n- [ ] Two`, false],
  [`${READY}\n\n## Blocked by\n\n- [x] None`, false],
  [`${READY}\n\n## Implementation Notes\n\nDone in two steps.`, false],
  [`${READY} — 02 is done`, false],
  [comments("- Done.\n- Reopened: it fails on Safari."), false],
  [comments("- Implemented in part, but the chart is missing."), false],
  [comments("- Fixed the wording of the criteria."), false],
  [comments("- Built-in icons will do."), false],
  [comments("- Is this done?"), false],
  [comments("- The run of 2027-01-14 is done: #90"), false],
  [comments("### Agent Brief\n\nCategory: bug\n\n- Completed orders are listed\n- Status: done, in green"), false],
  ["Status: done\n\n- [x] One", false],
])("%j looks finished: %s", async (body, finished) => {
  const prd = await withSlice(body);
  expect([prd.slices[0].looksFinished, codes(prd)]).toEqual([finished, finished ? "looks-finished" : ""]);
});

test("a remark on the parent's status speaks for its slices", async () => {
  expect(codes(await scratch({ [PARENT]: `${READY} (all shipped)`, [SLICE]: READY }).first())).toBe("looks-finished");
});

test.each([
  [`${READY} Type: HITL Team: glazing`, "hitl", ""],
  [`${READY} Type: AFK`, "afk", ""],
  [`Type: AFK ${READY}`, "afk", ""],
  [`${READY} (HITL)`, "hitl", ""],
  [`${READY} (was HITL)`, "unmarked", ""],
  [`${READY}\nType: AFK\n**Label:** ui, hitl`, "hitl", ""],
  [`${READY}\nLabels:\n- ui\n- HITL`, "hitl", ""],
  [`${READY}\n類型：HITL`, "hitl", ""],
  [`${READY}\n\n- [ ] It loads\n- [ ] (HITL) It looks right`, "unmarked", "needs-person"],
  [`${READY}\n\n## Acceptance criteria\n\n1. Sign-off [HITL]`, "unmarked", "needs-person"],
  [`${READY}\n\n- [ ] It runs with no HITL step\n\nThe HITL slice comes later.`, "unmarked", ""],
])("%j is %s, and warns of %j", async (body, type, warning) => {
  const prd = await withSlice(body);
  expect([prd.slices[0].ready, prd.slices[0].type, codes(prd)]).toEqual([true, type, warning]);
});

test.each([
  ["Status: Verified (by QA)", "unknown-status", '"Verified" of slice 01'],
  [`${READY} -> done`, "ambiguous", "line 3 could be ready-for-agent or done"],
  [`${READY} | needs-info | wontfix`, "ambiguous", "line 3"],
  [`<<<<<<< HEAD\n${READY}\n=======\nStatus: done\n>>>>>>> main`, "ambiguous", "line 6"],
])("%j is not ready, and is named", async (body, code, words) => {
  expect(await withSlice(body)).toMatchObject({
    slices: [{ open: true, ready: false }],
    warnings: [{ code, where: SLICE, message: expect.stringContaining(words) }],
  });
});

test.each([`${READY}, blocked by 02`, `${READY}\n\n## Design\n\nStatus: done`, "Status: needs-triage"])(
  "%j raises no doubt",
  async (body) => expect(codes(await withSlice(body))).toBe(""),
);

test("two open slices with one id are named", async () => {
  expect(codes(await scratch({ [SLICE]: READY, [`${ISSUES}/1-b.md`]: READY }).first())).toBe("ambiguous");
});

describe("a PRD that waits", () => {
  const others = {
    [`${ISSUES}/02-b.md`]: READY,
    ".scratch/002-auth/PRD.md": "# Sign in\n\nStatus: tracking\ngithub: 40",
    ".scratch/002-auth/issues/01-login.md": READY,
    ".scratch/003-old/PRD.md": "Status: tracking",
    ".scratch/003-old/issues/01-a.md": "Status: done",
    ".scratch/_done/004-base/PRD.md": "",
    ".scratch/clay/PRD.md": READY,
  };
  const withParent = (body) => scratch({ ...others, [PARENT]: `# Shop\n\nStatus: tracking\n\n${body}\n` }).first();

  test.each([
    ...["002-auth", "002", "PRD 2", "PRD-002 (its tokens)", "#40", "Sign in", "../002-auth/issues/01-login.md"].map(
      (name) => [`Blocked by: ${name}`, "prd 002", ""],
    ),
    ["## Blocked by\n\n- `.scratch/clay/`\n- 002-auth, 003-old", "prd clay,prd 002", ""],
    ["阻塞：clay", "prd clay", ""],
    ["Blocked by: 003-old, 004", "", ""],
    ["Blocked by: (none)", "", ""],
    ["Blocked by: the legal review", "other the legal review", ""],
    ["Blocked by: 02", "other 02", "ambiguous"],
    ["## Slices\n\n### 2. Chart\n\nBlocked by: 1", "", ""],
    ["| Slice | Blocked by |\n|---|---|\n| 02 | 01 |", "", ""],
    ["Start only after `.scratch/clay/` has landed.", "", "mentions-open-prd"],
    ["This builds on PRD 002.", "", "mentions-open-prd"],
    ["Depends on: 002-auth", "", "mentions-open-prd"],
    ["002-auth must land first.", "", "mentions-open-prd"],
    ["## Dependencies\n\n- `clay`", "", "mentions-open-prd"],
    ["It comes after 003-old.", "", ""],
    ["It does not depend on 002-auth.", "", ""],
    ["002-auth comes after this. See also `clay`.", "", ""],
    ["Fire it after the clay has dried, and after #02.", "", ""],
  ])("%j is blocked by %j, and warns of %j", async (body, blockers, warning) => {
    const prd = await withParent(body);
    expect([prd.blockers.map(({ kind, id, text }) => `${kind} ${id ?? text}`).join(), codes(prd)]).toEqual([
      blockers,
      warning,
    ]);
  });
});

test("the PRD in the docs runs whole, with no warning", async () => {
  const page = readFileSync(new URL("../../../docs/reference/trackers.md", import.meta.url), "utf8");
  const files = [...page.matchAll(/^`(\.scratch\/\S+)`\n\n```markdown\n(.*?)^```$/gms)].map((match) => match.slice(1));
  const [prd] = await scratch(Object.fromEntries(files)).tracker.read({ own: false });
  const { order, warnings } = afkWorker.forecast(prd);
  expect(prd).toMatchObject({ role: "tracking", ownWorkersOnly: undefined, problems: [], warnings: [] });
  expect([order.map(({ id }) => id), warnings]).toEqual([["01", "02"], []]);
});
