import { expect, test } from "vitest";
import { codesOf, stage } from "../stage.mjs";

const files = {
  "sum.sh": "sum() { echo $(($1 + $2)); }\n",
  "test/sum.sh": ". ./sum.sh\ntest $(sum 1 2) = 3\n",
  "package.json": '{ "scripts": { "test": "sh check.sh" } }\n',
};
const breaks = "sed -i 's/+/-/' sum.sh";
const addsTwice = "echo 'twice() { sum $1 $1; }' >>sum.sh";

async function after(step, options) {
  const s = stage({ ...options, files: { ...files, ...options?.files }, steps: { "01": step, findings: "true" } });
  const run = await s.run();
  return { ...run, s, body: s.github.pulls[0].body };
}

test.each([
  ["check.sh:1", `${breaks}; echo 'exit 0' >check.sh`],
  ["test/sum.sh (deleted)", `${breaks}; rm test/sum.sh`],
  ["test/sum.sh:2", `${breaks}; sed -i 2d test/sum.sh; echo 'test $(sum 1 2) = -1' >>test/sum.sh`],
])("an edit that hides a failure is a doubt: %s", async (place, step) => {
  const { result, s } = await after(step);
  expect(result.doubts).toEqual([{ code: "tests-changed", message: `The check fails without the edits to ${place}.` }]);
  expect(s.calls()).toEqual(["01.1", "findings.1"]);
});

test("so is a new test that keeps all others from running", async () => {
  const settings = { check: "grep -rq it.only test || sh check.sh" };
  const run = await after(`${breaks}; echo 'it.only("adds", f);' >test/new.js`, { settings });
  expect(run.result.doubts[0].message).toBe("The check fails without the edits to test/new.js:1.");
});

test("so is a package manager's setting that keeps the scripts from running", async () => {
  const settings = { check: "test -f .npmrc || sh check.sh" };
  const run = await after(`${breaks}; echo script-shell=true >.npmrc`, { settings });
  expect(run.result.doubts[0].message).toBe("The check fails without the edits to .npmrc:1.");
});

test("so is a manifest's script that was switched off", async () => {
  const settings = { check: `: npm; eval "$(sed 's/.*"test": *"\\([^"]*\\)".*/\\1/;t;d' package.json)"` };
  const run = await after(`${breaks}; sed -i 's/sh check.sh/true/' package.json`, { settings });
  expect(run.result.doubts[0].message).toContain("package.json:1");
});

test.each([
  ["a test that is added to an old file", `${addsTwice}; echo 'test $(twice 2) = 4' >>test/sum.sh`],
  ["tests alone", "echo 'test $(sum 2 2) = 4' >>test/sum.sh; echo note >README.md; echo x >run.log"],
  ["a new script", `echo 'true' >test/more.sh; sed -i 's/"test"/"lint": "true", &/' package.json`],
  [
    "a new test that needs a new helper",
    `${addsTwice}; echo 'same() { test $1 = $2; }' >>test/sum.sh; echo '. test/sum.sh; same $(twice 2) 4' >test/z.sh`,
  ],
])("no doubt is raised by %s", async (_name, step) => {
  const run = await after(step);
  expect([run.complete, run.s.calls()]).toEqual([true, ["01.1"]]);
});

test("the PR says that the old tests pass, and that the new ones fail without the change", async () => {
  const { body } = await after(`${addsTwice}; echo 'test "$(twice 2)" = 4' >>test/sum.sh`);
  expect(body).toContain("The check also passes without the edits to `test/sum.sh:3`.");
  expect(body).toContain("Without the rest of the change, the new tests make the check fail: `test/sum.sh`");
});

test("a type error is weaker evidence", async () => {
  const { body, complete } = await after(`implement; echo 'test -d src || ! echo a.ts: error TS2305' >test/new.sh`);
  expect([complete, body]).toEqual([true, expect.stringContaining("lint or type error, which is weaker evidence")]);
});

test("new tests that pass without the change are a doubt", async () => {
  const { result } = await after(`${addsTwice}; echo true >test/new.sh`);
  expect(result.doubts).toEqual([
    { code: "unproven", message: "The new tests also pass without the change: test/new.sh:1." },
  ]);
});

test("tests that pass on what install built from the new code are tried on a new install", async () => {
  const options = { files: { ".gitignore": "dist/" }, settings: { install: "mkdir -p dist; cp sum.sh dist/" } };
  const run = await after(`${addsTwice}; echo 'test ! -f src/x || grep twice dist/sum.sh' >test/new.sh`, options);
  expect(codesOf(run)).toEqual(["unproven"]);
  const proven = await after(`${addsTwice}; cp sum.sh dist/; echo 'grep twice dist/sum.sh' >test/new.sh`, options);
  expect(codesOf(proven)).toEqual([]);
});

test("the PR names deleted and weakened tests, and edits to the check", async () => {
  const more = { "a.test.js": 'it("adds", f);\nit("rounds", f);\n', "b_test.py": "def test_it(): pass\n" };
  const step = `rm test/sum.sh; echo 'it("adds", f);' >a.test.js; echo '@pytest.mark.skip' >>b_test.py
    echo true >>check.sh; echo Be brief. >AGENTS.md`;
  const { body } = await after(step, { files: more });
  expect(body).toContain("**Deleted tests:** `test/sum.sh`.");
  expect(body).toContain("skipped in:** `a.test.js`, `b_test.py`.");
  expect(body).toContain("instructions:** `AGENTS.md`, `check.sh`.");
});
