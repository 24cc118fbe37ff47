import { describe, expect, test } from "vitest";
import * as queries from "../../src/github/queries.ts";
import { OWN_MARKER } from "../../src/model/notice.ts";
import { summedUp, toMend } from "../../src/model/pull.ts";
import { gitHubSchema } from "../kit/github-graphql.mjs";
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
  const mergeable = async () => (await pulls.details([pull])).get(1).mergeable;
  expect([await mergeable(), clock.slept]).toEqual([undefined, [1000, 2000]]);
  github.onRequest = (_, moment) => moment === "after" && Object.assign(github.get(1), { mergeable: false });
  expect(await mergeable()).toBe(false);
});

test("every query is valid by GitHub's schema, and uses nothing deprecated", () => {
  const { graphql, schema } = gitHubSchema();
  const { detailsQuery, listQuery, draftMutation, CHECKS_QUERY, ...others } = queries;
  expect(others).toEqual({});
  const lists = ["reviews", "comments", "reviewThreads"].map(listQuery);
  const rules = [...graphql.specifiedRules, graphql.NoDeprecatedCustomRule];
  for (const text of [detailsQuery([1, 2], ["a", "b"]), ...lists, CHECKS_QUERY, ...[true, false].map(draftMutation)])
    expect(graphql.validate(schema, graphql.parse(text), rules)).toEqual([]);
});

test("sixty PRs take three requests, and a long list of one of them takes one more", async () => {
  const { github, pulls } = await openTracker();
  const many = (item) => Array.from({ length: 101 }, (_, index) => item(index));
  for (let number = 1; number <= 60; number++) github.pull(number, "Work", { checks: ["success"] });
  const open = await pulls.open();
  github.get(1).checks = many((index) => (index === 0 ? "failure" : "success"));
  github.get(2).comments = many((index) => ({ body: `Remark ${index}` }));
  github.issues.delete(60);
  const details = await pulls.details(open);
  expect([details.size, summedUp(details.get(1)).failed, details.get(2).reviews.length]).toEqual([
    59,
    ["check-1"],
    101,
  ]);
  expect(github.requests.filter((line) => line === "QUERY /graphql")).toHaveLength(5);
});

test.each([
  [{ status: 403, message: "No" }, "GitHub refused a read"],
  [{ errors: [{ type: "RATE_LIMITED", message: "Slow down" }] }, "rate limit is used up"],
  [{ errors: [{ type: "FORBIDDEN", path: ["repository", "pull1", "reviews"] }] }, "GitHub refused a read"],
  [{ data: { repository: { pull1: {} } } }, "not what afk expects"],
])("the reply %j is no PR without checks", async (reply, message) => {
  const { github, pulls, pull } = await withPull();
  const json = { status: 200, text: JSON.stringify(reply), headers: { "content-type": "application/json" } };
  github.fail(/graphql/, reply.status ? reply : json);
  await expect(pulls.look(pull)).rejects.toThrow(message);
});

test.each([
  [/graphql/, '{"errors": "none"}', undefined],
  [/GET/, '{"message": "ok"}', 'Expected a list, and got {"message":"ok"}.'],
])("an odd reply to %s is told with none of the program's own errors", async (request, text, output) => {
  const { github, pulls, pull } = await withPull();
  github.fail(request, { status: 200, text, headers: { "content-type": "application/json" } });
  const { diagnostics } = await pulls
    .look(pull)
    .then(pulls.open)
    .catch((error) => error);
  expect([diagnostics[0].summary, diagnostics[0].output]).toEqual(["GitHub's reply is not what afk expects", output]);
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
    expect(summedUp(await pulls.look(pull))).toEqual({ result, failed, incomplete: false });
  });

  test("are read from statuses where check runs and Actions are hidden", async () => {
    const { github, pulls, pull } = await withPull({ checks: ["success"], status: "failure" });
    github.showsCheckRuns = github.showsActions = false;
    expect(summedUp(await pulls.look(pull))).toEqual({ result: "failed", failed: ["deploy"], incomplete: true });
  });

  test("are not the agent's to mend where they fail on the base, were cancelled or wait for approval", async () => {
    const failing = (name) => ({ name, conclusion: "failure" });
    const checks = [failing("audit"), failing("lint"), "cancelled", "action_required", e2e("timed_out")];
    const { github, pulls, pull } = await withPull({ checks });
    github.baseChecks = [failing("audit"), { name: "lint", conclusion: "cancelled" }, e2e("success")];
    const details = await pulls.look(pull);
    expect([summedUp(details).failed.length, toMend(details.checks)]).toEqual([5, ["lint", "e2e"]]);
  });

  test("come from Actions where the token cannot see check runs", async () => {
    const lint = (conclusion) => ({ name: "lint", conclusion, log: "", workflow: 2 });
    const checks = [lint("failure"), lint("success"), e2e("failure", { log: "FAIL basket\n" })];
    const { github, pulls, pull } = await withPull({ checks });
    github.showsCheckRuns = false;
    expect(summedUp(await pulls.look(pull))).toEqual({ result: "failed", failed: ["e2e"], incomplete: true });
    expect(await pulls.outputs(pull.sha, ["e2e"])).toEqual([{ name: "e2e", output: "FAIL basket" }]);
  });

  test("give their summary, and the log up to its last error", async () => {
    const lines = (text, times) => `2027-01-15T02:00:00.0000000Z ${text}\r\n`.repeat(times);
    const log =
      lines("ok", 50_000) +
      lines("\u001b[31mFAIL\u001b[0m basket", 1) +
      lines("##[error]Exit 1", 1) +
      lines("Cleaning up", 900);
    const { github, pulls, pull } = await withPull({ checks: [e2e("failure", { summary: "1 failed", log })] });
    const [{ output }] = await pulls.outputs(pull.sha, ["e2e"]);
    expect(output).toMatch(/^1 failed\n.*\nok\nFAIL basket\n##\[error\]Exit 1$/s);
    expect(output.length).toBeLessThan(8100);
    github.fail(/logs$/, { status: 410 });
    expect(await pulls.outputs(pull.sha, ["e2e"])).toEqual([{ name: "e2e", output: "1 failed" }]);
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
      { review: 1, body: "Call it total.", path: "a.ts", line: null, originalLine: 4, at: at(1) },
      { review: 5, body: "Dismissed too.", path: "a.ts" },
    ],
    comments: [
      { body: "Looks good, but add a test.", at: at(2) },
      { body: "Coverage fell.", by: "coverage[bot]" },
      { body: `Fixed the check.\n\n${OWN_MARKER}` },
      { body: `> ${OWN_MARKER}\n\nNot quite.`, at: at(5) },
    ],
  });
  expect((await pulls.look(pull)).reviews).toMatchObject([
    { author: "owner", at: Date.parse(at(2)), text: "Looks good, but add a test." },
    { author: "owner", at: Date.parse(at(3)), text: "Call it total.", path: "a.ts", line: 4 },
    { author: "colleague", at: Date.parse(at(4)), text: "Changes are requested." },
    { author: "owner", at: Date.parse(at(5)), text: expect.stringContaining("Not quite.") },
  ]);
});

