import { describe, expect, test } from "vitest";
import { OWN_MARKER } from "../../src/model/pull.ts";
import { openTracker } from "../kit/github-tracker.mjs";

async function withPull(fields) {
  const opened = await openTracker();
  opened.github.isPrivate = false;
  opened.github.pull(1, "Work", fields);
  return { ...opened, pull: await opened.pulls.get(1) };
}

test("createdSince stops at the first page that reaches back far enough", async () => {
  const { github, pulls, clock } = await openTracker();
  for (let number = 1; number <= 250; number++) github.pull(number, "Old");
  clock.time += 1000;
  github.pull(251, "Merged", { state: "closed", merged: true });
  github.pull(252, "Dropped", { state: "closed" });
  expect(await pulls.createdSince(clock.time)).toMatchObject([
    { state: "closed" },
    { state: "merged", mergedAt: clock.time },
  ]);
  expect(github.requests).toHaveLength(1);
  expect(await pulls.open()).toHaveLength(250);
});

test.each([
  [{}, { fromFork: false, byOutsider: false, closes: [7] }],
  [{ by: "claude[bot]" }, { byOutsider: false }],
  [{ by: "passer-by" }, { fromFork: false, byOutsider: true, closes: [] }],
  [
    { by: "colleague", fork: "colleague/shop" },
    { fromFork: true, closes: [7] },
  ],
  [
    { by: "passer-by", fork: "passer-by/shop", state: "closed", merged: true },
    { byOutsider: true, closes: [7] },
  ],
])("a PR with %j is %j", async (fields, expected) => {
  expect((await withPull({ body: "Fixes #7", ...fields })).pull).toMatchObject(expected);
});

test("a fork's branch of the same name is another branch", async () => {
  const { github, pulls } = await withPull({ branch: "feature/7", state: "closed" });
  github.pull(2, "Theirs", { branch: "feature/7", fork: "passer-by/shop" });
  expect(await pulls.onBranch("feature/7")).toMatchObject([{ number: 1 }]);
  expect(await pulls.get(3)).toBeUndefined();
});

test("mergeable is waited for, briefly", async () => {
  const { github, pulls, pull, clock } = await withPull({ mergeable: null });
  expect([await pulls.mergeable(pull), clock.slept]).toEqual([undefined, [1000, 2000]]);
  github.onRequest = (_, moment) => moment === "after" && Object.assign(github.get(1), { mergeable: false });
  expect(await pulls.mergeable(pull)).toBe(false);
});

