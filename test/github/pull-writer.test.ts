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
  expect(await pulls.reviews(pull)).toEqual([]);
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
  github.fail(/POST \/pulls/, { status: 403, message: "Resource not accessible by personal access token" });
  expect((await failureOf(writer.checkAccess())).diagnostics[0].fix).toContain("Pull requests: read and write");
});
