// What people and origin do while a run works.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BRANCH, codesOf, slicePath, stage } from "../stage.mjs";

/** Ports that do `act` once, when the agent starts on this slice. */
function during(slice, act) {
  let isDone = false;
  function progress(line) {
    if (isDone || !line.startsWith(`slice ${slice}: the agent is at work`)) return;
    isDone = true;
    act();
  }
  return { ports: { progress } };
}

describe("the tracker", () => {
  function onGitHub(...numbers) {
    const s = stage({ settings: { tracker: "github" }, steps: { findings: "answer already-done" } });
    const parent = s.github.issue(23, "Gift cards", { labels: ["tracking"] });
    const add = (number) =>
      s.github.issue(number, "A part", { parent: 23, labels: ["ready-for-agent"], body: "- [ ] It works" });
    return { s, parent, add, slices: numbers.map(add) };
  }

  test("a slice that is closed or held before its turn is not built, and a new one keeps the PRD open", async () => {
    const { s, add, slices } = onGitHub(24, 25, 26);
    function act() {
      slices[1].state = "closed";
      slices[2].labels = ["needs-info"];
      add(27);
    }
    const run = await s.run({ prd: "23", ...during("24", act) });
    expect([s.calls(), run.result.left, codesOf(run)]).toEqual([["24.1"], ["26", "27"], []]);
    expect((await run.ports.pulls.get(s.github.pulls[0].number)).closes).toEqual([24]);
  });

  test.each([
    ["a rewritten slice", ({ slices }) => Object.assign(slices[0], { body: "Do something else" }), ["edited"]],
    ["a closed slice", ({ slices }) => Object.assign(slices[0], { state: "closed" }), ["edited"]],
    ["a closed PRD", ({ parent }) => Object.assign(parent, { state: "closed" }), ["edited"]],
    ["a ticked box", ({ slices }) => Object.assign(slices[0], { body: "- [x] It works" }), []],
    ["a comment", ({ slices }) => slices[0].comments.push({ body: "Thanks!" }), []],
  ])("after the agent has read it: %s", async (_name, edit, codes) => {
    const world = onGitHub(24);
    expect(codesOf(await world.s.run({ prd: "23", ...during("24", () => edit(world)) }))).toEqual(codes);
  });

  test("a file that is rewritten before its turn is built as it is by then", async () => {
    const s = stage({
      slices: ["None", "None"],
      steps: { conflict: `git show HEAD:${slicePath("02")} >${slicePath("02")}` },
      real: ["tracker"],
    });
    const act = () => s.mine.publish({ [slicePath("02")]: `${s.mine.read(slicePath("02"))}\nAnd round it.\n` });
    const run = await s.run(during("01", act));
    expect([s.prompt("02.1").includes("And round it."), codesOf(run)]).toEqual([true, []]);
  });
});

describe("the branch", () => {
  const two = { slices: ["None", "None"], steps: { "01": "implement; echo customers >dump.sql" } };
  function byHand(s, ...commands) {
    const theirs = s.clone("person");
    theirs.git("switch", BRANCH);
    for (const command of commands) theirs.git(...command.split(" "));
  }
  const runWhile = (s, ...commands) => s.run(during("02", () => byHand(s, ...commands)));

  test("a file that was force-pushed away stays away, and the next slice goes on top", async () => {
    const s = stage(two);
    const run = await runWhile(s, "rm dump.sql", "commit --amend --no-edit", "push --force");
    expect(s.origin.git("log", "--format=%h", BRANCH, "--", "dump.sql")).toBe("");
    expect([run.complete, s.calls(), run.result.closed]).toEqual([true, ["01.1", "02.1"], ["01", "02"]]);
  });

  test("a slice that was reset away stays off, and is open again", async () => {
    const s = stage(two);
    const run = await runWhile(s, "reset --hard HEAD~", "push --force");
    expect([s.subjects(), run.result.closed, run.result.left]).toEqual([["feat: part 2"], ["02"], ["01"]]);
  });

  test("a squash that drops the trailers loses no slice", async () => {
    const s = stage(two);
    const run = await runWhile(s, "commit --amend --message Squashed", "push --force");
    expect([run.complete, s.subjects(), run.result.closed]).toEqual([true, ["Squashed", "feat: part 2"], ["01", "02"]]);
  });

  test("a branch that was deleted is not made again", async () => {
    const s = stage(two);
    const run = await runWhile(s, `push origin :${BRANCH}`);
    expect([s.origin.git("branch", "--list", BRANCH), s.github.pulls, run.result.cause]).toEqual(["", [], "stopped"]);
    expect(readFileSync(`${run.ports.folder}/unpushed.patch`, "utf8")).toContain("+work on 02");
  });

  test("a branch that was deleted while the run was dead leaves the same patch", async () => {
    const s = stage(two);
    const booking = await s.book();
    // The run dies as it notes the locked path, which is between the second slice's commit and its push.
    const { ports } = booking;
    await new Promise((died) => {
      const hang = () => died() ?? new Promise(() => {});
      const update = (build) => (s.has("agent/calls/02.1") ? hang() : ports.ledger.update(build));
      s.script({ "02": "implement; echo {} >.mcp.json" });
      booking.go({ ledger: { ...ports.ledger, update } });
    });
    byHand(s, `push origin :${BRANCH}`);
    expect((await booking.go()).result.cause).toBe("stopped");
    expect(readFileSync(`${ports.folder}/unpushed.patch`, "utf8")).toContain("+work on 02");
  });

  test("a follow-up builds a reverted slice again, and closes one whose trailer is gone", async () => {
    const s = stage({ slices: ["None", "None"] });
    await s.run();
    byHand(s, "revert --no-edit HEAD", "push");
    const run = await s.followUp(["slices"], { onBranch: ["01"] });
    expect([run.complete, s.calls()]).toEqual([true, ["01.1", "02.1", "02.2"]]);
  });
});

