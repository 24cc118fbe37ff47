// afk's commands without their terminal: the real planner, executor, trackers and clients, on ports in memory.
import { execute } from "../../src/apply/execute.ts";
import { AfkError } from "../../src/core/diagnostics.ts";
import { connectGitHub } from "../../src/github/api.ts";
import { gitHubPulls } from "../../src/github/pulls.ts";
import { ROLES } from "../../src/model/prd.ts";
import { planDestroy } from "../../src/plan/destroy.ts";
import { routinesRunner } from "../../src/runners/routines/runner.ts";
import { WORKERS } from "../../src/runners/routines/workers/index.ts";
import { planNight } from "../../src/survey/planning.ts";
import { surveyReconcile } from "../../src/survey/reconcile.ts";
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
  const tracker = api
    ? gitHubTracker(api, checkout, LABELS, terminal, { own: false, mayCommit: async () => true })
    : markdownTracker(checkout, LABELS);
  const runners = {
    routines: routinesRunner({ clock, terminal, transport: transportOf(process) }),
    local: { list: async () => ({ triggers: [], cutShort: false }) },
  };
  const { machine } = process;
  machine.made ??= [];
  const journal = { ...journalOf(process), made: () => machine.made, remember: (made) => machine.made.push(made) };
  const ports = {
    clock,
    ledger: ledgerOf(process),
    journal,
    tracker: async () => tracker,
    runner: async (name) => runners[name],
  };
  return {
    ...ports,
    offline: false,
    own: false,
    claims: api ? "shared" : machine.selection.claims === "ledger" ? "ledger" : "commits",
    branches: async () => ({ commits: async () => [] }),
    isCurrent: async () => true,
    pulls: async () => (api ? gitHubPulls(api) : { open: async () => [] }),
    carryOut({ changeset, existing }, down) {
      checkout.undoHalfDone();
      return execute(changeset, existing, { ...ports, terminal, ...down });
    },
  };
}

const planWith = (session, { world, machine }) =>
  planNight(session, { selection: machine.selection, target: TARGET, newKey: world.newUuid });

export const COMMANDS = {
  plan: async (process) => (await planWith(await sessionOf(process), process)).plan,

  async apply(process) {
    const session = await sessionOf(process);
    const planned = await planWith(session, process);
    const changes = planned.plan.changes.map(({ action, prd, slot, drift = [] }) =>
      [action, prd, slot, ...drift].join(" "),
    );
    process.world.note(`  ${process.machine.name}: plans [${changes.join(", ")}]`);
    return session.carryOut(planned);
  },

  async destroy(process) {
    const session = await sessionOf(process);
    const { existing, down } = await readForStopping(session, "routines", []);
    const changeset = planDestroy(existing, { repoUrl: REPO_URL, timezone: ZONE, now: process.world.now });
    return session.carryOut({ changeset, existing }, down);
  },

  async reconcile(process) {
    const session = await sessionOf(process);
    return session.carryOut(await surveyReconcile(session, ZONE));
  },
};
