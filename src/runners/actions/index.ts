import type { Diagnostic } from "../../generated/schemas.ts";
import type { Config } from "../../settings/config.ts";
import { forOwnRun, local } from "../local/index.ts";
import type { RunnerModule } from "../module.ts";
import { actionsRules } from "./rules.ts";

/** The problems of afk.yaml advise `afk setup --runner local`, which would move this repo's nights off Actions. */
const missingSettings = ({ localProblems }: Config): Diagnostic[] =>
  localProblems.map((each) => ({ ...each, command: each.command?.replace("--runner local", "--runner actions") }));

export const actions: RunnerModule = {
  rules: actionsRules,
  traits: { asking: "network", visibleFrom: "repo", startsLate: true, ownRun: true, cannotSign: true },
  words: {
    place: "GitHub Actions, checked as on this machine, also while it is off",
    whyPush: "GitHub runs the workflow of the default branch, so commit and push:",
    uncheckedOffline: "the repo's secrets and its settings for Actions",
    onRelease: "Its job on GitHub Actions is cancelled. Its finished slices stay on its branch.",
    unattended: { why: "the workflow is switched off or lacks its build", command: "afk apply" },
  },
  worker: local.worker,
  missingSettings,
  setupOptions: local.setupOptions,
  setup: async (options, sources) => (await import("./settings/setup.ts")).actionsRecipe(options, sources),
  checks: async (config, files) =>
    (await import("./settings/checks.ts")).actionsChecks({ ...config, localProblems: missingSettings(config) }, files),
  open: async (environment) => (await import("./open.ts")).openActions(forOwnRun(environment)),
  job: async (part, host) => (await import("./job/job.ts")).doJob(part, host),
};
