import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withSkillsHook } from "../../src/runners/routines/settings/claude-settings.ts";
import { LEDGER_SCRIPT, LEDGER_SCRIPT_TEXT } from "../../src/runners/routines/workers/ledger-script.ts";
import { hookProblems, SETTINGS, SKILLS_HOOK } from "../../src/runners/routines/workers/skills-hook.ts";
import { DATE_SCRIPT } from "../kit/date.mjs";
import { configFiles, ENVIRONMENT, MORNING, NIGHT, SLOTS, workerBody } from "../kit/fixtures.mjs";
import { TRACKER_KINDS, withWorld } from "../kit/world.mjs";

const REMOTE_ENV = "docs/agents/remote-env.md";
const SETUP = ["setup", "--environment", ENVIRONMENT];
const SKILLS = [...SETUP, "--worker", "afk-worker"];
const LOCAL = ["setup", "--runner", "local"];
const BUILTIN = [...SETUP, "--worker", "builtin"];

/** A repo with a tracker and none of the set-up files. */
function withBareRepo({ files = {}, ...options }, use) {
  const gone = Object.fromEntries(Object.keys(configFiles()).map((path) => [path, null]));
  return withWorld({ prds: 1, ...options, files: { ...gone, "README.md": "# Shop\n", ...files } }, use);
}

const shell = (w, line, cwd = w.repo) => spawnSync("sh", ["-c", line], { cwd, env: w.environment() }).status;

test.each(["builtin", "afk-worker"])("with %s, setup and its git command make a repo pass pre-flight", (worker) =>
  withBareRepo({}, async (w) => {
    const cwd = join(w.repo, ".scratch");
    const { stdout, stderr } = await w.ok(...SETUP, "--worker", worker, { cwd });
    expect([stderr, w.service.calls]).toEqual(["", []]);
    expect(stdout.split("\n").length).toBeLessThanOrEqual(25);
    expect(stdout).toContain('commit -m "chore: ');
    expect(shell(w, stdout.match(/^ +(git add .*)/m)[1], cwd)).toBe(0);
    await w.ok("doctor");
    expect((await w.ok("setup")).stdout).toContain("Nothing to write");
    expect(w.dirt()).toEqual([]);
  }),
);

test.each(TRACKER_KINDS)("on %s, the morning reads what the built-in worker records", (tracker) =>
  withBareRepo({ tracker, prds: [{ slices: [{}, {}] }] }, async (w) => {
    const [id] = w.ids;
    await w.ok(...BUILTIN, "--tracker", tracker);
    w.publish();
    await w.book([id]);
    await w.assertBooked([id]);
    w.now = SLOTS[0];
    w.writeOutside({
      "rca.md": "Needs a decision.\n",
      "bin/date": DATE_SCRIPT,
    });
    const prompt = w.service.routines[0].job_config.ccr.events[0].data.message.content;
    const clone = w.clone("worker");
    expect(shell(w, prompt.match(/sh \S+ start .*/)[0], clone)).toBe(0);
    const halt = `halt-3d --needs-info ${w.sliceId(id, 2)} --rca-file ../rca.md`;
    expect(shell(w, `sh ${LEDGER_SCRIPT} finish ${NIGHT} ${id} ${halt}`, clone)).toBe(0);
    w.now = MORNING;
    expect((await w.json("status")).runs).toMatchObject([{ state: "halted", rca: "Needs a decision." }]);
    await w.ok("reconcile", "--auto-approve");
    expect([w.state(id), w.state(id, 2)]).toEqual(["tracking", "needs-info"]);
  }),
);

test("a repo that is set up stays as it is, and a differing value is reported", () =>
  withWorld({}, async (w) => {
    const { stdout } = await w.ok("setup", "--environment", "env_01Other", "--tracker", "github");
    expect(stdout).toMatch(/Kept the tracker markdown[\s\S]*Kept the environment/);
    expect(w.dirt()).toEqual([]);
  }));

test("a placeholder is filled, the worker is added, and an old script is replaced", () => {
  const before = "\uFEFF# Ours\r\n\r\n- environment_id: `env_xxxxxxxx` (full network)\r\n";
  return withWorld({ files: { [REMOTE_ENV]: before, [LEDGER_SCRIPT]: "old\n" } }, async (w) => {
    await w.ok(...BUILTIN);
    expect(w.read(REMOTE_ENV)).toBe(`${before.replace("env_xxxxxxxx", ENVIRONMENT)}- **worker:** \`builtin\`\r\n`);
    expect(w.read(LEDGER_SCRIPT)).toBe(LEDGER_SCRIPT_TEXT);
  });
});

