// Connects the runner to origin and to GitHub.
import { once } from "../../core/once.ts";
import type { Diagnostic, LocalRequest, LocalSettings } from "../../generated/schemas.ts";
import type { LocalTrigger } from "../local/rules.ts";
import { sourceOf } from "../local/source.ts";
import type { RunnerEnvironment } from "../module.ts";
import type { Runner } from "../runner.ts";
import { isOnOrigin, ownBuild, pushBuild } from "./build.ts";
import { WORKFLOW } from "./names.ts";
import { actionsBookings } from "./runner.ts";
import { gitHubService, type Service } from "./service.ts";
import { pinnedBuild } from "./workflow.ts";

export interface ActionsContext extends RunnerEnvironment {
  differencesFromCi(settings: LocalSettings): Promise<Diagnostic[]>;
}

export interface Connected extends ActionsContext {
  service(): Promise<Service>;
  /** The workflow's text on origin's default branch. */
  workflow(): Promise<string | undefined>;
  pushBuild(): Promise<void>;
}

export function openActions(context: ActionsContext): Runner<LocalRequest, LocalTrigger> {
  const { repo, ledger, clock, gitHub } = context;
  const connected: Connected = {
    ...context,
    service: once(async () => gitHubService(await gitHub(), repo.defaultBranch)),
    workflow: once(async () => (await repo.readOnOrigin([WORKFLOW], "default")).get(WORKFLOW)),
    // Pre-flight has seen to it that the workflow pins this build.
    pushBuild: once(() => pushBuild(repo, ownBuild())),
  };
  const preflight = once(async () => (await import("./preflight.ts")).actionsPreflight(connected));
  const build = {
    push: connected.pushBuild,
    async isOnOrigin() {
      const pinned = pinnedBuild(await connected.workflow());
      return pinned !== undefined && isOnOrigin(repo, pinned);
    },
  };
  const author = once(async () => (await sourceOf(repo)).author);
  return {
    ...actionsBookings({ ledger, clock, service: connected.service, build, author }),
    checks: async () => (await preflight()).checks(),
    outlook: async (requests) => (await preflight()).outlook(requests),
    liveChecks: async (approve) => (await import("./live-test.ts")).liveTest(connected, approve),
  };
}
