// One process's connections to the world in memory.

import { execute } from "../../src/apply/execute.ts";
import { CLAIMS } from "../../src/claims/index.ts";
import { AfkError } from "../../src/core/diagnostics.ts";
import { connectGitHub } from "../../src/github/api.ts";
import { gitHubPulls } from "../../src/github/pulls.ts";
import { ROLES } from "../../src/model/prd.ts";
import { localWorker } from "../../src/model/worker.ts";
import { actionsBookings } from "../../src/runners/actions/runner.ts";
import { routinesRunner } from "../../src/runners/routines/runner.ts";
import { WORKERS } from "../../src/runners/routines/workers/index.ts";
import { markdownTracker } from "../../src/trackers/files/markdown/index.ts";
import { gitHubTracker } from "../../src/trackers/github/index.ts";
import { ENVIRONMENT, REPO, REPO_URL } from "../kit/fixtures.mjs";
import { TOKEN } from "../kit/github.mjs";
import { answer } from "../kit/github-routes.mjs";
import { Reply } from "../kit/reply.mjs";
import { checkoutOf } from "./checkout.mjs";
import { journalOf } from "./journal.mjs";
import { ledgerOf } from "./ledger.mjs";
import { localRunnerOf } from "./local.mjs";
import { endOwnRun } from "./workers.mjs";

const LABELS = Object.fromEntries(ROLES.map((role) => [role, role]));
const terminal = { interactive: false, progress() {}, notice() {} };

const transportOf = (process) => (call) => {
  const { action, trigger_id = "", body: { enabled, run_once_at = "" } = {} } = call;
  const label = enabled !== undefined && `${action} ${trigger_id} ${enabled ? "on" : "off"} ${run_once_at}`;
  const fail = (kind) => {
    if (kind === "blip") throw new AfkError({ summary: "The reply was lost" });
    // An outage is by turns one that afk recognises and one that looks like bad luck each time.
    return { status: kind === "refusal" ? 400 : [401, 503][(process.faults[0].at ?? 0) % 2], json: {} };
  };
  return process.effect("service", label, () => process.machine.service.handle(call), fail);
};

const fetchOf = (process) => async (address, init) => {
  const url = new URL(address);
  const input = JSON.parse(init.body ?? "{}");
  const method = input.query?.startsWith("query") ? "QUERY" : init.method;
  const line = `${method} ${decodeURIComponent(url.pathname).replace(`/repos/${REPO}`, "")}`;
  const request = { line, url, input, token: TOKEN };
  const fail = (kind) => Reply.json({ message: "Failed" }, { status: kind === "refusal" ? 400 : 502 });
  return process.effect(
    "github",
    !["GET", "QUERY"].includes(method) && line,
    () => answer(process.world.hub, request),
    fail,
  );
};

function localOf(process) {
  const { world, machine } = process;
  const fail = () => {
    throw new AfkError({ summary: "The disk is full" });
  };
  function stopRun(id) {
    const entry = world.entries().find(({ trigger, phase }) => trigger === id && phase === "working");
    if (entry) endOwnRun(world, entry, "stopped");
    else machine.local.bookings.get(id).state = "ended";
  }
  return localRunnerOf(machine.local, (label, act) => process.effect("service", label, act, fail), stopRun);
}

export async function sessionOf(process, runner = process.machine.selection.runner) {
  const { world, machine } = process;
  const clock = { now: () => world.now, sleep: async () => {} };
  const checkout = checkoutOf(process);
  const worker = runner === "routines" ? WORKERS[world.cloudWorker] : localWorker;
  const env = { GITHUB_API_URL: world.hub.url, GH_TOKEN: TOKEN };
  const connect = () =>
    connectGitHub({ owner: "acme", name: "shop" }, { clock, terminal, env, fetch: fetchOf(process) });
  const api = (world.github || world.hub.pulls.length > 0) && (await connect());
  const tracker = world.github
    ? gitHubTracker(api, checkout, LABELS, terminal, { own: worker.own, mayCommit: async () => true })
    : markdownTracker(checkout, LABELS);
  const ledger = ledgerOf(process);
  const runners = {
    routines: routinesRunner({ clock, terminal, relay: { call: transportOf(process), usage: async () => {} } }),
    local: localOf(process),
    actions: world.hosting && actionsBookings(world.hosting.portsOf(process, ledger)),
  };
  const ports = {
    clock,
    ledger,
    journal: journalOf(process),
    tracker: async () => tracker,
    runner: async (name) => runners[name],
  };
  const local = { agent: "claude", check: machine.check, sandbox: "off", overage: "wait", tracker: world.tracker };
  const target = { repo: REPO, repoUrl: REPO_URL, environment: ENVIRONMENT, worker, local };
  return {
    ...ports,
    offline: false,
    own: worker.own,
    claims: CLAIMS[world.github ? "labels" : machine.selection.claims === "ledger" ? "ledger" : "commits"],
    branches: async () => ({ tip() {}, commits: async () => [], conflict: async () => false }),
    isCurrent: async () => true,
    pulls: async () =>
      api
        ? gitHubPulls(api)
        : { open: async () => [], get() {}, onBranch: async () => [], details: async () => new Map() },
    terms: { settings: { ...machine.selection, runner }, target, newKey: world.newUuid },
    carryOut({ changeset, existing }, down) {
      const changes = changeset.changes.map(({ action, prd, slot, drift = [] }) => [action, prd, slot, ...drift]);
      world.note(`  ${machine.name}: plans [${changes.map((words) => words.join(" ")).join(", ")}]`);
      checkout.undoHalfDone();
      return execute(changeset, existing, { ...ports, terminal, ...down });
    },
  };
}
