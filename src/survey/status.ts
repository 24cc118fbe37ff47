import { diagnosticsOf } from "../core/diagnostics.ts";
import type { StatusReport } from "../generated/schemas.ts";
import { type Entry, workerStarted } from "../model/entry.ts";
import type { Pull } from "../model/pull.ts";
import { byUrgency } from "../plan/morning/attention.ts";
import { pullNumber } from "../plan/morning/names.ts";
import { describeRun, type RunFacts } from "../plan/morning/run.ts";
import { runState } from "../plan/morning/state.ts";
import { rulesFor } from "../runners/registry.ts";
import type { TrackerReader } from "../trackers/tracker.ts";
import { readPrds, type Sources } from "./observe.ts";

export interface StatusRequest {
  night?: string;
  timezone: string;
  /** Whether the tracker is on the network, and holds the results. */
  remoteTracker: boolean;
}

/** A cancel drops the manifest row, and what was cancelled is no run. */
const wasCancelled = (entry: Entry) => entry.reconciled && !entry.listed && !workerStarted(entry);

async function readRuns(sources: Sources, { night, remoteTracker }: StatusRequest) {
  const tracker = sources.offline && remoteTracker ? undefined : await sources.tracker();
  const [ledger, prds = []] = await Promise.all([sources.ledger.read("all"), tracker && readPrds(sources, [])]);
  const now = sources.clock.now();
  let entries = tracker?.withClaims(ledger.entries, prds, now) ?? ledger.entries;
  if (tracker && remoteTracker && entries.length > 0) {
    // A tracker looks only for the open PR of a reconciled run, but a night that is asked for is shown in full.
    const asked = entries.map((entry) =>
      entry.night === night && !wasCancelled(entry) ? { ...entry, reconciled: false } : entry,
    );
    const stamped = new Set(entries.filter(({ reconciled }) => reconciled).map(({ path }) => path));
    entries = (await tracker.withResults(asked, prds, await sources.pulls())).map((entry) => ({
      ...entry,
      reconciled: stamped.has(entry.path),
    }));
  }

  const wanted = entries.filter((entry) => (night ?? entry.night) === entry.night && !wasCancelled(entry));
  const parents = new Map(prds.map((prd) => [prd.id, prd]));
  const runs = wanted
    .filter(({ phase }) => phase !== "broken")
    .map((entry): RunFacts => {
      const unknown = !tracker && !workerStarted(entry) && (entry.slot ?? now) < now;
      return { entry, prd: parents.get(entry.id), state: unknown ? "unknown" : runState(entry, now) };
    });
  const broken = wanted.filter(({ phase, reconciled }) => phase === "broken" && !reconciled);
  return { runs, broken };
}

/** The PR that the run names, or else one that was opened since for the branch that it pushed. */
function pullOf({ entry, prd, state }: RunFacts, pulls: Pull[], tracker: TrackerReader): Pull | undefined {
  const number = pullNumber(entry.pr);
  if (number !== undefined) return pulls.find((pull) => pull.number === number);
  if (state !== "done") return undefined;
  return pulls.find((pull) => pull.createdAt >= (entry.slot ?? 0) && tracker.isIntegrationPr(prd ?? entry, pull));
}

/** Adds each run's PR and CI result. Only a run that is shown in any case is worth a search among closed PRs. */
async function addPulls(runs: RunFacts[], isShown: (run: RunFacts) => boolean, sources: Sources): Promise<void> {
  const withWork = runs.filter(({ entry, state }) => state === "done" || entry.pr);
  if (withWork.length === 0) return;
  const [pulls, tracker] = await Promise.all([sources.pulls(), sources.tracker()]);
  const open = await pulls.open();
  // The latest run first, since a PRD that ran twice has its open PR from that one.
  const taken = new Set<Pull | undefined>();
  for (const run of withWork.toReversed()) {
    const pull = pullOf(run, open, tracker);
    if (!taken.has(pull)) run.pull = pull;
    taken.add(pull);
  }

  const unmatched = withWork.filter((run) => !run.pull && isShown(run));
  if (unmatched.length > 0) {
    const since = Math.min(...unmatched.map(({ entry }) => entry.bookedAt ?? entry.slot ?? Date.parse(entry.night)));
    const recent = await pulls.createdSince(since);
    for (const run of unmatched) run.pull = pullOf(run, [...open, ...recent], tracker);
  }
  await Promise.all(
    withWork.map(async (run) => {
      // A token may be allowed to read pull requests and not their checks.
      if (run.pull?.state === "open") run.ci = (await pulls.checks(run.pull).catch(() => undefined))?.result;
    }),
  );
}

/** Adds the runner's word on the user's own runs that have no result. Returns what could not be checked. */
async function addVerdicts(runs: RunFacts[], sources: Sources): Promise<string[]> {
  const silent = runs.filter(
    ({ state, entry }) =>
      ["missed", "running", "stuck"].includes(state) && entry.mine && !entry.reconciled && !entry.outcome,
  );
  const unchecked: string[] = [];
  for (const run of silent) {
    const { id, trigger } = run.entry;
    if (!trigger) continue;
    const what = `what its runner says of ${id}`;
    const { name } = rulesFor(trigger);
    try {
      if (sources.offline && name !== "local") unchecked.push(what);
      else {
        const { state, reason } = await (await sources.runner(name)).report(trigger);
        run.verdict = reason;
        if (run.state === "running" && (state === "dead" || state === "ended")) run.state = "stuck";
      }
    } catch (error) {
      unchecked.push(`${what}: ${diagnosticsOf(error)[0].summary}`);
    }
  }
  return unchecked;
}

export async function readStatus(sources: Sources, request: StatusRequest): Promise<StatusReport> {
  const { runs, broken } = await readRuns(sources, request);
  const isShown = ({ entry, pull }: RunFacts) =>
    request.night !== undefined || !entry.reconciled || pull?.state === "open";
  const [unchecked] = await Promise.all([
    addVerdicts(runs, sources),
    sources.offline || addPulls(runs, isShown, sources),
  ]);

  const noCi = runs.filter(({ pull, ci }) => pull?.state === "open" && !ci).map(({ entry }) => entry.id);
  if (noCi.length > 0) unchecked.push(`the CI results of ${noCi.join(", ")}, which GitHub did not give`);
  if (sources.offline) {
    unchecked.push("pull requests and their CI results", "what the ledger has gained since the last fetch");
    if (request.remoteTracker) unchecked.push("the issues, where workers leave their results");
  }
  return {
    format: "afk-status",
    version: 1,
    timezone: request.timezone,
    runs: runs.filter(isShown).map(describeRun).sort(byUrgency),
    broken: broken.map(({ night, id, path, problem = "It cannot be read" }) => ({
      night,
      prd: id,
      file: path,
      problem,
    })),
    unchecked,
  };
}
