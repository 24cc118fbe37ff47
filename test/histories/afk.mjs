// afk's commands without their terminal: the real planner, apply, trackers and clients, on ports in memory.
import { cancel } from "../../src/apply/cancel.ts";
import { execute } from "../../src/apply/execute.ts";
import { conclude, startOutcome } from "../../src/apply/outcomes.ts";
import { reconcile } from "../../src/apply/reconcile.ts";
import { AfkError } from "../../src/core/diagnostics.ts";
import { connectGitHub } from "../../src/github/api.ts";
import { gitHubPulls } from "../../src/github/pulls.ts";
import { ROLES } from "../../src/model/prd.ts";
import { planDestroy } from "../../src/plan/cancels.ts";
import { routinesClient } from "../../src/runners/routines/client.ts";
import { WORKERS } from "../../src/runners/routines/workers/index.ts";
import { planNight } from "../../src/survey/planning.ts";
import { planReconcile } from "../../src/survey/reconcile.ts";
import { readForStopping } from "../../src/survey/stopping.ts";
import { gitHubTracker } from "../../src/trackers/github/index.ts";
import { markdownTracker } from "../../src/trackers/markdown/index.ts";
import { ENVIRONMENT, REPO, REPO_URL, ZONE } from "../kit/fixtures.mjs";
import { TOKEN } from "../kit/github.mjs";
import { answer } from "../kit/github-routes.mjs";
import { checkoutOf, journalOf } from "./checkout.mjs";
import { ledgerOf } from "./ledger.mjs";

const LABELS = Object.fromEntries(ROLES.map((role) => [role, role]));
const TARGET = { repo: REPO, repoUrl: REPO_URL, environment: ENVIRONMENT, worker: WORKERS["afk-worker"] };
const terminal = { interactive: false, progress() {}, notice() {} };

const transportOf = (process) => (call) => {
  const { action, trigger_id = "", body: { enabled, run_once_at = "" } = {} } = call;
  const label = enabled !== undefined && `${action} ${trigger_id} ${enabled ? "on" : "off"} ${run_once_at}`;
  const fail = (kind) => {
    if (kind === "blip") throw new AfkError({ summary: "The reply was lost" });
    // An outage is by turns one that afk recognises and one that looks like bad luck each time.
    return { status: kind === "refusal" ? 400 : [401, 503][process.faults[0].at % 2], json: {} };
  };
  return process.effect("service", label, () => process.machine.service.handle(call), fail);
};

const fetchOf = (process) => async (address, init) => {
  const url = new URL(address);
  const line = `${init.method} ${decodeURIComponent(url.pathname).replace(`/repos/${REPO}`, "")}`;
  const request = { line, url, input: JSON.parse(init.body ?? "{}"), token: TOKEN };
  const fail = (kind) => Response.json({ message: "Failed" }, { status: kind === "refusal" ? 400 : 502 });
  return process.effect("github", init.method !== "GET" && line, () => answer(process.world.github, request), fail);
};

async function sessionOf(process) {
  const { world } = process;
  const clock = { now: () => world.now, sleep: async () => {} };
  const checkout = checkoutOf(process);
  const env = { GITHUB_API_URL: world.github?.url, GH_TOKEN: TOKEN };
  const connection = { clock, terminal, env, fetch: fetchOf(process) };
  const api = world.github && (await connectGitHub({ owner: "acme", name: "shop" }, connection));
  const tracker = api ? gitHubTracker(api, checkout, LABELS, terminal) : markdownTracker(checkout, LABELS);
  const routines = routinesClient(transportOf(process), clock, terminal);
  const ports = { clock, ledger: ledgerOf(process), journal: journalOf(process) };
  return {
    ...ports,
    offline: false,
    own: false,
    repo: { checkout },
    config: { labels: LABELS },
    tracker: async () => tracker,
    pulls: async () => (api ? gitHubPulls(api) : { open: async () => [] }),
    routines: async () => routines,
    listing: () => routines.list(),
    async effects(given = tracker) {
      checkout.undoHalfDone();
      return { ...ports, tracker: given, routines, terminal, timezone: ZONE };
    },
  };
}

const planWith = (session, { world, machine }) =>
  planNight(session, { selection: machine.selection, target: TARGET, newUuid: world.newUuid });

export const COMMANDS = {
  plan: async (process) => (await planWith(await sessionOf(process), process)).plan,

  async apply(process) {
    const session = await sessionOf(process);
    const { plan, existing } = await planWith(session, process);
    const changes = plan.changes.map(({ action, prd, slot, drift = [] }) => [action, prd, slot, ...drift].join(" "));
    process.world.note(`  ${process.machine.name}: plans [${changes.join(", ")}]`);
    return execute(plan, existing.prds, await session.effects());
  },

  async destroy(process) {
    const { existing, job } = await readForStopping(await sessionOf(process));
    const { cancels } = planDestroy(existing, undefined, process.world.now);
    const effects = cancels.length > 0 && (await job());
    const outcomes = cancels.map(startOutcome);
    for (const [index, outcome] of outcomes.entries())
      await conclude(outcome, () => cancel(effects, cancels[index], outcome));
    return outcomes;
  },

  async reconcile(process) {
    const session = await sessionOf(process);
    const { replays } = await planReconcile(session);
    return replays.length > 0 ? reconcile(await session.effects(), replays) : [];
  },
};
