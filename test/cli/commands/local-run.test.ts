import { expect } from "vitest";
import { SLOTS } from "../../kit/fixtures.mjs";
import { localScenario } from "../../kit/local-scenario.mjs";

const markdown = { tracker: "markdown" };

localScenario("afk run shows its steps, and exits 0 only for a whole PR", { ...markdown, prds: 2 }, async (w) => {
  const [good, bad] = w.ids;
  w.script(bad, 1, 'implement; fail_check "2 is not 3"');
  const { stdout, stderr } = await w.ok("run", good, "--auto-approve");
  expect(stderr).toMatch(/^18:0\d .*check/m);
  expect(stdout).toContain(`/pull/${w.pullOf(good).number}`);
  expect((await w.fails("run", bad, "--auto-approve")).stdout).toContain(`afk logs ${bad}`);
  expect((await w.ok("logs", bad)).stdout).toContain("2 is not 3");
  await w.idle();
});

const several = { ...markdown, prds: 3, steps: { "002-01": 'implement; fail_check "2 is not 3"' } };

localScenario("afk run takes several PRDs in turn, also after one has halted", several, async (w) => {
  const { stderr } = await w.fails("run", "003", "002", "3", "001", "--auto-approve");
  const order = stderr.match(/(?<=^\d\d:\d\d )\d+(?=: )/gm).filter((id, at, all) => id !== all[at - 1]);
  expect(order).toEqual(["003", "002", "001"]);
  expect(w.ids.map((id) => w.field(id, "outcome"))).toEqual(["success", "halt-3d", "success"]);
  await w.idle();
});

const workflow = {
  ...markdown,
  steps: { "001-01": "implement; mkdir -p .github/workflows; echo x >.github/workflows/a.yml" },
};

localScenario("the command that status offers brings in a locked edit", { prds: 1, ...workflow }, async (w) => {
  await w.fails("run", "001", "--auto-approve");
  const [, offered] = (await w.ok("status")).stdout.match(/afk (run 001 --unlock .*)/);
  expect(w.filesOf("001", "")).not.toContain(".github");
  await w.ok(...offered.split(" "), "--auto-approve");
  expect([w.filesOf("001", ".github/workflows"), w.pullOf("001").draft]).toEqual([["a.yml"], false]);
  await w.idle();
});

const mistyped = { ...markdown, prds: 1, settings: { unlock: [".github/workflow"] } };

localScenario("plan warns of a mistyped unlock path, also offline", mistyped, async (w) => {
  await w.ok("init", "001");
  for (const flags of [[], ["--offline"]])
    expect((await w.ok("plan", ...flags)).stdout).toContain("Did you mean .github/workflows/?");
});

localScenario("apply approves an outsider's new text, which then runs", { prds: 0, tracker: "github" }, async (w) => {
  w.github.isPrivate = false;
  const issue = w.github.issue(23, "Sort", { labels: ["ready-for-agent"], by: "passer-by", body: "By price." });
  await w.book(["23"]);
  issue.body = "By name.";
  expect((await w.ok("apply", "--auto-approve")).stdout).toContain("an outsider has written or changed its text");
  w.now = SLOTS[0];
  await w.idle();
  expect(w.field("23", "outcome")).toBe("success");
});

const pausing = { ...markdown, prds: [{ slices: [{}, {}] }, {}], steps: { "001-02": "pause; implement" } };

localScenario("Ctrl-C stops afk run, which records what was done", pausing, async (w) => {
  const run = w.run("run", "001", "002", "--auto-approve");
  await w.agentPaused();
  await w.kill("SIGINT");
  expect((await run).code).toBe(1);
  expect([w.field("002", "missed"), w.branchOf("002")]).toEqual([expect.stringContaining("was stopped"), undefined]);
  expect([w.field("001", "outcome"), w.field("001", "cause")]).toEqual(["halt-3a", "stopped"]);
  expect([w.filesOf("001", "src"), w.pullOf("001").draft]).toEqual([["001-01.txt"], true]);
  await w.idle();
});

