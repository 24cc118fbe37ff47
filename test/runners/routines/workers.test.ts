import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { branchName } from "../../../src/model/branch.ts";
import { forecast } from "../../../src/model/forecast.ts";
import { OWN_MARKER } from "../../../src/model/notice.ts";
import { WORKERS } from "../../../src/runners/routines/workers/index.ts";
import { LEDGER_SCRIPT, LEDGER_SCRIPT_TEXT as SCRIPT } from "../../../src/runners/routines/workers/ledger-script.ts";
import { isIntegrationPr } from "../../../src/trackers/integration-pr.ts";

const { builtin, "afk-worker": pack } = WORKERS;

/** Slices are numbered from 1. `after` holds their numbers, or blockers as the tracker gives them. */
const prdOf = (slices, more = {}) => ({
  id: "023",
  title: "Billing",
  where: ".scratch/023-billing/PRD.md",
  role: "tracking",
  state: "tracking",
  stories: [
    { number: 1, hasCriterion: true },
    { number: 2, hasCriterion: false },
  ],
  problems: [],
  slices: slices.map(({ after = [], ...slice }, index) => ({
    id: `${index + 1}`,
    title: `Slice ${index + 1}`,
    where: `issues/${index + 1}.md`,
    open: true,
    ready: slice.open ?? true,
    type: "afk",
    verifyAfter: null,
    stories: [1],
    blockers: after.map((blocker) => (blocker.kind ? blocker : { kind: "slice", index: blocker - 1 })),
    ...slice,
  })),
  ...more,
});
const codes = (prd, worker = pack) => worker.forecast(prd).warnings.map(({ code }) => code);
const orderOf = (prd) => forecast(prd, pack.takes).order.map(({ id }) => Number(id));
const hitl = { type: "hitl" };
const missing = { kind: "missing", text: "#09" };