test.each([
  [{}, true],
  [{ [SKILLS_HOOK]: "echo ours\n" }, false],
])("the worker is the built-in one unless the skills hook is there (%#)", (files, isBuiltin) =>
  withBareRepo({ files }, async (w) => {
    expect((await w.ok(...SETUP, "--diff")).stdout).toContain(`+++ b/${REMOTE_ENV}`);
    expect([w.has(LEDGER_SCRIPT), w.has(SETTINGS)]).toEqual([isBuiltin, !isBuiltin]);
  }),
);

test("run again after a kill, it names the files of both runs", () =>
  withBareRepo({}, async (w) => {
    await w.ok(...SETUP);
    w.write({ [LEDGER_SCRIPT]: null });
    expect(shell(w, (await w.ok(...SETUP)).stdout.match(/^ +(git add .*)/m)[1])).toBe(0);
    expect(w.git("status", "--porcelain")).toBe("");
  }));

test("for the local runner it writes only afk.yaml, from PATH and the repo", () => {
  const files = { "package.json": '{"scripts":{"test":"true"}}', "package-lock.json": "{}" };
  return withBareRepo({ files }, async (w) => {
    const { stdout, stderr } = await w.ok(...LOCAL);
    expect([w.read("afk.yaml"), stderr]).toEqual([
      "version: 1\nrunner: local\nagent: claude\ninstall: npm ci\ncheck: npm test\ntracker: markdown\nclaims: ledger\n" +
        "# To let the agent add packages, name your registry's host:\n# sandbox: { hosts: [HOST] }\n",
      "",
    ]);
    expect(stdout).toContain("git add afk.yaml &&");
    expect((await w.ok("setup")).stdout).toContain("Nothing to write");
  });
});

test("an option changes its one setting, and the rest of afk.yaml stays", () => {
  const before = "\uFEFF# Ours\r\nrunner: routines   # for now\r\ncheck: make test\r\n";
  return withWorld({ files: { "afk.yaml": before } }, async (w) => {
    await w.ok(...LOCAL, "--agent", "my-agent --yes");
    expect(w.read("afk.yaml")).toBe(`${before.replace("routines", "local")}agent: [my-agent, --yes]\r\n`);
    await w.ok("setup", "--runner", "routines");
    expect(w.read("afk.yaml")).toContain(before);
  });
});

test("a repo with no PRD yet is told where to write one", () =>
  withBareRepo({ prds: 0 }, async (w) => {
    expect((await w.ok("setup", "--check", "none", "--tracker", "markdown")).stdout).toContain(".scratch/NAME/PRD.md");
  }));

test.each([
  [/--tracker[\s\S]*--environment/, { prds: 0 }, ["setup"]],
  [/--tracker github[\s\S]*--check/, { prds: 0 }, LOCAL],
  [/not an option of the local runner/, {}, [...LOCAL, "--worker", "builtin"]],
  [/Did you mean claude/, {}, [...LOCAL, "--check", "true", "--agent", "cluade"]],
  [/afk.yaml:1/, { files: { "afk.yaml": "budgte: 3\n" } }, [...LOCAL, "--check", "true"]],
  [/not an environment id/, {}, ["setup", "--environment", "env_xxxxxxxx"]],
  [/not valid JSON/, { files: { [SETTINGS]: '{ "model": }' } }, SKILLS],
  [/cannot add to/, { files: { [SETTINGS]: '{ "hooks": [] }' } }, SKILLS],
  [/Linear/, { files: { "docs/agents/issue-tracker.md": "# Issue tracker: Linear\n" } }, SETUP],
  [/a file\s+stands\s+where\s+its\s+folder/, { files: { ".claude/afk": "a file" } }, BUILTIN],
])("it refuses with %s, and writes nothing", (message, options, args) =>
  withBareRepo(options, async (w) => {
    expect((await w.fails(...args)).stderr).toMatch(message);
    expect(w.dirt()).toEqual([]);
  }),
);

