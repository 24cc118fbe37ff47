// Connects the runner to origin and to GitHub.
import { once } from "../../core/memo.ts";
import type { LocalRequest } from "../../generated/schemas.ts";
import type { LocalTrigger } from "../local/rules.ts";
import { sourceOf } from "../local/source.ts";
import type { OwnRunEnvironment } from "../module.ts";
import type { Runner } from "../runner.ts";
import { isOnOrigin, ownBuild, pushBuild } from "./build.ts";
import { WORKFLOW } from "./names.ts";
import { type ActionsPorts, actionsBookings } from "./runner.ts";
import { gitHubService } from "./service.ts";
import { pinnedBuild } from "./workflow.ts";

export interface ActionsContext extends OwnRunEnvironment, ActionsPorts {
  /** The workflow's text on origin's default branch. */
  workflow(): Promise<string | undefined>;
}

export function openActions(environment: OwnRunEnvironment): Runner<LocalRequest, LocalTrigger> {
  const { repo, gitHub } = environment;
  const context: ActionsContext = {
    ...environment,
    service: once(async () => gitHubService(await gitHub(), repo.defaultBranch)),
    workflow: once(async () => (await repo.readOnOrigin([WORKFLOW], "default")).get(WORKFLOW)),
    author: once(async () => (await sourceOf(repo)).author),
    build: {
      // Pre-flight has seen to it that the workflow pins this build.
      push: once(() => pushBuild(repo, ownBuild())),
      async isOnOrigin() {
        const pinned = pinnedBuild(await context.workflow());
        return pinned !== undefined && isOnOrigin(repo, pinned);
      },
    },
  };
  const preflight = once(async () => (await import("./preflight.ts")).actionsPreflight(context));
  return {
    ...actionsBookings(context),
    checks: async () => (await preflight()).checks(),
    outlook: async (requests) => (await preflight()).outlook(requests),
    liveChecks: async (approve) => (await import("./live-test.ts")).liveTest(context, approve),
  };
}
