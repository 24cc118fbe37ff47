// The ports of a run, on a real clone and a stand-in GitHub.

import { join } from "node:path";
import { openRepo } from "../../src/git/repo.ts";
import { connectGitHub } from "../../src/github/api.ts";
import { gitHubPullWriter } from "../../src/github/pull-writer.ts";
import { gitHubPulls } from "../../src/github/pulls.ts";
import { gitLedger } from "../../src/ledger/branch.ts";
import { branchName } from "../../src/model/branch.ts";
import { ROLES } from "../../src/model/prd.ts";
import { localWorker } from "../../src/model/worker.ts";
import { markdownTracker } from "../../src/trackers/files/markdown/index.ts";
import { gitHubTracker } from "../../src/trackers/github/index.ts";
import { ledgerIn, scratchOn } from "./stand-ins.mjs";

const labels = Object.fromEntries(ROLES.map((role) => [role, role]));
const terminal = { notice() {}, progress() {} };

/**
 * `work` holds what differs from a plain build. The clock never waits. `real` lists which of "ledger" and "tracker" go
 * through the user's clone, and are no stand-in.
 */
export async function connect({ home, root, origin, url, fetch, request, trigger, work, real }) {
  const clock = {
    ahead: 0,
    now: () => Date.now() + clock.ahead,
    async sleep(ms) {
      clock.ahead += ms;
    },
  };
  const repo = await openRepo(root);
  const env = { PATH: "/nonexistent", GITHUB_API_URL: url, GH_TOKEN: "a-token" };
  const api = await connectGitHub({ owner: "acme", name: "shop" }, { clock, terminal, fetch, env });
  const scratch = async () =>
    real.includes("tracker") ? (await openRepo(root)).onOrigin([".scratch"]) : scratchOn(origin);
  const openTracker = async () =>
    request.settings.tracker === "github"
      ? gitHubTracker(api, repo.checkout, labels, terminal, { own: true, onDefaultBranch: async () => false })
      : markdownTracker(await scratch(), labels);
  const tracker = await openTracker();
  const prdIn = async (source) => (await source.read({ own: true })).find(({ id }) => id === request.prd);
  return {
    ...{ repo, clock, tracker, labels, trigger, worker: localWorker },
    folder: join(home, "state", trigger),
    cache: join(home, "cache"),
    hidden: [join(home, "state")],
    ledger: real.includes("ledger") ? gitLedger(repo, clock) : ledgerIn(join(home, "ledger.json")),
    pulls: gitHubPulls(api),
    pullWriter: gitHubPullWriter(api),
    signal: new AbortController().signal,
    progress() {},
    paused() {},
    readPrd: async () => prdIn(await openTracker()),
    async readWork() {
      const prd = await prdIn(tracker);
      const build = {
        kind: "build",
        todo: [],
        prd,
        branch: branchName(prd),
        failedChecks: [],
        reviews: [],
        answers: [],
      };
      return { ...build, ...(work?.todo && { kind: "follow-up" }), ...work };
    },
  };
}