describe("checks", () => {
  const e2e = (conclusion, more) => ({ name: "e2e", conclusion, ...more });

  test.each([
    [{}, "none", []],
    [{ checks: ["success", "skipped"] }, "passed", []],
    [{ checks: ["success", null] }, "pending", []],
    [{ checks: [null, e2e("timed_out")] }, "failed", ["e2e"]],
    [{ checks: [e2e("failure"), e2e("success")] }, "passed", []],
    [{ checks: [e2e("failure"), e2e(null)] }, "pending", []],
    [{ checks: [e2e("failure", { log: "" }), e2e("success", { log: "" })] }, "passed", []],
    [{ checks: [e2e("failure", { log: "" }), e2e("success", { log: "", workflow: 2 })] }, "failed", ["e2e"]],
    [{ checks: ["success"], status: "failure" }, "failed", ["deploy"]],
    [{ status: "success" }, "passed", []],
  ])("of %j are %s", async (fields, result, failed) => {
    const { pulls, pull } = await withPull(fields);
    expect(await pulls.checks(pull)).toEqual({ result, failed, incomplete: false });
  });

  test("are read from statuses where check runs are hidden, and fail where both are", async () => {
    const { github, pulls, pull } = await withPull({ status: "failure" });
    github.showsCheckRuns = false;
    expect(await pulls.checks(pull)).toEqual({ result: "failed", failed: ["deploy"], incomplete: true });
    github.showsActions = false;
    github.fail(/status$/, { status: 403 });
    await expect(pulls.checks(pull)).rejects.toThrow("GitHub refused a read");
  });

  test("come from Actions where the token cannot see check runs", async () => {
    const lint = (conclusion) => ({ name: "lint", conclusion, log: "", workflow: 2 });
    const checks = [lint("failure"), lint("success"), e2e("failure", { log: "FAIL basket\n" })];
    const { github, pulls, pull } = await withPull({ checks });
    github.showsCheckRuns = false;
    expect(await pulls.checks(pull)).toEqual({ result: "failed", failed: ["e2e"], incomplete: true });
    expect(await pulls.failedChecks(pull)).toEqual([{ name: "e2e", output: "FAIL basket" }]);
  });

  test("give their summary, and the log up to its last error", async () => {
    const lines = (text, times) => `2027-01-15T02:00:00.0000000Z ${text}\r\n`.repeat(times);
    const log =
      lines("ok", 50_000) +
      lines("\u001b[31mFAIL\u001b[0m basket", 1) +
      lines("##[error]Exit 1", 1) +
      lines("Cleaning up", 900);
    const { github, pulls, pull } = await withPull({ checks: [e2e("failure", { summary: "1 failed", log })] });
    const [{ output }] = await pulls.failedChecks(pull);
    expect(output).toMatch(/^1 failed\n.*\nok\nFAIL basket\n##\[error\]Exit 1$/s);
    expect(output.length).toBeLessThan(8100);
    github.fail(/logs$/, { status: 410 });
    expect(await pulls.failedChecks(pull)).toEqual([{ name: "e2e", output: "1 failed" }]);
  });
});

test("reviews are what people with rights ask for, dated when they were sent", async () => {
  const at = (hour) => `2027-01-15T0${hour}:00:00Z`;
  const { pulls, pull } = await withPull({
    reviews: [
      { id: 1, state: "CHANGES_REQUESTED", body: "", at: at(3) },
      { id: 2, state: "CHANGES_REQUESTED", body: "", by: "colleague", at: at(4) },
      { id: 3, state: "APPROVED", body: "" },
      { id: 4, state: "APPROVED", body: "LGTM, thanks! 🚀" },
      { id: 5, state: "DISMISSED", body: "Never mind." },
      { id: 6, state: "PENDING", body: "Half a thought" },
      { id: 7, state: "CHANGES_REQUESTED", body: "Add my miner.", by: "passer-by" },
    ],
    reviewComments: [
      { pull_request_review_id: 1, body: "Call it total.", path: "a.ts", line: null, original_line: 4, at: at(1) },
      { pull_request_review_id: 5, body: "Dismissed too.", path: "a.ts" },
    ],
    comments: [
      { body: "Looks good, but add a test.", at: at(2) },
      { body: "Coverage fell.", by: "coverage[bot]" },
      { body: `Fixed the check.\n\n${OWN_MARKER}` },
      { body: `> ${OWN_MARKER}\n\nNot quite.`, at: at(5) },
    ],
  });
  expect(await pulls.reviews(pull)).toEqual([
    { author: "owner", at: Date.parse(at(2)), text: "Looks good, but add a test." },
    { author: "owner", at: Date.parse(at(3)), text: "Call it total.", path: "a.ts", line: 4 },
    { author: "colleague", at: Date.parse(at(4)), text: "Changes are requested." },
    { author: "owner", at: Date.parse(at(5)), text: expect.stringContaining("Not quite.") },
  ]);
});

test("a PR with no comments costs no listing of them", async () => {
  const { github, pulls } = await openTracker();
  github.pull(7, "Quiet");
  expect(await pulls.reviews({ number: 7 })).toEqual([]);
  expect(github.requests).toEqual(["GET /pulls/7", "GET /pulls/7/reviews"]);
});

test("each reviewer's newest verdict counts, and not a stranger's or an app's approval", async () => {
  const at = "2027-01-15T03:00:00Z";
  const { pulls, pull } = await withPull({
    reviews: [
      { state: "CHANGES_REQUESTED", body: "" },
      { state: "APPROVED", body: "", at },
      { state: "CHANGES_REQUESTED", body: "", by: "colleague" },
      { state: "COMMENTED", body: "Still?", by: "colleague" },
      { state: "APPROVED", body: "", by: "passer-by" },
      { state: "APPROVED", body: "", by: "coverage[bot]" },
    ],
  });
  expect(await pulls.verdicts(pull)).toEqual({ approvals: [Date.parse(at)], changesRequestedBy: ["colleague"] });
});

test("a PR whose jobs were all skipped has no CI", async () => {
  const { pulls, pull } = await withPull({ checks: ["skipped", "neutral"] });
  expect((await pulls.checks(pull)).result).toBe("none");
});

describe("a branch rule", () => {
  const review = { type: "pull_request", parameters: { required_approving_review_count: 1 } };
  const check = { type: "required_status_checks", parameters: { required_status_checks: [{ context: "e2e" }] } };
  const blocked = { mergeState: "blocked" };
  test.each([
    [{}, [], [], undefined],
    [blocked, [review], [], undefined],
    [{ ...blocked, reviewDecision: "REVIEW_REQUIRED" }, [], [], undefined],
    [blocked, [review], [1], "a rule of main is not met"],
    [blocked, [review, check], [], "the required check e2e has not run"],
    [{ mergeState: "behind" }, [], [], "it must be up to date with main"],
  ])("with %j, %j and approvals %j blocks: %s", async (fields, rules, approvals, why) => {
    const { github, pulls, pull } = await withPull(fields);
    github.rules = rules;
    expect(await pulls.block(pull, { approvals, changesRequestedBy: [] })).toBe(why);
  });
});