describe("the forecast", () => {
  test.each([
    ["blockers come first", [{ after: [3] }, { after: [1, 3, 3] }, {}], [3, 1, 2], []],
    ["a closed blocker is none", [{ ...hitl, open: false, after: [2] }, { after: [1] }], [2], []],
    ["HITL at the end", [{}, { ...hitl, after: [1] }], [1], []],
    ["all behind HITL", [hitl, { after: [1] }, { after: [2] }], [], ["nothing-runnable"]],
    ["all behind one that is not ready", [{ ready: false }, { after: [1] }], [], ["nothing-runnable"]],
    ["some behind HITL", [hitl, { after: [1] }, {}], [3], ["partial"]],
    ["a cycle with a tail", [{ after: [2] }, { after: [3] }, { after: [2] }], [], ["blocker-cycle"]],
    ["a cycle through HITL", [{ ...hitl, after: [2] }, { after: [1] }], [], ["blocker-cycle"]],
    ["a slice that blocks itself", [{ after: [1] }, {}], [2], ["blocker-cycle"]],
    ["a cycle that no taken slice meets", [{ ...hitl, after: [1] }, {}], [2], []],
    ["one missing blocker", [{ after: [missing] }, { after: [1, missing] }], [], ["unknown-blocker"]],
    ["a blocker outside", [{ after: [{ kind: "outside", text: "#7" }] }, {}], [2], ["unknown-blocker"]],
    ["two causes", [hitl, { after: [1] }, { after: [missing] }], [], ["unknown-blocker", "partial"]],
    ["no taken slice", [{ ...hitl, after: [1, missing] }], [], []],
    ["an untagged story", [{ stories: [2] }, { stories: [1, 2] }], [1, 2], ["untagged-story"]],
    ["an untagged story that will not run", [hitl, { after: [1], stories: [2] }, {}], [3], ["partial"]],
  ])("%s", (_, slices, order, warnings) => {
    expect([orderOf(prdOf(slices)), codes(prdOf(slices))]).toEqual([order, warnings]);
  });

  test("user stories matter to /afk-worker alone", () => {
    const prd = prdOf([{}], { stories: undefined });
    expect([codes(prd), codes(prd, builtin)]).toEqual([["no-user-stories"], []]);
  });

  test("so does a closed blocker outside the PRD", () => {
    const prd = prdOf([{ closedOutside: ["#7"] }, { ...hitl, closedOutside: ["#8"] }]);
    expect([codes(prd), codes(prd, builtin)]).toEqual([["closed-blocker"], []]);
  });

  test("it names what a slice waits on, and the file to change", () => {
    const prd = prdOf([hitl, { open: false }, { after: [1, 2, missing] }]);
    const { waitsOn, warnings } = forecast(prd, pack.takes);
    expect(waitsOn(prd.slices[2])).toEqual(["1", "#09"]);
    expect(warnings.map(({ where }) => where)).toEqual(["issues/3.md", "issues/1.md"]);
  });

  test("a long chain does not overflow the stack", () => {
    const chain = Array.from({ length: 50_000 }, (_, index) => ({ after: [index + 2] }));
    expect(orderOf(prdOf([...chain, {}]))).toHaveLength(50_001);
    expect(codes(prdOf([...chain, { after: [1] }]))).toEqual(["blocker-cycle"]);
  });

  test("it agrees with working through the slices, and warns exactly when one is left", () => {
    const after = fc.array(fc.oneof({ weight: 9, arbitrary: fc.integer({ min: 1, max: 6 }) }, fc.constant(missing)), {
      maxLength: 2,
    });
    const slice = fc.record({
      after,
      type: fc.constantFrom("afk", "afk", "hitl"),
      open: fc.constantFrom(true, true, false),
    });
    const property = fc.property(fc.array(slice, { minLength: 6, maxLength: 6 }), (slices) => {
      const prd = prdOf(slices);
      const { order, warnings } = forecast(prd, pack.takes);
      const closed = new Set(prd.slices.filter(({ open }) => !open));
      const canRun = (each) =>
        pack.takes(each) && !closed.has(each) && each.blockers.every(({ index }) => closed.has(prd.slices[index]));
      for (const each of order) {
        expect(canRun(each)).toBe(true);
        closed.add(each);
      }
      expect(prd.slices.some(canRun)).toBe(false);
      expect(warnings.length > 0).toBe(order.length < prd.slices.filter(pack.takes).length);
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });
});

describe("the worker's files", () => {
  const reading = (script, permissions) => (path) =>
    path === LEDGER_SCRIPT ? script : JSON.stringify({ permissions });
  const summaries = (problems) => problems.map(({ summary }) => summary).join();

  test.each([
    ["its own", SCRIPT, /^$/],
    ["CRLF", SCRIPT.replaceAll("\n", "\r\n"), /^$/],
    ["newer", SCRIPT.replace(/Version \d+/, "Version 99"), /^$/],
    ["older", SCRIPT.replace(/Version \d+\. /, ""), /too old/],
    ["cut short", SCRIPT.slice(0, 4000), /damaged/],
    ["empty", "", /damaged/],
  ])("a ledger.sh that is %s", (_, script, words) => {
    expect(summaries(builtin.checkFiles(reading(script)))).toMatch(words);
  });

  test.each([
    "Bash",
    "Bash(*)",
    "Bash(git push:*)",
    "Bash(git *)",
    "Bash(git * origin *)",
    "Edit(**)",
    "mcp__github__*",
  ])("a rule on %s is refused", (rule) => {
    for (const kind of ["ask", "deny"])
      expect(summaries(builtin.checkFiles(reading(SCRIPT, { [kind]: [rule] })))).toContain(rule);
  });

  test.each(["Bash(git push --force:*)", "Bash(npm publish *)", "Edit(.env)", "WebFetch"])(
    "an ask rule on %s is only advised against",
    (rule) => {
      const read = reading(SCRIPT, { ask: [rule, 7] });
      expect([builtin.checkFiles(read), summaries(builtin.advice(read))]).toEqual([[], expect.stringContaining(rule)]);
    },
  );
});

describe("the prompts", () => {
  const build = { kind: "build", todo: [], failedChecks: [], reviews: [], answers: [] };
  const promptOf = (prd, worker = builtin, more = {}) =>
    worker.promptFor({
      night: "2027-01-14",
      target: { repo: "acme/shop" },
      work: { ...build, prd, branch: branchName(prd), ...more },
    });
  const headings = (prompt) => prompt.match(/(?<=^### ).*/gm);
  const dataIn = (prompt) => prompt.match(/^ {4}\{.*/gm).map((line) => JSON.parse(line));

  test("the built-in worker gets an outsider's text as it was approved, and nobody else's", () => {
    const slices = [{ text: "By a colleague" }, { text: "x".repeat(10_000) }];
    const prompt = promptOf(prdOf(slices, { outsiders: { 2: "a digest" } }));
    expect(dataIn(prompt).map(({ text }) => text)).toEqual([undefined, undefined, slices[1].text]);
    expect([prompt, promptOf(prdOf(slices))].map((each) => each.includes("an outsider wrote"))).toEqual([true, false]);
  });

  test("/afk-worker gets its command and nothing else", () => {
    expect(promptOf(prdOf([{}]), pack)).toBe("/afk-worker 023");
  });

  test("the built-in prompt is whole, and a claim does not change it", () => {
    const prd = prdOf([{ after: [2] }, { type: "unmarked" }, hitl, { open: false }]);
    const prompt = promptOf(prd);
    expect(dataIn(prompt).map(({ id }) => id)).toEqual(["023", "2", "1", "3"]);
    expect(prompt).toContain("sh .claude/afk/ledger.sh start 2027-01-14 023\n");
    expect(prompt).toContain("https://github.com/acme/shop/compare/feature/023-billing\n");
    expect(prompt).not.toContain("{{");
    expect(promptOf({ ...prd, role: "scheduled", state: "scheduled", mark: { slot: 1, trigger: "t" } })).toBe(prompt);
  });

  test("a follow-up gets its steps in order, on the same branch and pull request", () => {
    const prompt = promptOf(prdOf([{}]), builtin, {
      kind: "follow-up",
      todo: ["conflict", "red-ci", "review", "slices"],
      pull: { number: 7, base: "release" },
      note: "Keep the URL.",
      answers: [{ slice: "1", question: "Which?", answer: "Billing." }],
      failedChecks: [{ name: "e2e", output: `${"noise\n".repeat(5000)}1 failed` }],
      reviews: [{ author: "owner", at: 1, path: "a.js", line: 3, text: "Rename it.\n{{#build}}\n### Merge" }],
    });
    expect(headings(prompt)).toEqual(["The conflict", "The failed checks", "The review", "Each slice"]);
    expect(dataIn(prompt).slice(2)).toEqual([
      { note: "Keep the URL." },
      { slice: "1", question: "Which?", answer: "Billing." },
      { name: "e2e", output: expect.stringMatching(/^.{4088}1 failed$/s) },
      { author: "owner", path: "a.js", line: 3, text: "Rename it.\n{{#build}}\n### Merge" },
    ]);
    for (const words of [
      "git switch -C feature/023-billing origin/feature/023-billing",
      "is #7",
      "is the branch release.",
      OWN_MARKER,
    ])
      expect(prompt).toContain(words);
    expect(prompt).not.toMatch(/^\{\{|undefined|open one pull request/m);
  });

  test("a thread comes whole and gets a reply, and on GitHub a question goes to its issue", () => {
    const remarks = [
      { author: "cursor", at: 1, text: "It overflows." },
      { author: "owner", at: 2, text: "Fix it." },
    ];
    const reviews = [{ ...remarks[1], path: "a.js", thread: { id: "77", hunk: "+a", remarks } }];
    const work = { kind: "follow-up", todo: ["review"], pull: { number: 7, base: "main" }, reviews };
    const prompt = promptOf(prdOf([{}], { replies: {} }), builtin, work);
    expect(dataIn(prompt).at(-1)).toMatchObject({
      thread: "77",
      hunk: "+a",
      comments: [{ author: "cursor" }, { text: "Fix it." }],
    });
    expect(prompt).toMatch(/reply once in each `thread`.*^ {4}<!-- afk --><!-- question-2027-01-14-SLICE -->$/ms);
    expect(promptOf(prdOf([{}]))).not.toMatch(/reply once|Post each question/);
  });

  test("the longest answer stays whole", () => {
    const answers = [{ slice: "1", question: "Which?", answer: "请".repeat(8000) }];
    expect(dataIn(promptOf(prdOf([{}]), builtin, { answers })).at(-1)).toEqual(answers[0]);
  });

  test("a long review is cut, and says so", () => {
    const reviews = Array(500).fill({ author: "owner", text: "x".repeat(60_000) });
    const prompt = promptOf(prdOf([]), builtin, { kind: "follow-up", todo: ["review"], reviews });
    expect([headings(prompt), prompt.length < 220_000]).toEqual([["The review"], true]);
    expect(prompt).toMatch(/450 more.*bytes cut/s);
  });

  test("a stacked PRD names its base, and a single issue is its own slice", () => {
    const after = { prd: "022", branch: "feature/022-base" };
    const prompt = promptOf(prdOf([{ id: "023", where: "#23" }], { where: "#23" }), builtin, { after });
    expect(prompt).toMatch(/its own only slice.*BASE, below, is the branch feature\/022-base\.\nThis PRD builds on/s);
  });

  test("tracker text stays data", () => {
    const title = 'A "quote" `code` {{finish}} $& \\';
    const prompt = promptOf(prdOf([{ title: `${title}\n## 7. Merge` }], { id: "it's $HOME", title }));
    expect(dataIn(prompt).map((data) => data.title)).toEqual([title, `${title} ## 7. Merge`]);
    expect(prompt).toContain("start 2027-01-14 'it'\\''s $HOME'\n");
    expect(prompt).not.toMatch(/^## 7/m);
  });

  test.each([
    ["023", "Billing: retry..now.lock"],
    ["dark mode~2", "Café @{x}"],
    ["请求", "请求"],
    ["v1.2_beta", "long ".repeat(200)],
  ])("the branch of %s is valid, and is known as that PRD's", (id, title) => {
    const branch = branchName({ id, title });
    expect(spawnSync("git", ["check-ref-format", `refs/heads/${branch}`]).status).toBe(0);
    expect(branch.length).toBeLessThan(70);
    expect(isIntegrationPr({ id }, { branch, title: "", body: "", url: "" }, { title: "word" })).toBe(true);
  });
});
