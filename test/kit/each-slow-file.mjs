// Vitest runs this ahead of each slow file. The files share a process.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { afterAll, expect, vi } from "vitest";

const { testPath } = expect.getState();

// Through Node's own loader, which runs it only once.
const quickGit = createRequire(import.meta.url)("./quick-git.cjs");
// How afk starts, watches and stops git is what the tests in that folder are about.
quickGit.isOn = !testPath.includes("/test/git/");

// A sandbox has a /dev of its own, so it would not see the folder in memory.
const usesSandbox = readFileSync(testPath, "utf8").includes("/available.mjs");
const onDisk = tmpdir();
if (!usesSandbox) process.env.TMPDIR = process.env.STAND_IN_MEMORY ?? onDisk;

afterAll(() => {
  vi.unstubAllEnvs();
  process.env.TMPDIR = onDisk;
  vi.restoreAllMocks();
  vi.useRealTimers();
});