describe("a push that origin refuses", () => {
  /** It refuses each new commit `$c` to a feature branch for which the condition holds. */
  const refusing = (condition) => ({
    "hooks/pre-receive": `#!/bin/sh
while read old new ref; do case $ref in *feature*)
  for c in $(git rev-list $new --not --all 2>/dev/null); do
    if ${condition}; then echo 'GH013: Repository rule violations found'; exit 1; fi
  done
esac; done\n`,
  });
  const forBinaries = refusing("git show --name-only $c | grep -q tool.exe");
  const branches = (s) => s.origin.git("branch", "--list", "--format=%(refname:short)", "feature/*");

  test("goes back to the agent with its files and origin's words", async () => {
    const step = "if [ $call = 1 ]; then implement; echo >tool.exe; else rm tool.exe; fi";
    const s = stage({ steps: { "01": step } });
    s.origin.write(forBinaries);
    expect((await s.run()).complete).toBe(true);
    expect(s.prompt("01.2")).toMatch(/Build part 1.*origin refuses its commit: GH013/s);
    expect([s.subjects(), s.show("src/001-01.txt"), branches(s)]).toEqual([["feat: part 1"], "work on 01", BRANCH]);
    expect(s.mine.git("status", "--porcelain")).toBe("");
  });

  test("costs one slice where the agent cannot mend it", async () => {
    const s = stage({ slices: ["None", "None", "None"], steps: { "02": "echo >tool.exe" } });
    s.origin.write(forBinaries);
    const { result, kept } = await s.run();
    expect(result).toMatchObject({ closed: ["01", "03"], needsInfo: ["02"], rca: expect.stringContaining("GH013") });
    expect([s.calls().length, kept]).toEqual([5, undefined]);
  });

  test("is bounded in a round that CI has asked for", async () => {
    const s = stage({ steps: { "red-ci": "echo >tool.exe" } });
    s.origin.write(forBinaries);
    Object.assign(s.github, { baseChecks: ["success"], newChecks: [{ name: "e2e", conclusion: "failure" }] });
    const { result } = await s.run({ wait: true });
    expect([s.calls().length, result.rca]).toEqual([4, expect.stringContaining("GH013")]);
  });

  test("is not held against the next round of findings", async () => {
    const findings = "if [ $call = 1 ]; then echo >tool.exe; else rm -f tool.exe; echo $call >>tries; fi";
    const s = stage({ steps: { "01": "implement; mkdir test; echo true >test/new.sh", findings } });
    s.origin.write(forBinaries);
    await s.run();
    expect([2, 3].map((call) => s.prompt(`findings.${call}`).includes("GH013"))).toEqual([true, false]);
  });

  test("gets a review no reply, and leaves it for the next run", async () => {
    const s = stage();
    await s.run();
    s.github.onLine(500, "It divides by zero.");
    s.origin.write(refusing("true"));
    const { ports } = await s.book();
    const { reviews } = await ports.pulls.look(await ports.pulls.get(500));
    const run = await s.followUp(["review"], { reviews });
    expect([reviews.length, run.result.cause, s.github.pulls[0].reviewComments.length]).toEqual([
      1,
      "not-delivered",
      1,
    ]);
    expect((await run.entry()).assignment.reviewsUpTo).toBeUndefined();
  });

  test("whatever it holds stops the run at once. What origin has gets its PR, and the next run pushes the rest", async () => {
    const s = stage({ slices: ["None", "None", "None"] });
    const first = await s.run(during("02", () => s.origin.write(refusing("true"))));
    expect(first.result).toMatchObject({ cause: "not-delivered", closed: ["01"], needsInfo: [] });
    expect([s.calls(), s.github.pulls.map(({ draft }) => draft)]).toEqual([["01.1", "02.1"], [true]]);

    s.origin.write(refusing("false"));
    const second = await s.run({ ports: { earlierRuns: [first.ports.folder] } });
    expect([second.complete, s.calls(), s.github.pulls.length]).toEqual([true, ["01.1", "02.1", "03.1"], 1]);
  });
});

test("a turn that outlasts its limit has failed however much it prints, and the next slice is built", async () => {
  const steps = { "01": "while :; do echo retrying; sleep 0.1; done" };
  const s = stage({ slices: ["None", "None"], steps, settings: { timeout: { turn: 2 } } });
  const { result } = await s.run();
  expect([s.calls(), result.closed]).toEqual([["01.1", "01.2", "02.1"], ["02"]]);
  expect(result.rca).toContain("did not finish within 2 seconds");
});
