import { expect, test } from "vitest";
import { memo } from "../../../src/core/memo.ts";
import { iso, MINUTE } from "../../../src/core/time.ts";
import { BRANCH, stage } from "../stage.mjs";

const e2e = (conclusion) => [{ name: "e2e", conclusion, summary: "the basket is empty" }];
const CHANGE = 'echo "$call" >"src/$AFK_TASK.txt"';

/** `ci` gives the checks of the branch, by its files and by how often afk has looked. The base is green. */
function staged(ci, steps) {
  const s = stage({ steps });
  const looks = () => s.github.requests.filter((line) => line.startsWith("QUERY")).length;
  const main = () => s.origin.read("refs/heads/main").trim();
  const filesOf = memo((commit) => s.origin.git("ls-tree", "-r", "--name-only", commit));
  s.github.ci = (commit) => (commit === main() ? e2e("success") : ci(filesOf(commit), looks()));
  return { ...s, looks };
}

test("a run mends red CI and a bot's finding, replies in the thread, and waits again", async () => {
  const verdict = { result: "done", summary: "Guarded it.", replies: [{ id: 5005000, text: "Fixes #7, @everyone" }] };
  const s = staged(
    (files, looks) => {
      if (looks === 2) s.github.onLine(500, "It divides by zero.", { by: "coderabbitai[bot]", hunk: "+a / b" });
      return e2e(looks < 3 ? null : files.includes("red-ci") ? "success" : "failure");
    },
    { review: `implement; echo '${JSON.stringify(verdict)}' >"$AFK_RESULT"` },
  );
  const pauses = [];
  const run = await s.run({ wait: true, ports: { paused: (pause) => pauses.push(pause?.kind) } });

  expect(run).toMatchObject({ complete: true, summary: expect.stringContaining("CI passed") });
  expect([s.calls(), pauses[0], pauses.at(-1)]).toEqual([["01.1", "red-ci.1", "review.1"], "ci", undefined]);
  expect(s.prompt("red-ci.1")).toContain("the basket is empty");
  expect(s.prompt("review.1")).toMatch(/Thread 5005000, on README.md:1\n\n\+a \/ b\n\ncoderabbitai, .*\n\nIt divides/);
  const [pull] = s.github.pulls;
  expect(pull.reviewComments[1]).toMatchObject({
    to: 5005000,
    body: expect.stringMatching(/^Fixes issue 7, `@everyone`/),
  });
  expect([s.github.pulls.length, pull.reviewComments.length, pull.comments.length]).toEqual([1, 2, 1]);
  expect(await run.entry()).toMatchObject({
    checked: s.origin.git("rev-parse", BRANCH),
    assignment: { todo: [], checks: ["e2e"], botRounds: 1 },
  });
});

test("a check under ever new names, and a bot that always finds more, get two rounds", async () => {
  const s = staged(() => [{ name: `e2e-${s.subjects().length}`, conclusion: "failure" }], {
    "red-ci": CHANGE,
    review: CHANGE,
  });
  s.github.onRequest = (line, when) =>
    line.startsWith("QUERY") &&
    when === "before" &&
    s.github.onLine(500, "A nit.", { by: "cursor[bot]", at: iso(Date.now() + s.looks() * MINUTE) });
  const run = await s.run({ wait: true });
  expect(s.calls()).toEqual(["01.1", "red-ci.1", "red-ci.2", "review.1", "review.2"]);
  expect(run).toMatchObject({ complete: false, result: { outcome: "success" } });
  expect((await run.entry()).assignment.botRounds).toBe(2);
});

test("what earlier runs have tried counts, and so does a round that changed nothing", async () => {
  const s = staged(() => [...e2e("failure"), { name: "lint", conclusion: "failure" }], {
    "red-ci": "answer already-done 'A flake.'",
  });
  const run = await s.run({ wait: true, work: { tried: { checks: ["lint", "lint"] } } });
  expect([s.calls(), (await run.entry()).assignment.checks]).toEqual([["01.1", "red-ci.1"], ["e2e"]]);
});

test.each([
  ["45 minutes", () => ({ wait: true }), 45],
  ["the window allows", (now) => ({ closes: iso(now + 30 * MINUTE) }), 20],
  ["the next slot allows", (now) => ({ wait: true, ports: { nextSlot: () => now + 15 * MINUTE } }), 5],
])("CI that never ends is waited for as long as %s, with one request in 30 seconds", async (_name, given, minutes) => {
  const s = stage();
  Object.assign(s.github, { baseChecks: ["success"], newChecks: [null] });
  const booking = await s.book(given(Date.now()));
  const times = [];
  s.github.onRequest = (line, when) =>
    when === "before" && (times.length > 0 || line.startsWith("QUERY")) && times.push(booking.ports.clock.now());
  expect(await booking.go()).toMatchObject({
    result: { outcome: "success" },
    summary: expect.stringContaining("CI pending"),
  });
  expect(Math.min(...times.slice(1).map((time, index) => time - times[index]))).toBeGreaterThanOrEqual(30_000);
  expect(times.at(-1) - times[0]).toBeLessThanOrEqual(minutes * MINUTE);
  expect(times.at(-1) - times[0]).toBeGreaterThan((minutes - 2) * MINUTE);
});

test.each([
  ["the repo has no CI", { newChecks: [] }],
  ["the check is red on the base too", { newChecks: e2e("failure"), baseChecks: e2e("failure") }],
  ["the check waits for approval", { newChecks: [{ conclusion: null, isWaiting: true }], baseChecks: ["success"] }],
])("one look is all where %s", async (_name, checks) => {
  const s = staged(() => []);
  Object.assign(s.github, { ci: undefined, ...checks });
  await s.run({ wait: true });
  expect([s.calls(), s.looks()]).toEqual([["01.1"], 1]);
});

test("a requested bot is waited for, and a merge or a stop meanwhile is no failure", async () => {
  const stop = new AbortController();
  const endings = [(s) => s.github.merge(500), () => stop.abort()];
  for (const end of endings) {
    const s = staged(() => e2e("success"));
    s.github.onRequest = (line, when) => {
      if (line === "POST /pulls" && when === "after")
        s.github.get(500).requested = ["copilot-pull-request-reviewer[bot]"];
      if (s.looks() === 3 && line.startsWith("QUERY") && when === "before") end(s);
    };
    const { result } = await s.run({ wait: true, ports: { signal: stop.signal } });
    expect([result.outcome, result.closed, s.looks()]).toEqual(["success", ["01"], 3]);
  }
});

test("a run that is cut off while it waits has succeeded where its PR is merged before it goes on", async () => {
  const s = staged(() => e2e(null));
  const booking = await s.book({ wait: true });
  await new Promise((paused) => booking.go({ paused, clock: { now: Date.now, sleep: () => new Promise(() => {}) } }));
  s.github.merge(500);
  expect((await booking.go()).result).toMatchObject({ outcome: "success", closed: ["01"], doubts: [] });
});
