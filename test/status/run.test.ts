import { describe, expect, test } from "vitest";
import { gistOf } from "../../src/history/gist.ts";
import { wordingOf, wordingOfPrd } from "../../src/model/wording.ts";
import { planMerges } from "../../src/status/merges.ts";
import { byUrgency } from "../../src/status/standing.ts";
import { after, checks, DONE, entry, OWN, PR, prd, pull, run, slice, verdicts } from "./facts.mjs";

const BY_HAND = "gh pr checkout 90";
const AGAIN = "afk run 001";
const two = prd({ slices: [slice("01"), slice("02")] });
const open = (more) => run(DONE, { pull: pull(), checks: checks("passed"), ...more });

describe("an open PR", () => {
  test.each([
    [{}, "ready", `gh pr merge ${PR}`],
    [{ checks: checks("none") }, "unverified", BY_HAND],
    [{ verdicts: undefined }, "unverified", BY_HAND],
    [{ verdicts: verdicts({ changesRequestedBy: ["colleague"] }) }, "review", `gh pr view ${PR}`],
    [{ blocked: "a rule of main is not met" }, "blocked", `gh pr view ${PR}`],
    [{ blocked: "a rule of main is not met", checks: checks("pending") }, "ci-pending", "gh pr checks 90 --watch"],
    [{ dropped: ["01"], bookable: ["slices"] }, "partial", AGAIN],
    [{ checks: checks("none", { incomplete: true }) }, "unverified", BY_HAND],
    [{ checks: checks("pending") }, "ci-pending", "gh pr checks 90 --watch"],
    [{ checks: checks("failed"), bookable: ["red-ci"] }, "red-ci", AGAIN],
    [{ checks: checks("failed"), bookable: ["slices"] }, "red-ci", BY_HAND],
    [{ conflictsWithBase: true, bookable: ["conflict"], habits: { runner: "routines" } }, "conflict", "afk init 001"],
    [
      { comments: 2, bookable: ["review"], habits: { runner: "routines", hasSelection: true } },
      "review",
      "afk init 001 --force",
    ],
    [{ prd: two, bookable: ["slices"] }, "partial", AGAIN],
    [{ pull: pull({ draft: true }) }, "unverified", BY_HAND],
    [{ pull: pull({ body: "Text\r\n## ⚠️ Integration review failed\r\n" }) }, "verify", BY_HAND],
    [{ prd: prd({ slices: [slice("01", { verifyAfter: "staging" })] }) }, "verify", BY_HAND],
    [{ after: { prd: "002", number: 89, why: "stack" } }, "behind", `gh pr view ${PR}`],
  ])("with %j is %s", (facts, standing, next) => {
    expect(open(facts)).toMatchObject({ state: "done", standing, next });
  });

  test("red and partial rank above green", () => {
    const runs = [open(), open({ prd: two }), open({ checks: checks("failed") })];
    expect(runs.sort(byUrgency).map(({ standing }) => standing)).toEqual(["red-ci", "partial", "ready"]);
  });

  test("holds the slices of the earlier runs on it", () => {
    const facts = { prd: two, pull: pull(), checks: checks("passed"), earlier: [entry(DONE)] };
    expect(run({ ...DONE, "slices-closed": "#2" }, facts)).toMatchObject({
      partial: false,
      left: [],
      standing: "ready",
    });
  });

  test("is no longer checked once somebody has pushed to it", () => {
    const checkedAt = (sha) => run({ ...DONE, checked: "abc" }, { pull: pull({ sha }) }).checked;
    expect([checkedAt("abc"), checkedAt("def")]).toEqual(["abc", undefined]);
  });

  test.each([
    ["its own check", { checked: "abc" }, [], "none", "ready"],
    ["an earlier run's check of the same commit", {}, [entry({ ...OWN, ...DONE, checked: "abc" })], "none", "ready"],
    ["a later push that CI has passed", { checked: "def" }, [], "passed", "ready"],
    ["a later push and no CI", { checked: "def" }, [], "none", "unverified"],
    ["no check and no CI", {}, [], "none", "unverified"],
  ])("of a local run, with %s", (_, fields, earlier, ci, standing) => {
    expect(run({ ...OWN, ...DONE, ...fields }, { pull: pull(), checks: checks(ci), earlier }).standing).toBe(standing);
  });
});

