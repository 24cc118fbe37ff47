// For scripts/test-agents.mjs.
import { defineConfig } from "vitest/config";
import { limits } from "./vitest.config.js";

export default defineConfig({
  test: {
    ...limits,
    maxWorkers: "100%",
    include: ["test/agents/**/*.sealed.ts"],
    globalSetup: "test/kit/build.mjs",
    setupFiles: "test/kit/sealed.mjs",
  },
});
