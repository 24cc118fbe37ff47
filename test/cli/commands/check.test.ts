import { expect } from "vitest";
import { SLOTS } from "../../kit/fixtures.mjs";
import { AGENT_SCRIPT, settingsFile } from "../../kit/local-files.mjs";
import { localScenario } from "../../kit/local-scenario.mjs";
import { scenario } from "../../kit/scenario.mjs";
import { playRun, useBuiltinWorker } from "../../runners/routines/scripted-worker.mjs";

const runsIn = async (w) => Object.fromEntries((await w.json("status")).runs.map((run) => [run.prd, run]));

/** 001 renames what 003 uses. */
const clashing = {
  tracker: "markdown",
  prds: [{ slices: [{}] }, { slices: [{}] }, { slices: [{}] }],
  settings: { notify: 'cat >>"$HOME/told"' },
  files: {
    name: "old\n",
    "test.sh": 'test ! -f uses || cmp -s name uses || { echo "Error: $(cat uses) is not defined"; exit 1; }\n',
  },
  steps: { "001-01": "echo new >name", "003-01": "cp name uses", "003-conflict": "cp name uses" },
};

localScenario(
  "a night ends by finding a clash, which a follow-up mends once the other is merged",
  clashing,
  async (w) => {
    await w.book(w.ids);
    for (const [index, id] of w.ids.entries()) {
      w.now = SLOTS[index];
      await w.outcome(id);
    }
    await w.idle();
    const [first, second, third] = w.ids.map((id) => w.pullOf(id).number);
    expect(w.read("../told")).toContain(`#${first} and #${second} pass together on main. #${third} does not.`);
    expect(w.read("../told")).toContain("Ready for review: 001, 002. Needs you: 003.");
    expect((await w.json("status")).mergeOrder).toEqual(["002", "001"]);
    const { stdout } = await w.ok("status");
    expect(stdout).toContain(`#${third} clashes with #${first}; merge that first`);
    expect(stdout).toContain(`#${first} and #${second} also pass together.`);

    const known = await w.ok("check", "001", "002");
    expect([known.stderr, known.stdout]).toEqual(["", expect.stringContaining("pass together on main")]);

    w.github.merge(first, { squash: true });
    const merged = await runsIn(w);
    expect(merged["003"]).toMatchObject({ standing: "conflict", next: "afk run 003", pr: { clashes: ["001"] } });
    expect(merged["002"].pr.passesWith).toBeUndefined();
    await w.ok("run", "003", "--auto-approve");
    expect((await runsIn(w))["003"]).toMatchObject({ standing: "ready", pr: { clashes: [] } });

    w.git("pull", "-q", "--no-rebase");
    w.publish({ name: "newer\n" }, "Rename it again");
    const { prs } = JSON.parse((await w.fails("check", "--json")).stdout);
    expect(prs.map(({ result }) => result)).toEqual(["passes", "fails"]);
    expect((await runsIn(w))["003"].doubts).toEqual([
      { code: "not-clean", message: expect.stringContaining("new is not defined") },
    ]);
  },
);

localScenario(
  "a PR that passes is not ticked while a doubt about it stands",
  { tracker: "markdown", prds: [{ slices: [{}] }], steps: { "001-01": "implement; echo >.mcp.json" } },
  async (w) => {
    await w.fails("run", "001", "--auto-approve");
    const { stdout } = await w.fails("check");
    expect(stdout).toContain("passes, with doubts");
    expect(stdout).toContain("afk run 001 --unlock .mcp.json");
  },
);

const inspect = (met) =>
  `answer '${JSON.stringify({ criteria: [{ text: "It rounds", met, evidence: "See total" }] })}'`;
const fromTheCloud = {
  tracker: "markdown",
  prds: 2,
  files: {
    "afk.yaml": settingsFile({ runner: "routines", check: "true", inspector: ["sh", "agent/main.sh"] }),
    "agent/main.sh": AGENT_SCRIPT,
    "agent/001-inspect.sh": inspect(true),
    "agent/002-inspect.sh": inspect(false),
  },
};

scenario("check gives a cloud worker's PR the clean check and the inspection, once", fromTheCloud, async (w) => {
  await useBuiltinWorker(w);
  await w.book(w.ids);
  for (const id of w.ids) playRun(w, id);
  w.now = SLOTS[2];
  for (const pull of w.github.pulls) pull.checks = [];
  expect((await runsIn(w))["001"]).toMatchObject({ standing: "unverified", next: "afk check 001" });

  expect((await w.fails("check")).stderr).toContain("2 PRs will also be inspected");
  const runs = await runsIn(w);
  expect(runs["001"]).toMatchObject({ standing: "ready", inspected: true });
  expect(runs["002"]).toMatchObject({ standing: "doubtful", doubts: [{ code: "unmet" }] });
  expect(await w.fails("check")).toMatchObject({ stderr: "", stdout: expect.stringContaining("It rounds") });
});

localScenario("a PRD that has not run is said to have no PR", { tracker: "markdown", prds: 1 }, async (w) => {
  expect((await w.fails("check", "001")).stderr).toContain("No finished run has left an open PR for 001");
});
