import { expect, test } from "vitest";
import { isTest } from "../../../src/run/pull/evidence.ts";
import { stage } from "../stage.mjs";

test.each([
  ["test -f src/001-01.txt", "Without the rest of the change, the new tests make the check fail: `test/new.sh`"],
  ["true", "**The check also passes with the new tests and without the rest of the change**: `test/new.sh`"],
])("the PR says whether its tests fail without the change: %s", async (line, told) => {
  const s = stage({ steps: { "01": `implement; mkdir test; echo '${line}' >test/new.sh` } });
  expect((await s.run()).complete).toBe(true);
  expect(s.github.pulls[0].body).toContain(told);
});

test("the PR names deleted and weakened tests, and edits to the check and to CI", async () => {
  const files = {
    "test/old.sh": "true",
    "a.test.js": 'it("adds", f);\nit("rounds", f);\n',
    "b_test.py": "def test_it(): pass\n",
  };
  const step = `rm test/old.sh; echo 'it("adds", f);' >a.test.js; echo '@pytest.mark.skip' >>b_test.py
    echo true >>check.sh; mkdir -p .github/workflows; echo x >.github/workflows/ci.yml`;
  const s = stage({ files, steps: { "01": step } });
  await s.run();
  const { body } = s.github.pulls[0];
  expect(body).toContain("**Deleted tests:** `test/old.sh`.");
  expect(body).toContain("skipped in:** `a.test.js`, `b_test.py`.");
  expect(body).toContain("instructions:** `.github/workflows/ci.yml`, `check.sh`.");
});

test("tests are known by their names", () => {
  const tests = [
    "test/a.js",
    "pkg/a_test.go",
    "src/a.spec.tsx",
    "test_a.py",
    "app/tests.py",
    "src/CartTest.java",
    "x/__tests__/a.js",
  ];
  const others = [
    "src/latest.js",
    "contest/a.js",
    "test.sh",
    "docs/spec/api.md",
    "src/testing.py",
    "src/Manifest.java",
  ];
  expect([tests.filter((path) => !isTest(path)), others.filter(isTest)]).toEqual([[], []]);
});
