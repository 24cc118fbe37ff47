import type { RunnerModule } from "../module.ts";
import { routinesRules } from "./rules.ts";

export const routines: RunnerModule = {
  rules: routinesRules,
  traits: { asking: "quota", visibleFrom: "account", startsLate: false, ownRun: false },
  words: {
    place: "Claude Code's cloud, also while this machine is off",
    whyPush: "Workers clone origin, so commit and push:",
    uncheckedOffline: "claude and the routines",
    onRelease: "It does not stop a worker that is still running.",
  },
  worker: ({ worker }) => worker,
  isInUse: ({ hasRemoteEnv }) => hasRemoteEnv,
  setupOptions: ["environment", "worker"],
  setup: async (options, sources) => (await import("./settings/setup.ts")).routinesRecipe(options, sources),
  checks: async (config, files) => (await import("./settings/checks.ts")).routinesChecks(config, files),
  advice: ({ worker }, files) => worker.advice(files.readConfigFile),
  async open({ repo, config, clock, terminal }) {
    const site = async () => ({ repoUrl: (await repo.origin()).url, environment: config.environment });
    return (await import("./runner.ts")).routinesRunner({ clock, terminal, site });
  },
};
