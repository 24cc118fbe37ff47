import { expect, test } from "vitest";
import { failuresIn } from "../../src/core/failures.ts";

const times = (count, ...lines) => Array.from({ length: count }, () => lines).flat();

test.each([
  [["# Subtest: adds", "ok 1 - adds", "  ---", "  duration_ms: 0.4", "  type: 'test'", "  ..."]],
  [["  ✓ counts 3 failed logins (2 ms)"]],
  [["=== RUN   TestSum", "--- PASS: TestSum (0.00s)"]],
  [["tests/test_a.py::test_it PASSED    [ 12%]", "test sum::adds ... ok"]],
])("tests that passed are left out: %j", (passed) => {
  const shown = failuresIn([...times(500, ...passed), "not ok 9 - rounds", ...times(500, ...passed)], 2000).split("\n");
  expect([shown[0], shown.length]).toEqual(["not ok 9 - rounds", 11]);
});

test("a failure keeps what it printed, however much else follows", () => {
  const noise = times(5000, "GET /cart 200");
  const shown = failuresIn([...noise, "not ok 9 - rounds", "  expected: 3", ...noise, "Done"], 2000);
  expect(shown).toMatch(/^not ok 9 - rounds\n {2}expected: 3\n.*\n…\n.*Done$/s);
  expect([shown.length <= 2000, failuresIn(noise, 2000).length]).toEqual([true, 2000]);
});
