import { checkOf } from "../../core/checks.ts";
import { localWorker } from "../../model/worker.ts";
import type { OwnRunEnvironment, RunnerEnvironment, RunnerModule } from "../module.ts";
import { localRules } from "./rules.ts";

export const forOwnRun = (environment: RunnerEnvironment): OwnRunEnvironment => ({
  ...environment,
  differencesFromCi: async (settings) =>
    (await import("../../settings/ci/warnings.ts")).differencesFromCi(environment.repo, settings),
});

export const local: RunnerModule = {
  rules: localRules,
  traits: { asking: "free", visibleFrom: "machine", startsLate: true, ownRun: true },
  words: {
    place: "this machine, with claude, codex or a command of yours",
    whyPush: "Commit and push it, so that every clone runs the same way:",
    uncheckedOffline: "the agent, the sandbox and this machine's jobs",
    onRelease: "A run that is under way on this machine is stopped. Its finished slices stay on its branch.",
    unattended: { why: "afk work is not running", command: "afk work" },
  },
  worker: () => localWorker,
  missingSettings: ({ localProblems }) => localProblems,
  setupOptions: ["agent", "install", "check"],
  setup: async (options, sources) => (await import("./settings/setup.ts")).settingsRecipe("local", options, sources),
  checks: async ({ localProblems }) => [checkOf("afk.yaml says how to run on this machine", localProblems)],
  open: async (environment) => (await import("./runner.ts")).localRunner(forOwnRun(environment)),
};
