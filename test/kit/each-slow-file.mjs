// Vitest runs this ahead of each slow file. The files share a process.
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { afterAll, vi } from "vitest";

// These tests are over before V8's compilers pay off, and what those allocate makes each fork slower.
setFlagsFromString("--no-opt --no-sparkplug");

// Through Node's own loader, which runs it only once.
createRequire(import.meta.url)("./quick-git.cjs");

afterAll(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  vi.useRealTimers();
});
