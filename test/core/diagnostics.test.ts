import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import writeFileAtomic from "write-file-atomic";
import { AfkError, diagnosticsOf, gather, stacksOf } from "../../src/core/diagnostics.ts";

const MISSING = join(import.meta.dirname, "missing");
afterEach(() => vi.unstubAllEnvs());

function thrownBy(act) {
  try {
    act();
  } catch (error) {
    return error;
  }
  throw new Error("Nothing was thrown");
}
const told = (error) => diagnosticsOf(error).map(({ summary, fix }) => `${summary} ${fix}`)[0];

test.each([
  [() => readFileSync(MISSING), `${MISSING} cannot be opened: it or its folder does not exist (ENOENT) Check the path`],
  [() => mkdirSync(join(import.meta.filename, "x")), "x cannot be made: a file stands where"],
  [() => writeFileAtomic.sync(join(MISSING, "a.json"), ""), "a.json"],
  [() => execFileSync(MISSING), "cannot be started: it or its folder does not exist (ENOENT) Install it"],
])("a system error names its path and its fix (%#)", (act, words) => expect(told(thrownBy(act))).toContain(words));

test.each([
  ["EACCES", /plans\/a\.json cannot be opened: permission is denied.*permissions/],
  ["ENOSPC", /the disk is full.*Free some space/],
  ["EROFS", /read-only.*Make it writable/],
])("%s is explained, also as the cause of another error", (code, words) => {
  const error = Object.assign(new Error(code), { code, syscall: "open", path: "plans/a.json.2837461923" });
  expect(told(error)).toMatch(words);
  expect(told(new Error("wrapped", { cause: error }))).toMatch(words);
});

test("a missing temp folder points to TMPDIR", () => {
  vi.stubEnv("TMPDIR", MISSING);
  expect(told(thrownBy(() => mkdtempSync(join(MISSING, "afk-"))))).toContain("Set TMPDIR");
});

test("the first stack survives gathering, and wrapping", async () => {
  const [bug, cause] = [new TypeError("a bug"), new Error("the cause")];
  const wrapped = new AfkError({ summary: "Explained" }).causedBy(cause);
  const error = await gather([gather([Promise.reject(bug)]), Promise.reject(wrapped)]).catch((thrown) => thrown);
  expect(error.diagnostics.map(({ summary }) => summary)).toEqual(["Unexpected failure", "Explained"]);
  expect(stacksOf(error)).toEqual([bug.stack, wrapped.stack, cause.stack]);
});
