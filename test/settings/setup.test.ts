import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LEDGER_SCRIPT, LEDGER_SCRIPT_TEXT } from "../../src/runners/routines/workers/ledger-script.ts";
import { hookProblems, SETTINGS, SKILLS_HOOK } from "../../src/runners/routines/workers/skills-hook.ts";
import { withSkillsHook } from "../../src/settings/setup/settings.ts";
import { DATE_SCRIPT } from "../kit/date.mjs";
import { configFiles, ENVIRONMENT, MORNING, NIGHT, SLOTS, workerBody } from "../kit/fixtures.mjs";
import { TRACKER_KINDS, withWorld } from "../kit/world.mjs";

const REMOTE_ENV = "docs/agents/remote-env.md";
const SETUP = ["setup", "--environment", ENVIRONMENT];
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
    expect(stdout).toContain(`+++ b/${REMOTE_ENV}`);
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

test("without a terminal the worker is afk-worker, and the hint to change it works", () =>
  withBareRepo({}, async (w) => {
    expect((await w.ok(...SETUP)).stdout).toMatch(/--worker\s+builtin/);
    expect(w.has(SKILLS_HOOK)).toBe(true);
    await w.ok("setup", "--worker", "builtin");
    expect(w.has(LEDGER_SCRIPT)).toBe(true);
  }));

test.each([
  [/--tracker[\s\S]*--environment/, { prds: 0 }, ["setup"]],
  [/not an environment id/, {}, ["setup", "--environment", "env_xxxxxxxx"]],
  [/not valid JSON/, { files: { [SETTINGS]: '{ "model": }' } }, SETUP],
  [/cannot add to/, { files: { [SETTINGS]: '{ "hooks": [] }' } }, SETUP],
  [/Linear/, { files: { "docs/agents/issue-tracker.md": "# Issue tracker: Linear\n" } }, SETUP],
  [/cannot be written/, { files: { ".claude/afk": "a file" } }, BUILTIN],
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
    const { stdout, stderr } = await w.ok(...SETUP);
    expect(stderr).toMatch(/direct push[\s\S]*git ignores \.scratch\/, \.claude/);
    expect(stdout).toContain("git add -f ");
  });
});

test("at a terminal it asks, and offers the environments of existing routines", () =>
  withBareRepo({ prds: 0 }, async (w) => {
    w.service.handle({ action: "create", body: workerBody({ id: "001", slot: SLOTS[0] }) });
    const answers = [
      [/Which tracker/, "github\r"],
      [/Which worker/, "7\r"],
      [/not an answer[\s\S]*Which worker/, "1\r"],
      [/Which cloud/, "1\r"],
    ];
    const { code, text } = await w.terminal("setup", { answers });
    expect(code, text).toBe(0);
    expect(w.read(REMOTE_ENV)).toMatch(new RegExp(`${ENVIRONMENT}.*\n.*builtin`));
    expect(w.read("docs/agents/issue-tracker.md")).toContain("# Issue tracker: GitHub");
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

test("the README's quick start takes a repo with only a tracker to a booked night", () => {
  const files = {
    ".scratch/wishlist/spec.md": "# Wishlist\n\nStatus: ready-for-agent\n",
    ".scratch/wishlist/issues/01-save.md": "# Save an item\n\nStatus: ready-for-agent\n",
  };
  const [, script] = readFileSync("README.md", "utf8").match(/## Quick start.*?```sh\n(.*?)\n```/s);
  return withBareRepo({ prds: 0, files }, async (w) => {
    for (const line of script.replace("env_xxxx", ENVIRONMENT).split("\n")) {
      const [program, ...args] = line.replace(/ +#.*/, "").split(" ");
      if (program === "afk") await w.ok(...args, ...(args[0] === "apply" ? ["--auto-approve"] : []));
      else expect(shell(w, line), line).toBe(0);
    }
    expect(w.armed()).toMatchObject([{ id: "wishlist", slot: SLOTS[0] }]);
    expect(w.git("status", "--porcelain", "--branch")).toBe("## main...origin/main");
  });
});
