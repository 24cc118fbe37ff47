import { expect, test } from "vitest";
import { causeAndFix } from "../../../src/run/check/runner.ts";

const cause = "The check (npm test) exited with 1.";

test("the sandbox's hint is the fix, and no general advice contradicts it", () => {
  const hint = 'Add this to afk.yaml: `sandbox: { hosts: ["localhost:5432"] }`.';
  expect(causeAndFix({ of: "check", summary: `${cause} ${hint}`, hint })).toEqual({ cause, fix: hint });
  expect(causeAndFix({ of: "check", summary: cause })).toEqual({ cause, fix: expect.stringMatching(/^Mend it/) });
});
