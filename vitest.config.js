import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { ROOMY_HEAP } from "./test/kit/launch.mjs";
import { mockingFiles, placeOf, slowFiles } from "./test/kit/speed.mjs";

export const limits = { testTimeout: 120_000, hookTimeout: 60_000 };

/** These start no program, but take as long as all the other tests that start none. */
const LONG_IN_MEMORY = "test/histories/{histories,sweeps}.test.ts";

class LongFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => placeOf(a.moduleId) - placeOf(b.moduleId));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    sequence: { sequencer: LongFirst },
    globalSetup: "test/kit/generate.mjs",
    projects: [
      {
        test: {
          ...limits,
          name: "fast",
          include: ["test/**/*.test.ts"],
          exclude: mode === "fast" ? [...slowFiles, LONG_IN_MEMORY] : slowFiles,
          // Loading src/ anew for each file would take longer than its tests do.
          isolate: false,
          execArgv: ROOMY_HEAP,
          maxWorkers: availableParallelism(),
        },
      },
      { test: { ...limits, name: "solo", include: mockingFiles, maxWorkers: availableParallelism() } },
      {
        test: {
          ...limits,
          name: "slow",
          include: slowFiles,
          exclude: mockingFiles,
          globalSetup: [
            "test/kit/build.mjs",
            "test/kit/memory.mjs",
            "test/kit/bundle.mjs",
            "test/run/sandbox/available.mjs",
          ],
          setupFiles: "test/kit/each-slow-file.mjs",
          isolate: false,
          execArgv: ROOMY_HEAP,
          sequence: { groupOrder: 1 },
          // These spend about half of their time waiting for a timer or for the disk.
          maxWorkers: 2 * availableParallelism(),
        },
      },
    ],
  },
}));