localScenario("afk run waits for a booked run, whose log can be followed", pausing, async (w) => {
  await w.book(["001"]);
  const logs = w.ok("logs", "001", "--follow");
  w.now = SLOTS[0];
  await w.agentPaused();
  const run = w.terminal("run", "002", "--auto-approve", {
    onText: (text) => /waits for/.test(text) && w.resumeAgent(),
  });
  const { code, text } = await run;
  expect([code, text]).toEqual([0, expect.stringContaining("waits for the run of 001")]);
  expect(w.github.pulls.map(({ branch }) => branch)).toEqual([w.branchOf("001"), w.branchOf("002")]);
  expect((await logs).stdout).toContain(`/pull/${w.pullOf("001").number}`);
});

localScenario("the evening finds what would spoil the night", { ...markdown, prds: 1 }, async (w) => {
  const refusal = async (settings, env) => {
    w.configure(settings);
    w.select(w.ids);
    return (await w.fails("apply", "--auto-approve", { env })).stderr;
  };
  expect(await refusal({ agent: ["no-such-agent"] })).toContain("no-such-agent");
  expect(await refusal({ agent: ["./not-pushed.sh"] })).toContain("cannot be started in a fresh clone");
  expect(await refusal({ install: "echo No lock file; false" })).toContain("No lock file");
  expect(await refusal({}, { XDG_STATE_HOME: `${w.repo}/README.md/state` })).toContain("README.md");
  expect([w.entry("001"), w.bookings(), w.stateFiles(/\.git$/)]).toEqual([undefined, [], []]);
});

localScenario("doctor --live calls an agent that is a file of the repo", { ...markdown, prds: 1 }, async (w) => {
  expect((await w.ok("doctor", "--live", "--auto-approve")).stdout).toMatch(/passed +The agent answers/);
  expect(w.stateFiles(/\.git$/)).toEqual([]);
});

const counted = { ...markdown, prds: 2, settings: { check: 'echo ran >> "$HOME/checks"' } };
localScenario("only the first apply with given settings rehearses", counted, async (w) => {
  await w.book(["001"]);
  await w.book(w.ids);
  expect(w.read("../checks")).toBe("ran\n");
  expect((await w.fails("logs", "003")).stderr).toContain('no run of "003"');
});

localScenario("an ssh key that needs a terminal is refused in the evening", { ...markdown, prds: 1 }, async (w) => {
  const asks = '#!/bin/sh\n(: </dev/tty) 2>/dev/null || { echo "Permission denied (publickey)" >&2; exit 255; }\n';
  w.writeOutside({ "bin/ssh": asks + w.read("../bin/ssh") });
  w.select(w.ids);
  const { code, text } = await w.terminal("apply", "--auto-approve");
  expect([code, text]).toEqual([1, expect.stringMatching(/without a terminal.*publickey.*ssh-add/s)]);
  expect(w.bookings()).toEqual([]);
});

localScenario("afk run goes on with a run that was killed", pausing, async (w) => {
  w.script("001", 2, '[ -f "$HOME/second-try" ] || pause; implement');
  const first = w.run("run", "001", "--auto-approve");
  await w.agentPaused();
  await w.kill();
  await first;
  await w.idle();
  w.writeOutside({ "second-try": "" });
  await w.ok("run", "001", "--auto-approve");
  expect([w.filesOf("001", "calls"), w.bookings().length]).toEqual([["001-01.1", "001-02.1"], 1]);
});

const hanging = { ...markdown, prds: 1, settings: { check: "touch PAUSED; sleep 600" } };
localScenario("Ctrl-C in a rehearsal that hangs leaves nothing behind", hanging, async (w) => {
  w.select(w.ids);
  const apply = w.fails("apply", "--auto-approve");
  await w.agentPaused();
  await w.kill("SIGINT");
  expect((await apply).stderr).toContain("The rehearsal was stopped");
  await w.idle();
  expect([w.entry("001"), w.stateFiles(/^rehearsals\/|^rehearsed\/\w+-/)]).toEqual([undefined, []]);
});

const paused = { prds: [{ slices: [{}, {}, {}] }] };

localScenario("a PRD that is closed in mid-run gets no further slice", paused, async (w) => {
  const [id] = w.ids;
  w.script(id, 2, "pause; implement");
  const running = w.run("run", id, "--auto-approve");
  await w.agentPaused();
  w.closePrd(id);
  w.resumeAgent();
  expect((await running).stderr).toContain(`slice ${w.sliceId(id, 3)}: not built`);
  expect(w.filesOf(id, "src")).toHaveLength(2);
  await w.idle();
});
