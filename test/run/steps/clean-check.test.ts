import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BRANCH, codesOf, stage } from "../stage.mjs";

/** A build that copies lib/ to dist/ and never cleans it. */
const built = {
  ".gitignore": "dist/\n",
  "lib/price.sh": "true\n",
  "lib/main.sh": ". dist/price.sh\n",
  "check.sh": "mkdir -p dist && cp lib/* dist/ && sh dist/main.sh\n",
};
const rename = "mv lib/price.sh lib/cost.sh";
const commands = (run) => run.log().match(/running (install|the check)/g).length;

test("an ordinary run adds one install and one check", async () => {
  const run = await stage({ slices: ["None", "None"], settings: { install: "true" } }).run();
  expect([run.complete, commands(run), run.log().match(/clean check: running/g).length]).toEqual([true, 6, 2]);
});

test("work that passes only on stale build output goes back, to a clone in which it fails too", async () => {
  const findings = "sh check.sh || echo '. dist/cost.sh' >lib/main.sh";
  const s = stage({ files: built, steps: { "01": rename, findings } });
  const run = await s.run();
  expect(s.prompt("findings.1")).toMatch(/not-clean: The check fails in a fresh clone.*price\.sh/);
  expect([run.complete, run.result.doubts, s.subjects().length]).toEqual([true, [], 2]);
  expect(run.result.checked).toBe(s.origin.git("rev-parse", BRANCH));
});

