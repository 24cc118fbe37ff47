// The same calls against a GitHub that was written independently of afk. It has no sub-issues and no GraphQL.
import { Octokit } from "@octokit/rest";
import { createEmulator } from "emulate";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scheduledComment } from "../../src/trackers/comments.ts";
import { TOKEN } from "../kit/github.mjs";
import { openTracker } from "../kit/github-tracker.mjs";

const repo = { owner: "acme", repo: "shop" };
const seed = {
  tokens: { [TOKEN]: { login: "acme", scopes: ["repo"] } },
  github: { users: [{ login: "acme" }], repos: [{ owner: "acme", name: "shop", auto_init: true }] },
};
let emulator: Awaited<ReturnType<typeof createEmulator>>;
let rest: Octokit["rest"];

beforeAll(async () => {
  emulator = await createEmulator({ service: "github", hostname: "127.0.0.1", port: 0, seed });
  rest = new Octokit({ baseUrl: emulator.url, auth: TOKEN }).rest;
});
afterAll(() => emulator.close());

const open = () => openTracker({ fetch, env: { GITHUB_API_URL: emulator.url } });
const addIssue = async (title, fields = {}) => (await rest.issues.create({ ...repo, title, ...fields })).data.number;

test("issues and comments are read across pages", async () => {
  const parent = await addIssue("Paged", { labels: ["tracking"] });
  const slice = { labels: ["ready-for-agent"], body: `## Parent\n\n#${parent}` };
  for (let count = 0; count < 105; count++) await addIssue("[AFK] Slice", slice);
  for (const body of [...Array(101).fill("verify-after: ci"), "verify-after: staging"])
    await rest.issues.createComment({ ...repo, issue_number: parent + 1, body });
  const { slices } = (await (await open()).read()).find(({ issue }) => issue === parent);
  expect(slices).toHaveLength(105);
  expect(slices[0].verifyAfter).toBe("staging");
});

test("a claim is made, repeated and released", async () => {
  const issue_number = await addIssue("Claimed", { labels: ["tracking"] });
  const { tracker, read } = await open();
  const reread = async () => (await read()).find(({ issue }) => issue === issue_number);
  const prd = await reread();
  expect(await tracker.preparations()).toHaveLength(1);
  await tracker.prepare();
  await (await open()).tracker.prepare();
  expect(await tracker.preparations()).toEqual([]);

  const claim = { prd, state: "scheduled", comment: scheduledComment("2027-01-15T01:07:00Z", "trig_1") };
  await tracker.commit([claim, claim], "");
  expect(await reread()).toMatchObject({ role: "scheduled", mark: { trigger: "trig_1" } });

  const cancel = { prd, state: "unscheduled", comment: "Cancelled." };
  await tracker.commit([cancel, cancel], "");
  const { data } = await rest.issues.get({ ...repo, issue_number });
  expect(data).toMatchObject({ labels: [{ name: "tracking" }], comments: 2 });
});

test("a pull request is matched", async () => {
  const { data: main } = await rest.git.getRef({ ...repo, ref: "heads/main" });
  await rest.git.createRef({ ...repo, ref: "refs/heads/feature/7-work", sha: main.object.sha });
  await rest.pulls.create({ ...repo, title: "Work", head: "feature/7-work", base: "main" });
  const { pulls, tracker } = await open();
  const [pull] = await pulls.open();
  expect(tracker.isIntegrationPr({ id: "7", issue: 7 }, pull)).toBe(true);
  expect(await pulls.createdSince(pull.createdAt)).toEqual([pull]);
  expect(await pulls.createdSince(pull.createdAt + 1000)).toEqual([]);
});

test("a pull request is opened once, updated and commented on", async () => {
  const { data: main } = await rest.git.getRef({ ...repo, ref: "heads/main" });
  await rest.git.createRef({ ...repo, ref: "refs/heads/feature/8-work", sha: main.object.sha });
  const { pulls, writer } = await open();
  await writer.checkAccess();
  const pull = await writer.open({
    branch: "feature/8-work",
    base: "main",
    title: "Work",
    body: "Closes #8",
    draft: true,
  });
  expect(pull).toMatchObject({ draft: true, base: "main", closes: [8], fromFork: false, byOutsider: false });
  await writer.update(pull, { title: "More work" });
  expect(await pulls.onBranch("feature/8-work")).toMatchObject([{ number: pull.number, title: "More work" }]);
  for (const _ of [1, 2]) await writer.comment(pull, "Fixed the check.", "run-1");
  expect((await rest.issues.listComments({ ...repo, issue_number: pull.number })).data).toHaveLength(1);
});
