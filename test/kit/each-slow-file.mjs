// Vitest runs this ahead of each slow file. The files share a process.
import { createRequire } from "node:module";
import { afterAll, vi } from "vitest";

// Through Node's own loader, which runs it only once.
createRequire(import.meta.url)("./quick-git.cjs");

afterAll(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  vi.useRealTimers();
});