test.each([
  ["an edited package", "echo true >vendor/tool"],
  ["a file in a folder that install made", "echo true >made/extra; echo 'sh made/extra' >run.sh"],
])("%s earns no tick", async (_name, edit) => {
  const install = "mkdir -p vendor made; echo 'test ! -d src' >vendor/tool; : >made/stamp";
  const files = { ".gitignore": "vendor/\n", "run.sh": "sh vendor/tool", "check.sh": "eval $(cat run.sh)" };
  const s = stage({ files, settings: { install }, steps: { "01": `implement; ${edit}`, findings: "true" } });
  const run = await s.run();
  expect([run.complete, run.result.outcome, codesOf(run)]).toEqual([false, "success", ["not-clean"]]);
  expect([run.result.checked, run.result.drafted]).toEqual([undefined, true]);
  expect(s.github.pulls[0].body).toMatch(/^<!-- afk:doubts -->\n\n## Doubts\n\n- \*\*not-clean\*\*/);
});

/** Runs the PRD while main gains these files. */
async function runWhileMainGains(s, files) {
  const progress = (line) => line.startsWith("slice 01: the agent is at work") && s.mine.publish(files);
  return s.run({ ports: { progress } });
}

test("a base that has moved is checked with the branch, and is not merged where they agree", async () => {
  const s = stage();
  const run = await runWhileMainGains(s, { "other.txt": "new" });
  expect([run.complete, s.subjects()]).toEqual([true, ["feat: part 1"]]);
  expect(run.result.checkedOn).toBe(s.origin.git("rev-parse", "main"));
});

test("a base that breaks the branch is merged in, and the agent mends the two", async () => {
  const s = stage({ steps: { findings: "test -f test/new.sh && echo >needed" } });
  const run = await runWhileMainGains(s, { "test/new.sh": "test ! -d src || test -f needed" });
  expect([run.complete, s.subjects()]).toEqual([
    true,
    ["feat: part 1", "chore: merge main", "fix: deal with what the checks found"],
  ]);
});

test("a base that conflicts is merged in", async () => {
  const s = stage({ steps: { conflict: "echo both >src/001-01.txt" } });
  const run = await runWhileMainGains(s, { "src/001-01.txt": "theirs" });
  expect([run.complete, s.show("src/001-01.txt")]).toEqual([true, "both"]);
});

test("a base that has turned red is named, and is not the agent's to mend", async () => {
  const s = stage();
  const run = await runWhileMainGains(s, { FAILING: "the tax table is gone" });
  expect([s.calls(), s.subjects()]).toEqual([["01.1"], ["feat: part 1"]]);
  expect(run.result.doubts).toEqual([
    {
      code: "not-clean",
      message: "The check fails in a fresh clone, and does so on main alone: the tax table is gone.",
    },
  ]);
});

test("what the check tidies is committed, and what it rewrites on the base too is not", async () => {
  const check = "sed -i 's/ *$//' *.txt; echo $$ >stamp";
  const files = { "theirs.txt": "untidy  \n", stamp: "0" };
  const s = stage({ files, settings: { check }, steps: { "01": "echo 'mine  ' >mine.txt" } });
  expect((await s.run()).complete).toBe(true);
  expect([s.origin.git("cat-file", "-s", `${BRANCH}:mine.txt`), s.changed().slice(1)]).toEqual(["5", ["mine.txt"]]);
});

/** A check that fails on these of its calls. */
const flakyOn = (...calls) =>
  `echo >>"$HOME/checks"; case $(($(wc -l <"$HOME/checks"))) in ${calls.join("|")}) echo 'not ok 3 - sorts'; exit 1; esac`;

test.each([
  ["before any work", [1], []],
  ["on the base and on the work", [1, 3], []],
  ["on a slice", [2], ["flaky"]],
  ["in the clean check", [3], ["flaky"]],
])("a flake %s costs no try", async (_name, calls, codes) => {
  const s = stage({ settings: { check: flakyOn(...calls) } });
  const run = await s.run();
  expect([s.calls(), codesOf(run), run.result.closed]).toEqual([["01.1"], codes, ["01"]]);
});

test("a run that goes on from its branch on another machine still knows of a flake", async () => {
  const s = stage({ slices: ["None", "None"], steps: { "02": "answer limit" }, settings: { check: flakyOn(2) } });
  const booking = await s.book();
  // The first machine goes away while it waits for the usage limit.
  await new Promise((paused) => booking.go({ paused, clock: { now: Date.now, sleep: () => new Promise(() => {}) } }));
  s.script({ "02": "implement", findings: "answer blocked Why?" });
  const end = await booking.go({ folder: `${booking.ports.folder}-2` });
  expect([end.result.closed, codesOf(end)]).toEqual([["01", "02"], ["flaky"]]);
});

test("a check that passes only on what its first try left behind is no flake", async () => {
  const check = "test ! -d src || test -f out.log || { echo >out.log; exit 1; }";
  const run = await stage({ files: { ".gitignore": "*.log" }, settings: { check } }).run();
  expect(run.result.needsInfo).toEqual(["01"]);
});

test("files that a repair did not change are not checked again", async () => {
  const run = await stage({ steps: { "01": "echo red >FAILING" } }).run();
  expect(run.log().match(/slice 01: running the check/g)).toHaveLength(2);
});

test.each([
  ["source files are named in a doubt", ["lib/helper.js", "src/settings.local.ts"], ["left-out"]],
  ["logs and build output are no doubt", ["debug.log", "dist/index.js", "esm/index.js"], []],
])("ignored %s", async (_name, paths, codes) => {
  const files = { ".gitignore": "lib/\ndist/\nesm/\n*.log\n*.local.ts\n", "tsconfig.json": '{ "outDir": "esm" }' };
  const writes = paths.map((path) => `mkdir -p $(dirname ${path}); echo x >${path}`);
  const run = await stage({ files, steps: { "01": `implement; ${writes.join("; ")}` } }).run();
  const named = paths.filter((path) => run.summary.includes(path));
  expect([codesOf(run), named]).toEqual([codes, codes.length > 0 ? paths : []]);
});

test("what a run stores of a check's output has no secret, which it might not know again after a kill", async () => {
  const check = "test ! -d src || test -f vendor/made || { cat .env.test; exit 1; }";
  const steps = { "01": "implement; mkdir vendor; touch vendor/made", findings: "true" };
  const settings = { check, copy: [".env.test"] };
  const s = stage({ files: { ".gitignore": ".env.test\nvendor/" }, steps, settings });
  s.mine.write({ ".env.test": "SHOP_TOKEN=correct-horse-battery" });
  const run = await s.run();
  const stored = readFileSync(`${run.ports.folder}/progress.json`, "utf8");
  expect([codesOf(run), stored.includes("correct-horse")]).toEqual([["not-clean"], false]);
});