describe("doubts", () => {
  const unmet = { code: "unmet", message: "src/a.ts:4 sends two mails" };
  const leftOut = { code: "left-out", message: "An edit was taken back", unlock: [".github/workflows/my ci.yml"] };
  const judged = { ...OWN, ...DONE, checked: "abc", inspected: "yes", "run-ts": new Date(after(60)).toISOString() };
  const doubted = { ...judged, doubts: JSON.stringify([leftOut, unmet]), drafted: "yes" };
  const shown = (fields, more) => run(fields, { pull: pull({ draft: true }), checks: checks("none"), ...more });
  const approved = (minutes) => ({ verdicts: verdicts({ approvals: [after(minutes)] }) });

  test("come gravest first, with the command that unlocks what was left out", () => {
    expect(shown(doubted)).toMatchObject({
      ...{ standing: "doubtful", doubts: [unmet, leftOut], inspected: true },
      next: "afk run 001 --unlock '.github/workflows/my ci.yml'",
    });
  });

  test.each([
    ["the draft is marked as ready", doubted, { pull: pull() }, "ready"],
    ["it never was a draft", { ...doubted, drafted: "no" }, { pull: pull() }, "doubtful"],
    [
      "it never was a draft, and is approved",
      { ...doubted, drafted: "no" },
      { pull: pull(), ...approved(61) },
      "ready",
    ],
    ["it was approved before the run ended", doubted, approved(59), "doubtful"],
    ["they are accepted, but a person has pushed since", doubted, { pull: pull({ sha: "def" }) }, "unverified"],
    ["a later run did not judge it", judged, { earlier: [entry(doubted)] }, "doubtful"],
    ["a later run has none", { ...judged, doubts: "[]" }, { pull: pull(), earlier: [entry(doubted)] }, "ready"],
  ])("where %s", (_, fields, facts, standing) => {
    expect(shown(fields, facts).standing).toBe(standing);
  });

  test("an approved draft is marked as ready before it is merged", () => {
    expect(shown(doubted, approved(61)).next).toBe(`gh pr ready 90 && gh pr merge ${PR}`);
  });

  test("a slice that is rewritten after the run has one, until the PR is approved", () => {
    const built = slice("01", { text: "- [ ] Round up" });
    const fields = { ...judged, doubts: "[]", wordings: JSON.stringify({ "01": wordingOf(built) }) };
    const codes = (text, more) =>
      shown(fields, { pull: pull(), prd: prd({ slices: [{ ...built, text }] }), ...more }).doubts.map(
        ({ code }) => code,
      );
    expect(codes("Status: done\n- [x] Round up\n\n## Comments\n\nThanks")).toEqual([]);
    expect([codes("- [ ] Round down"), codes("- [ ] Round down", approved(61))]).toEqual([["edited"], []]);
  });

  describe("a PRD whose text has changed since the run", () => {
    const built = prd({ where: "PRD.md", text: "Status: scheduled\n- [ ] Round up", problems: [] });
    const fields = { ...judged, doubts: "[]", "prd-wording": wordingOfPrd(built) };
    const withPrd = (change, more) => shown(fields, { pull: pull(), prd: { ...built, ...change }, ...more });

    test("loses its tick where it is rewritten, until the PR is approved", () => {
      expect(withPrd({ text: "- [ ] Round down" })).toMatchObject({
        standing: "doubtful",
        doubts: [{ code: "edited", message: "The PRD was rewritten after it was built: PRD.md" }],
      });
      expect(withPrd({ text: "- [ ] Round down" }, approved(61)).standing).toBe("ready");
    });

    test.each([
      ["a state, a tick and a comment", { text: "Status: tracking\n- [x] Round up\n\n## Comments\n\nThanks" }],
      ["one more file to read", { text: `${built.text}\n- research.md`, documents: ["research.md"] }],
      ["no text, as it is closed", { text: "", role: "closed" }],
      ["no text, as it cannot be read", { text: "", problems: [{ code: "unreadable" }] }],
      ["new words that its only slice answers for", { text: "Other", slices: [slice("01", { where: "PRD.md" })] }],
    ])("has no doubt for %s", (_, change) => {
      expect(withPrd(change).doubts).toEqual([]);
    });
  });

  test("a stacked PR has one once the PR beneath has moved, and approval does not clear it", () => {
    const on = (sha) => ({ pull: pull(), beneath: pull({ number: 89, sha }), ...approved(61) });
    const codes = (sha) => shown({ ...judged, "checked-on": "b1" }, on(sha)).doubts.map(({ code }) => code);
    expect([codes("b1"), codes("b2")]).toEqual([[], ["base-changed"]]);
  });
});

