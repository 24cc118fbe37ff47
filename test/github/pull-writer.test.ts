import { expect, test } from "vitest";
import { failureOf, openTracker } from "../kit/github-tracker.mjs";

const wanted = { branch: "feature/7-work", base: "main", title: "Work", body: "Closes #7", draft: true };

test.each([{ status: 502, applied: true }, { drop: true, applied: true, times: 4 }, { status: 502 }])(
  "one PR is opened after %j, and a repeat finds it",
  async (fault) => {
    const { github, writer } = await openTracker();
    github.fail(/POST \/pulls/, fault);
    const pull = await writer.open(wanted);
    expect(await writer.open(wanted)).toEqual(pull);
    expect(github.pulls).toMatchObject([wanted]);
  },
);

test("a refusal gives GitHub's reason", async () => {
  const { writer } = await openTracker();
  expect((await failureOf(writer.open({ ...wanted, branch: "main" }))).diagnostics[0].output).toContain(
    "No such branch",
  );
});

test("a draft is marked ready and back, and is a plain PR where drafts are refused", async () => {
  const { github, writer } = await openTracker();
  const pull = await writer.open(wanted);
  for (const draft of [false, false, true])
    expect([(await writer.setDraft(pull, draft)).draft, github.pulls[0].draft]).toEqual([draft, draft]);
  github.allowsDrafts = false;
  const plain = await writer.open({ ...wanted, branch: "feature/8-work" });
  expect([plain.draft, (await writer.setDraft(plain, true)).draft]).toEqual([false, false]);
});

test("an update changes only what it names, and long texts are cut", async () => {
  const { writer } = await openTracker();
  const pull = await writer.open({ ...wanted, title: "🙂".repeat(300) });
  expect(await writer.update(pull, { base: "next", body: `Start ${"x".repeat(70_000)}\nCloses #8` })).toMatchObject({
    ...{ title: "🙂".repeat(256), base: "next", closes: [8] },
  });
});

test("a comment is posted once for each key, and is no review", async () => {
  const { github, writer, pulls } = await openTracker();
  const pull = await writer.open(wanted);
  github.fail(/POST .*comments/, { status: 502, applied: true });
  for (const key of ["run-1", "run-1", "run-10"]) await writer.comment(pull, "Fixed.", key);
  expect(github.commentsOn(pull.number)).toHaveLength(2);
  expect((await pulls.look(pull)).reviews).toEqual([]);
});

test("a thread gets one reply for each key, also where GitHub's answer is lost, and none once it is gone", async () => {
  const { github, writer } = await openTracker();
  const pull = await writer.open(wanted);
  const [first, second] = ["Why?", "And this?"].map((body) => github.onLine(pull.number, body));
  github.fail(/POST .*replies/, { status: 502, applied: true });
  for (const thread of [first, first, second, 404]) await writer.reply(pull, String(thread), "Because.", "run-1");
  expect(github.pulls[0].reviewComments.flatMap(({ to }) => to ?? [])).toEqual([first, second]);
});

test("the access check finds a token that cannot open a PR, and opens none", async () => {
  const classic = await openTracker();
  await classic.writer.checkAccess();
  expect(classic.github.writes).toEqual([]);
  classic.github.scopes = "gist";
  await expect(classic.writer.checkAccess()).rejects.toThrow("cannot write");

  const { github, writer } = await openTracker({ env: { GH_TOKEN: "github_pat_stand_in" } });
  github.token = undefined;
  await writer.checkAccess();
  expect(github.pulls).toEqual([]);
  const refusal = { status: 403, message: "Resource not accessible by personal access token" };
  github.fail(/POST \/git\/refs/, refusal);
  expect((await failureOf(writer.checkAccess())).diagnostics[0].fix).toContain("Contents: read and write");
  github.fail(/POST \/pulls/, refusal);
  expect((await failureOf(writer.checkAccess())).diagnostics[0].fix).toContain("Pull requests: read and write");
});

test("the access check tells when the token expires", async () => {
  const { github, writer } = await openTracker();
  expect(await writer.checkAccess()).toEqual({ expiresAt: undefined });
  github.tokenExpires = "2027-01-15 03:00:00 UTC";
  expect(await writer.checkAccess()).toEqual({ expiresAt: Date.parse("2027-01-15T03:00:00Z") });
});

const named = (operator, pattern, negate = false) => ({
  type: "branch_name_pattern",
  parameters: { operator, pattern, negate },
});

test.each([
  [named("regex", "^SHOP-"), {}, "its name must match `^SHOP-`"],
  [named("starts_with", "feature/"), {}, undefined],
  [named("contains", "cart", true), {}, "its name must not contain `cart`"],
  [named("regex", "(?i)^shop"), {}, undefined],
  [{ type: "creation" }, {}, "it may not be created"],
  [{ type: "creation" }, { isNew: false }, undefined],
  [{ type: "required_signatures" }, {}, "its commits must be signed"],
  [{ type: "required_signatures" }, { isSigned: true }, undefined],
  [{ type: "non_fast_forward" }, {}, undefined],
])("the rule %j against a push with %j demands: %s", async (rule, more, demand) => {
  const { github, writer } = await openTracker();
  const push = { branch: "feature/1-cart", isNew: true, isSigned: false, ...more };
  github.rules = [{ ...rule, ruleset_id: 7 }];
  const url = "https://github.com/acme/shop/rules/7";
  expect(await writer.rulesAgainst(push)).toEqual(demand ? [{ demand, url }] : []);
  github.bypass = "always";
  expect(await writer.rulesAgainst(push)).toEqual([]);
});