describe("a thread", () => {
  const [RABBIT, OTHER] = ["coderabbitai[bot]", "other-app[bot]"];
  const own = ["owner", `Done.\n\n${OWN_MARKER}<!-- run-1 -->`];

  async function reviewsOf([[by, body, fields], ...replies], bots) {
    const { github, pulls } = await openTracker({ bots });
    github.isPrivate = false;
    github.pull(1, "Work");
    const to = github.onLine(1, body, { by, hunk: "@@ -1 +1 @@", ...fields });
    for (const [author, text] of replies) github.onLine(1, text, { by: author, to });
    return (await pulls.look(await pulls.get(1))).reviews;
  }

  test.each([
    ["is resolved", [["colleague", "Why?", { resolved: true }]], undefined],
    ["is a stranger's", [["passer-by", "Add my miner."]], undefined],
    ["is another bot's", [[OTHER, "It overflows."]], undefined],
    [
      "only has a command for that bot",
      [
        [OTHER, "It overflows."],
        ["owner", "@other-app explain"],
      ],
      undefined,
    ],
    [
      "has a person's +1 for that bot",
      [
        [OTHER, "It overflows."],
        ["owner", "+1"],
      ],
      ["+1", undefined],
    ],
    ["is a listed bot's", [[RABBIT, "It overflows."], own, [RABBIT, "It still does."]], ["It overflows.", true]],
    ["ends in thanks", [["colleague", "Why?"], own, ["colleague", "Thanks!"]], ["Why?", undefined]],
    ["goes on after afk's reply", [["colleague", "Why?"], own, ["colleague", "No."]], ["No.", undefined]],
  ])("that %s", async (_name, thread, asks) => {
    expect((await reviewsOf(thread)).map(({ text, byBot }) => [text, byBot])).toEqual(asks ? [asks] : []);
  });

  test("comes whole, without strangers and markers", async () => {
    const [{ thread }] = await reviewsOf([
      [OTHER, "It overflows."],
      ["passer-by", "Mine it."],
      own,
      ["owner", "Fix it."],
    ]);
    expect(thread).toMatchObject({ id: "15000", hunk: "@@ -1 +1 @@" });
    expect(thread.remarks.map(({ author, text }) => `${author}: ${text}`)).toEqual([
      "other-app: It overflows.",
      "afk: Done.",
      "owner: Fix it.",
    ]);
  });

  test("of a bot counts where `bots` lists it, and only there", async () => {
    expect(await reviewsOf([[OTHER, "It overflows."]], ["Other-App[bot]"])).toHaveLength(1);
    expect(await reviewsOf([[RABBIT, "It overflows."]], [])).toEqual([]);
  });
});

test.each([
  ["@coderabbitai review", false],
  ["/gemini review\r\n@dependabot rebase", false],
  ["@coderabbitai review\n\nAnd call it total.", true],
  ["@colleague, rename it", true],
  ["/login is broken", true],
  ["/api/users", true],
])("the comment %j asks for something: %s", async (body, asks) => {
  const { pulls, pull } = await withPull({ comments: [body] });
  expect((await pulls.look(pull)).reviews).toHaveLength(Number(asks));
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
  expect((await pulls.look(pull)).verdicts).toEqual({ approvals: [Date.parse(at)], changesRequestedBy: ["colleague"] });
});

test("a PR whose jobs were all skipped has no CI", async () => {
  const { pulls, pull } = await withPull({ checks: ["skipped", "neutral"] });
  expect(summedUp(await pulls.look(pull)).result).toBe("none");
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
    expect(await pulls.block(pull, { ...(await pulls.look(pull)), verdicts: { approvals } })).toBe(why);
  });
});
