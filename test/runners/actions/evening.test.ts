// What setup and plan make of a build, of afk.yaml and of the repo's secrets.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { gitIn } from "../../../src/git/git.ts";
import { connectGitHub } from "../../../src/github/api.ts";
import { buildOf, isOnOrigin, pushBuild } from "../../../src/runners/actions/build.ts";
import { WORKFLOW } from "../../../src/runners/actions/names.ts";
import { actionsPreflight } from "../../../src/runners/actions/preflight.ts";
import { actionsChecks, termsOf } from "../../../src/runners/actions/settings/checks.ts";
import { toolWarnings } from "../../../src/runners/actions/tools.ts";
import { renewed } from "../../../src/runners/actions/workflow.ts";
import { EVENING, SLOTS } from "../../kit/fixtures.mjs";
import { writeFiles } from "../../kit/world.mjs";
import { SETTINGS, useHome } from "../local/bookings.mjs";

const home = useHome();
const SANDBOX = { env: [], hosts: [], write: [] };
const settingsOf = (more) => ({ ...SETTINGS, agent: "claude", sandbox: SANDBOX, ...more });

test("a build is a sound commit of its files alone, which reaches origin and not the clone", async () => {
  const [dist, origin, clone] = ["dist", "origin.git", "shop"].map((name) => join(home(), name));
  writeFiles(dist, { "afk.js": "1", "vendor.js": "2", "vendor/helper": "3" });
  const build = buildOf(dist);
  writeFiles(dist, { ".DS_Store": "x" });
  expect(buildOf(dist).id).toBe(build.id);
  writeFiles(dist, { "vendor/helper": "4" });
  expect(buildOf(dist).id).not.toBe(build.id);

  const git = (...args) => execFileSync("git", args, { encoding: "utf8", stdio: "pipe" });
  git("init", "--bare", origin);
  git("-C", origin, "config", "receive.fsckObjects", "true");
  git("clone", origin, clone);
  const repo = { git: gitIn(clone), pushTarget: async () => "origin" };
  expect(await isOnOrigin(repo, build.id)).toBe(false);
  await pushBuild(repo, build);
  expect(await isOnOrigin(repo, build.id)).toBe(true);
  expect(git("-C", origin, "ls-tree", "-r", "--name-only", build.id)).toBe(
    "afk.js\npackage.json\nvendor.js\nvendor/helper\n",
  );
  expect(git("-C", clone, "count-objects")).toMatch(/^0 objects/);
});

test.each([
  [{ sandbox: "off" }, /needs the sandbox/],
  [{ sandbox: { ...SANDBOX, env: ["GH_TOKEN", "ANTHROPIC_API_KEY"] } }, /commands GH_TOKEN, ANTHROPIC_API_KEY/],
  [{ sign: true }, /no key to sign/],
  [{ copy: ["api/.env.test"] }, /A job has no api\/.env.test/],
  [{ base: "develop" }, /does not fit afk.yaml/, {}],
])("afk.yaml with %j is refused", async (more, message, setUpWith = more) => {
  const text = renewed(undefined, termsOf(settingsOf(setUpWith)));
  const readOnOrigin = vi.fn(async () => new Map([[WORKFLOW, text]]));
  const checks = await actionsChecks({ local: settingsOf(more) }, { readConfigFile: () => text, readOnOrigin });
  expect(checks.flatMap(({ problems }) => problems.map(({ summary }) => summary))).toEqual([
    expect.stringMatching(message),
  ]);
  expect(readOnOrigin).toHaveBeenCalledWith([WORKFLOW], "default");
});

async function outlookOf({ secrets = [], isPrivate = true, settings: more, ...fields }) {
  const settings = settingsOf(more);
  const clock = { now: () => Date.parse(EVENING), sleep: async () => {} };
  const listed = { total_count: secrets.length, secrets: secrets.map((name) => ({ name })) };
  const fetch = async (url) => Response.json(url.includes("secrets") ? listed : { private: isPrivate });
  const env = { GITHUB_API_URL: "https://api.github.invalid", GH_TOKEN: "token" };
  const gitHub = () => connectGitHub({ owner: "acme", name: "shop" }, { clock, env, fetch });
  const workflow = async () => renewed(undefined, termsOf(settings));
  const preflight = actionsPreflight({ gitHub, clock, workflow, config: {}, differencesFromCi: async () => [] });
  return preflight.outlook([{ prd: "7", slot: SLOTS[0], closes: SLOTS[1], settings, ...fields }]);
}

test("the plan says who pays, what the minutes may cost and whether CI starts", async () => {
  expect((await outlookOf({ secrets: ["ANTHROPIC_API_KEY"] })).terms).toMatchObject({
    agent: expect.stringMatching(/the secret ANTHROPIC_API_KEY.*at most \$25/),
    // From 18:00 to 22:07 there are nine ticks, and (120 + 9) minutes cost $0.774.
    minutes: expect.stringMatching(/^up to 120 for the runs and 9 for ticks: \$0\.77 /),
    CI: expect.stringMatching(/only with the secret AFK_GITHUB_TOKEN, which is not set/),
  });
  const { terms, notes } = await outlookOf({ secrets: ["AFK_GITHUB_TOKEN"], isPrivate: false });
  expect([terms.minutes, terms.CI, ...notes].join()).toMatch(/^free.*starts by itself.*anybody can read/);
});

test("it warns of a variable with no secret, and of a workflow that the job's token cannot push", async () => {
  const settings = { sandbox: { ...SANDBOX, env: ["NPM_TOKEN"] } };
  const { warnings } = await outlookOf({ settings, unlock: [".github/workflows/ci.yml"] });
  expect(warnings.map(({ command }) => command)).toEqual(["gh secret set AFK_GITHUB_TOKEN", "gh secret set NPM_TOKEN"]);
});

test("a secret in what would be stored on the ledger is refused", async () => {
  const url = ["https://ci:", "Xk29fj4Lq8Zp", "@hooks.shop.io/done"].join("");
  await expect(outlookOf({ settings: { notify: `curl ${url}` } })).rejects.toThrow(
    "`notify` in afk.yaml seems to hold",
  );
  await expect(outlookOf({ note: `Use ${url}` })).rejects.toThrow("The note of 7 seems to hold");
});

test.each([
  ["pnpm install", "(cd api && CI=1 uv run pytest)", "", /installs pnpm or uv,/],
  ["pnpm install", "pnpm test", "- uses: pnpm/action-setup@v4", undefined],
  ["corepack enable\npnpm install", "pnpm test", "", undefined],
  ["pip install uv", "uv run pytest", "", undefined],
  ["bundle install", "npm test -- just one", "", undefined],
])("with %j, %j and the step %j, a tool that no job has is named", (install, check, step, message) => {
  const settings = settingsOf({ install, check });
  const warnings = toolWarnings(settings, renewed(undefined, termsOf(settings)) + step);
  expect(warnings.map(({ summary }) => summary)).toEqual(message ? [expect.stringMatching(message)] : []);
});