describe("a run with no outcome", () => {
  const working = { claim: "in-progress" };
  const dead = { state: "dead", unattended: true, closes: after(720) };

  test.each([
    ["waits out a limit for hours", { ...OWN, ...working }, { state: "paused" }, 500, "running", "paused"],
    ["is late", OWN, { state: "armed", closes: after(720) }, 200, "waiting", "late"],
    ["has no afk work, before its slot", OWN, dead, -60, "waiting", "unattended"],
    ["has no afk work, in its window", OWN, dead, 200, "waiting", "unattended"],
    ["has no afk work, after its window", OWN, dead, 800, "missed", "missed"],
    ["lost its process", { ...OWN, ...working }, dead, 10, "stuck", "unattended"],
    ["has a session that is over", working, { state: "ended" }, 10, "stuck", "stuck"],
    ["has a session that lives", working, { state: "running" }, 10, "running", "running"],
    ["was refused at its slot", {}, { state: "ended" }, 5, "missed", "missed"],
  ])("that %s", (_, fields, observation, minutes, state, standing) => {
    expect(run(fields, { observation, now: after(minutes) })).toMatchObject({ state, standing });
  });

  test("is not promised to go on once its window has closed", () => {
    expect(run({ ...OWN, ...working }, { observation: dead, now: after(800) }).reason).toContain("window has closed");
  });

  test("is called a teammate's only while that keeps the user from reconciling it", () => {
    expect(run({}, { mine: false }).reason).toContain("teammate");
    expect(run({ claim: "tracking", reconciled: "2027-01-15" }, { mine: false }).reason).toBe("It left no result.");
  });
});

test("a success is believed only with a PR or a commit", () => {
  const bare = { ...OWN, claim: "done", outcome: "success" };
  expect(run(bare)).toMatchObject({ state: "halted", reason: expect.stringContaining("no PR and no commit") });
  expect(run({ ...bare, pr: "feature/001-work" }, { isEmpty: true }).state).toBe("halted");
  expect(run(bare, { branch: "feature/001-work" })).toMatchObject({
    ...{ state: "done", standing: "no-pr", next: "gh pr create --head feature/001-work" },
    pr: { state: "branch" },
  });
});

test("with two questions, the command names a slice", () => {
  const halts = two.slices.map((slice) => ({ entry: entry(), slice, question: `What of ${slice.id}?` }));
  expect(run({ outcome: "halt-3d" }, { halts })).toMatchObject({
    ...{ standing: "question", question: "What of 01?\n\nWhat of 02?" },
    next: 'afk answer 001 01 "…"',
  });
});

test.each([
  ["Only a cause.", "Only a cause."],
  ["## Halt RCA\n\nNo rate.\nTried a.\nTried b.\nWhich rate?", "No rate.\nWhich rate?"],
  [
    "No rate.\nTried a.\n\nShould the rate follow\nthe buyer?\n\n- yes\n- no\n\nThanks.",
    "No rate.\nShould the rate follow\nthe buyer?\n- yes\n- no",
  ],
  ["No rate.\nTried a.\n\n1. Which rate?\n2. Rounded how?", "No rate.\n1. Which rate?\n2. Rounded how?"],
  ["No key.\nGET /a?b=1 gave 401.\nTried x ? y : z.\nAdd the key to CI.", "No key.\nAdd the key to CI."],
  ["没有税率。\n试过了。\n用哪个国家的税率？", "没有税率。\n用哪个国家的税率？"],
])("the gist of %j", (report, gist) => {
  expect(gistOf(report)).toBe(gist);
});

describe("the order to merge in", () => {
  const facts = (id, conflicts = [], base = "main") => ({
    ...{ entry: { id }, conflicts },
    pull: pull({ number: Number(id), branch: id, base }),
  });

  test("puts a base before what is stacked on it, whatever their numbers", () => {
    const { order, after } = planMerges([facts("1", [], "2"), facts("2", [], "3"), facts("3")], () => true);
    expect([order, after.get("1"), after.has("3")]).toEqual([
      ["3", "2", "1"],
      { prd: "2", number: 2, why: "stack" },
      false,
    ]);
  });

  test("lets as many in as it can before the first conflict", () => {
    const { order, after } = planMerges([facts("1", ["2", "3"]), facts("2", ["1"]), facts("3", ["1"])], () => true);
    expect([order, [...after.keys()]]).toEqual([["2", "3", "1"], ["1"]]);
  });

  test("a PR that is not ready holds up its stack, and not its rival", () => {
    const runs = [facts("1", ["2"]), facts("2", ["1"]), facts("3", [], "1")];
    const { order, after } = planMerges(runs, ({ entry }) => entry.id !== "1");
    expect([order, [...after.keys()]]).toEqual([["2"], ["3"]]);
  });
});
