import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pinnedBuild, renewed } from "../../../src/runners/actions/workflow.ts";
import { checkedWorkflow } from "../../kit/workflow-language.mjs";

const SANDBOX = { env: [], hosts: [], write: [] };
const [OLD, NEW] = ["1", "e"].map((digit) => digit.repeat(40));

function termsOf({ build = OLD, writesIssues = false, ...settings } = {}) {
  return { build, writesIssues, settings: { agent: "claude", sandbox: SANDBOX, ...settings } };
}

const written = renewed(undefined, termsOf());
const envOfRun = ({ jobs }) => jobs.run.steps.find(({ id }) => id === "afk-run").env;

test.each([
  [{}],
  [{ agent: ["sh", "agent.sh"] }],
  [{ agent: "codex", inspector: "claude", base: "release/1.0", writesIssues: true }],
  [{ sandbox: { ...SANDBOX, env: ["NPM_TOKEN", "GITHUB_SHA", "GH_TOKEN"] } }],
])("GitHub's parser takes the workflow for %j, which splices nothing into a script", async (given) => {
  const text = renewed(undefined, termsOf(given));
  const { jobs, permissions } = await checkedWorkflow(text);
  for (const step of Object.values(jobs).flatMap(({ steps }) => steps)) {
    expect(step.run ?? "").not.toContain("${{");
    if (step.uses) expect(step.uses).toMatch(/^actions\/[\w-]+@[0-9a-f]{40}$/);
    if (step.uses?.includes("checkout")) expect(step.with["persist-credentials"]).toBe(false);
  }
  expect([permissions, jobs.run.permissions.actions]).toEqual([{}, "read"]);
  expect(JSON.stringify(jobs.tick)).not.toMatch(/secrets\.|install/);
  expect([pinnedBuild(text), renewed(text, termsOf(given))]).toEqual([OLD, text]);
});

test("a job installs the agents at the versions that npm run test:agents tries", () => {
  const tested = readFileSync("scripts/test-agents.mjs", "utf8").match(/(?<=^const (?:CLAUDE|CODEX) = ")[\d.]+/gm);
  expect(renewed(undefined, termsOf({ inspector: "codex" })).match(/(?<=(?:claude-code|codex)@)[\d.]+/g)).toEqual(
    tested,
  );
});

test("the parser of these tests refuses a mistake", async () => {
  await expect(checkedWorkflow(written.replace("needs: tick", "need: tick"))).rejects.toThrow(/need/);
  await expect(checkedWorkflow(written.replace("if: needs.", "if: need."))).rejects.toThrow(/need/);
});

const OWN_STEP = `      # The shop needs Python too.
      - uses: actions/setup-python@v5
        with: {python-version: "3.10"}
`;

const edited = written
  .replace("      - id: afk-run\n", `${OWN_STEP}$&`)
  .replace("    timeout-minutes: 360\n", "$&    services:\n      db:\n        image: postgres:17\n")
  .replace("          AFK_STARTS_CI:", "          SLACK_URL: set-by-the-user\n$&")
  .replace("7,37 * * * *", "7,37 20-23 * * *")
  .replaceAll("ubuntu-24.04", "ubuntu-24.04-arm")
  .replaceAll(/actions\/checkout@.*/g, `actions/checkout@${NEW} # v7.0.0`);

test("the user's own parts need no renewal, in any line ending", () => {
  for (const text of [edited, `\uFEFF${edited.replaceAll("\n", "\r\n")}`]) expect(renewed(text, termsOf())).toBe(text);
});

test("a renewal changes afk's parts and keeps the user's, with their comments", async () => {
  const terms = termsOf({ build: NEW, agent: "codex" });
  const text = renewed(edited, terms);
  const workflow = await checkedWorkflow(text);
  const { run, tick } = workflow.jobs;
  expect(text).toContain(`${OWN_STEP}      - id: afk-run`);
  expect(text).toContain(`checkout@${NEW} # v7.0.0`);
  expect([pinnedBuild(text), workflow.on.schedule[0].cron, run.services.db.image, tick["runs-on"]]).toEqual([
    ...[NEW, "7,37 20-23 * * *", "postgres:17", "ubuntu-24.04-arm"],
  ]);
  expect(Object.keys(envOfRun(workflow)).slice(3)).toEqual(["CODEX_API_KEY", "SLACK_URL"]);
  expect(renewed(text, terms)).toBe(text);
});

test.each([
  ["a permission", "permissions: {}", "permissions: write-all"],
  ["an event", "  schedule:\n", "  pull_request_target:\n  schedule:\n"],
  ["a step", "persist-credentials: false", "persist-credentials: true"],
])("a renewal takes back a change to %s of afk's", (_, before, after) => {
  expect(renewed(written.replace(before, after), termsOf())).toBe(written);
});

test("a variable that the user gives the job is not hidden by a secret of its name", async () => {
  const terms = termsOf({ sandbox: { ...SANDBOX, env: ["DATABASE_URL"] } });
  const text = renewed(undefined, terms).replace(
    "    needs: tick\n",
    "$&    env:\n      DATABASE_URL: postgres://db\n",
  );
  expect(envOfRun(await checkedWorkflow(renewed(text, terms)))).not.toHaveProperty("DATABASE_URL");
});

test.each([
  ["name: mine\non: push\n", /is not afk's workflow/],
  ["jobs: [\n", /not valid YAML/],
])("the file %j is not overwritten", (text, message) => {
  expect(() => renewed(text, termsOf())).toThrow(message);
});
