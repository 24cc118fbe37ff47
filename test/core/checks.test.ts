import { expect, test } from "vitest";
import { checkThat } from "../../src/core/checks.ts";
import { AfkError } from "../../src/core/diagnostics.ts";

test.each([
  [() => false, "passed", []],
  [() => Promise.reject(new AfkError({ summary: "No" })), "failed", [{ summary: "No" }]],
  [undefined, "skipped", []],
])("only a throw fails a check (%#)", async (act, result, problems) => {
  expect(await checkThat("It works", act)).toEqual({ name: "It works", result, problems });
});
