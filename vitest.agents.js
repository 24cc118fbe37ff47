// For scripts/test-agents.mjs.
import { defineConfig } from "vitest/config";
import base from "./vitest.config.js";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/agents/**/*.sealed.ts"],
    globalSetup: "test/kit/build.mjs",
    setupFiles: "test/kit/sealed.mjs",
  },
});
