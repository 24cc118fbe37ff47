import { expect, test } from "vitest";
import { symptomOf, tellingLine } from "../../../src/run/check/symptoms.ts";

test.each([
  ["test", "FAIL src/a.test.ts > adds\nAssertionError: expected 1 to be 2"],
  ["test", "--- FAIL: TestSum (0.00s)\nFAIL"],
  ["test", "a.py:3:1: F401 unused\nFAILED tests/test_a.py::test_it"],
  ["test", "exit status 3"],
  ["static", "test/a.test.ts(1,10): error TS2305: Module has no exported member 'twice'."],
  ["static", "./a_test.go:5:2: undefined: Twice\nFAIL\tshop [build failed]\nFAIL"],
  ["static", "error[E0425]: cannot find function `twice` in this scope"],
  ["coverage", "12 passed, 0 failed\nERROR: Coverage for lines (92%) does not meet global threshold (100%)"],
  ["coverage", "FAIL Required test coverage of 100% not reached. Total coverage: 91%"],
])("the failure is of the kind %s: %j", (kind, output) => {
  expect(symptomOf(output)).toBe(kind);
});

test("the line that tells most is the first failed test, or else the error", () => {
  expect(tellingLine("ok 1 - adds\nnot ok 2 - rounds\n# fail 1\n")).toBe("not ok 2 - rounds");
  expect(tellingLine("  throw err;\nError: Cannot find module './a.js'\n  at x\nNode.js v20")).toMatch(
    /^Error: Cannot/,
  );
});
