import { cutToBytes, oneLine } from "../core/text.ts";
import type { Checks, CiResult, FailedCheck } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { tolerate } from "./errors.ts";
import { endOfJobLog } from "./job-log.ts";
import { asNumber, asText, FULL_PAGES, readPages, understand } from "./replies.ts";

/** A check run or a commit status. */
interface Check extends FailedCheck {
  result: CiResult;
  /** Its job in GitHub Actions. */
  job?: number;
}

const WORST_FIRST = ["failed", "pending", "passed"] as const;
const LONGEST_SUMMARY = 8000;
/** Many jobs that fail together mostly have one cause, so a few logs are enough. */
const MOST_LOGS = 5;

/** A check run's conclusion or a commit status's state. A run that has not ended has none. */
function resultOf(verdict: string | null | undefined): CiResult {
  if (!verdict || verdict === "pending") return "pending";
  // A job that was skipped has tested nothing.
  if (verdict === "neutral" || verdict === "skipped") return "none";
  return verdict === "success" ? "passed" : "failed";
}

/** Undefined where the token may not see Actions. */
async function workflowRuns({ client, repo }: GitHubApi, sha: string) {
  const reply = await client.rest.actions
    .listWorkflowRunsForRepo({ ...repo, ...FULL_PAGES, head_sha: sha })
    .catch(tolerate(403, 404));
  return reply?.data.workflow_runs;
}

/** The workflow of each check suite. */
const workflowsOf = async (api: GitHubApi, sha: string): Promise<Map<number | undefined, number>> =>
  new Map((await workflowRuns(api, sha))?.map((run) => [run.check_suite_id, run.workflow_id]));

async function checkRuns(api: GitHubApi, sha: string): Promise<Check[]> {
  const { client, repo } = api;
  const pages = client.paginate.iterator(client.rest.checks.listForRef, { ...repo, ...FULL_PAGES, ref: sha });
  const runs = await readPages(pages, (raw) => ({
    id: asNumber(raw.id),
    app: raw.app?.id,
    suite: raw.check_suite?.id,
    name: oneLine(asText(raw.name)),
    result: resultOf(raw.conclusion),
    output: [raw.output?.title, raw.output?.summary, raw.output?.text]
      .filter((part) => part && part !== raw.name)
      .join("\n\n"),
    job: raw.app?.slug === "github-actions" ? raw.id : undefined,
  }));
  // Two workflows may each have a job "test". Those are two checks, and neither replaces the other.
  const jobs = runs.filter(({ job }) => job).map(({ name }) => name);
  const workflows = new Set(jobs).size < jobs.length ? await workflowsOf(api, sha) : undefined;
  const oldestFirst = runs.sort((a, b) => a.id - b.id);
  return [...new Map(oldestFirst.map((run) => [`${run.app} ${workflows?.get(run.suite)} ${run.name}`, run])).values()];
}

/** The jobs of GitHub Actions, for a token that cannot see check runs. Only a workflow that failed is opened. */
async function workflowJobs(api: GitHubApi, sha: string): Promise<Check[] | undefined> {
  const { client, repo } = api;
  const runs = await workflowRuns(api, sha);
  if (!runs) return undefined;
  const newest = new Map(runs.toSorted((a, b) => a.id - b.id).map((run) => [run.workflow_id, run]));
  const checks: Check[] = [];
  for (const { id, name, conclusion } of newest.values()) {
    const result = resultOf(conclusion);
    const listing =
      result === "failed" && client.rest.actions.listJobsForWorkflowRun({ ...repo, ...FULL_PAGES, run_id: id });
    const jobs = listing ? ((await listing.catch(tolerate(403, 404)))?.data.jobs ?? []) : [];
    const failed = jobs.filter((job) => resultOf(job.conclusion) === "failed");
    if (failed.length === 0) checks.push({ name: oneLine(name ?? "workflow"), result, output: "" });
    for (const job of failed)
      checks.push({ name: oneLine(asText(job.name)), result, output: "", job: asNumber(job.id) });
  }
  return checks;
}

async function commitStatuses({ client, repo }: GitHubApi, sha: string): Promise<Check[]> {
  // A server that keeps no statuses answers 404.
  const reply = await client.rest.repos
    .getCombinedStatusForRef({ ...repo, ...FULL_PAGES, ref: sha })
    .catch(tolerate(404));
  return (reply?.data.statuses ?? []).map(({ context, state, description, target_url }) => ({
    name: oneLine(asText(context)),
    result: resultOf(state),
    output: [description, target_url].filter(Boolean).join("\n"),
  }));
}

/** A token may be allowed one kind and not the other. It fails only where it sees neither. */
const readAll = (api: GitHubApi, sha: string) =>
  understand(api, "the checks", async () => {
    const statuses = commitStatuses(api, sha);
    const [runs, stated] = await Promise.all([
      checkRuns(api, sha).catch(tolerate(403, 404)),
      statuses.catch(tolerate(403)),
    ]);
    const kinds = [runs ?? (await workflowJobs(api, sha)), stated];
    const checks = kinds.some(Boolean) ? kinds.flatMap((kind) => kind ?? []) : await statuses;
    return { checks, failed: checks.filter(({ result }) => result === "failed"), incomplete: !(runs && stated) };
  });

export const checkNames = async (api: GitHubApi, sha: string): Promise<string[]> =>
  (await readAll(api, sha)).checks.map(({ name }) => name);

export async function readChecks(api: GitHubApi, sha: string): Promise<Checks> {
  const { checks, failed, incomplete } = await readAll(api, sha);
  return {
    result: WORST_FIRST.find((worst) => checks.some(({ result }) => result === worst)) ?? "none",
    failed: [...new Set(failed.map(({ name }) => name))],
    incomplete,
  };
}

export async function readFailedChecks(api: GitHubApi, sha: string): Promise<FailedCheck[]> {
  const { failed } = await readAll(api, sha);
  const logged = failed.flatMap(({ job }) => job ?? []).slice(0, MOST_LOGS);
  return Promise.all(
    failed.map(async ({ name, output, job }) => {
      const log = job && logged.includes(job) ? await endOfJobLog(api, job) : "";
      return { name, output: [cutToBytes(output, LONGEST_SUMMARY), log].filter(Boolean).join("\n\n") };
    }),
  );
}