test.each([
  [".claude/afk", "outside"],
  [LEDGER_SCRIPT, "outside/ledger.sh"],
])("it does not write through a link at %s", (link, target) =>
  withBareRepo({}, async (w) => {
    mkdirSync(join(w.root, "outside"));
    mkdirSync(join(w.repo, link, ".."), { recursive: true });
    symlinkSync(join(w.root, target), join(w.repo, link));
    expect((await w.fails(...BUILTIN)).stderr).toContain("links to");
    expect([readdirSync(join(w.root, "outside")), w.has(REMOTE_ENV)]).toEqual([[], false]);
  }),
);

test("it warns of what git ignores, and of a kept file that pre-flight will refuse", () => {
  const files = { ".gitignore": ".scratch\n.claude/\n", "docs/agents/ship-style.md": "# Direct push\n" };
  return withBareRepo({ files }, async (w) => {
    const { stdout, stderr } = await w.ok(...SKILLS);
    expect(stderr).toMatch(/direct push[\s\S]*git ignores \.scratch\/, \.claude/);
    expect(stdout).toContain("git add -f ");
  });
});

test("at a terminal it asks, and offers the environments of existing routines", () =>
  withBareRepo({ prds: 0 }, async (w) => {
    w.service.handle({ action: "create", body: workerBody({ id: "001", slot: SLOTS[0] }) });
    const answers = [
      [/Which runner/, "7\r"],
      [/not an answer[\s\S]*Which runner/, "2\r"],
      [/Which tracker/, "github\r"],
      [/Which cloud/, "1\r"],
    ];
    const { code, text } = await w.terminal("setup", { answers });
    expect(code, text).toBe(0);
    expect(w.read(REMOTE_ENV)).toMatch(new RegExp(`${ENVIRONMENT}.*\n.*builtin`));
    expect(w.read("docs/agents/issue-tracker.md")).toContain("# Issue tracker: GitHub");
  }));

test("at a terminal it asks for a check that the repo does not suggest", () =>
  withBareRepo({}, async (w) => {
    const answers = [
      [/Which runner/, "local\r"],
      [/Which command/, "./t: all\r"],
    ];
    expect((await w.terminal("setup", { answers })).code).toBe(0);
    expect(w.read("afk.yaml")).toContain('check: "./t: all"');
  }));

test("at a terminal with no claude the id can be typed, and no answer writes nothing", () =>
  withBareRepo({}, async (w) => {
    const env = { AFK_CLAUDE_PATH: join(w.root, "none") };
    const answering = (keys) => w.terminal("setup", "--worker", "builtin", { env, answers: [[/Which cloud/, keys]] });
    expect([(await answering("\u0004")).code, w.dirt()]).toEqual([1, []]);
    expect((await answering(`${ENVIRONMENT}\r`)).code).toBe(0);
  }));

test.each([
  "",
  '{ "model": "opus" }\n',
  '\uFEFF{\r\n\t// Ours\r\n\t"hooks": {\r\n\t\t"Stop": []\r\n\t}\r\n}\r\n',
  '{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"make"}]}]}}',
])("the hook is wired into %j, and the rest stays", (before) => {
  const after = withSkillsHook(before);
  expect(hookProblems((path) => (path === SETTINGS ? after : ""))).toEqual([]);
  expect(withSkillsHook(after)).toBe(after);
  for (const part of before.match(/\uFEFF|"\w+"|\/\/ Ours/g) ?? []) expect(after).toContain(part);
  if (before.includes("\r")) expect(after).not.toMatch(/[^\r]\n|^ /m);
});

test("setup takes a repo with only a tracker to a booked night", () => {
  const files = {
    ".scratch/wishlist/spec.md": "# Wishlist\n\nStatus: ready-for-agent\n",
    ".scratch/wishlist/issues/01-save.md": "# Save an item\n\nStatus: ready-for-agent\n",
  };
  return withBareRepo({ prds: 0, files }, async (w) => {
    await w.ok("setup", "--environment", ENVIRONMENT);
    w.publish({}, "chore: set up afk");
    await w.ok("init", "--all");
    await w.ok("apply", "--auto-approve");
    expect(w.armed()).toMatchObject([{ id: "wishlist", slot: SLOTS[0] }]);
    expect(w.dirt()).toEqual([]);
  });
});
