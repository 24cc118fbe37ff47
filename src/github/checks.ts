// The check runs and commit statuses of a commit.
import { cutToBytes, joined, oneLine } from "../core/text.ts";
import type { CiCheck, CiResult, FailedCheck } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { tolerate } from "./errors.ts";
import { allOf, askRepo } from "./graphql.ts";
import { endOfJobLog } from "./job-log.ts";
import { CHECKS_QUERY, type Page, type RawCheck, type RawCommit } from "./queries.ts";
import { asNumber, asText, FULL_PAGES, understand } from "./replies.ts";

interface ReadCheck extends CiCheck, FailedCheck {
  /** Its job in GitHub Actions. */
  job?: number;
}

const LONGEST_SUMMARY = 8000;
/** Many jobs that fail together mostly have one cause, so a few logs are enough. */
const MOST_LOGS = 5;

/** By a check run's conclusion, or its status until it has one, or by a commit status's state. Any other has failed. */
const RESULTS: Record<string, CiResult> = {
  ...{ queued: "pending", requested: "pending", in_progress: "pending", waiting: "pending" },
  ...{ pending: "pending", expected: "pending", success: "passed" },
  // A job that was skipped has tested nothing.
  ...{ neutral: "none", skipped: "none" },
};
const EXCUSES: Record<string, CiCheck["excuse"]> = {
  ...{ cancelled: "cancelled", stale: "cancelled", action_required: "approval", waiting: "approval" },
};

function checkOf(name: unknown, state: string | null): CiCheck {
  const key = (state ?? "pending").toLowerCase();
  return { name: oneLine(asText(name)), result: RESULTS[key] ?? "failed", excuse: EXCUSES[key] };
}

/** Of several runs of one check, the newest counts. Two workflows may each have a job "test", and those are two checks. */
function newestOf(raws: RawCheck[]): ReadCheck[] {
  const runs = raws.filter((raw) => raw.__typename === "CheckRun").sort((a, b) => a.databaseId - b.databaseId);
  const keyOf = ({ name, checkSuite }: (typeof runs)[number]) =>
    `${checkSuite?.app?.slug} ${checkSuite?.workflowRun?.workflow.databaseId} ${name}`;
  return [
    ...[...new Map(runs.map((raw) => [keyOf(raw), raw])).values()].map((raw) => ({
      ...checkOf(raw.name, raw.conclusion ?? raw.status),
      output: [raw.title, raw.summary, raw.text].filter((part) => part && part !== raw.name).join("\n\n"),
      job: raw.checkSuite?.app?.slug === "github-actions" ? asNumber(raw.databaseId) : undefined,
    })),
    ...raws
      .filter((raw) => raw.__typename === "StatusContext")
      .map((raw) => ({
        ...checkOf(raw.context, raw.state),
        output: joined("\n", [raw.description, raw.targetUrl]),
      })),
  ];
}

/** The jobs of GitHub Actions, for a token that cannot see check runs. Only a workflow that failed is opened. */
async function workflowJobs({ client, repo }: GitHubApi, sha: string): Promise<ReadCheck[]> {
  const { actions } = client.rest;
  const reply = await actions
    .listWorkflowRunsForRepo({ ...repo, ...FULL_PAGES, head_sha: sha })
    .catch(tolerate(403, 404));
  const runs = reply?.data.workflow_runs.toSorted((a, b) => a.id - b.id) ?? [];
  const checks: ReadCheck[] = [];
  for (const { id, name, conclusion, status } of new Map(runs.map((run) => [run.workflow_id, run])).values()) {
    const whole = { ...checkOf(name ?? "workflow", conclusion ?? status), output: "" };
    const listing = whole.result === "failed" && actions.listJobsForWorkflowRun({ ...repo, ...FULL_PAGES, run_id: id });
    const jobs = listing ? ((await listing.catch(tolerate(403, 404)))?.data.jobs ?? []) : [];
    const failed = jobs
      .map((job) => ({ ...checkOf(job.name, job.conclusion), output: "", job: asNumber(job.id) }))
      .filter(({ result }) => result === "failed");
    checks.push(...(failed.length > 0 ? failed : [whole]));
  }
  return checks;
}

const pageIn = (raw: RawCommit | null): Page<RawCheck> => raw?.statusCheckRollup?.contexts ?? { nodes: [] };

const askChecks = (api: GitHubApi, commit: string, after?: string) =>
  askRepo<{ object: RawCommit | null }>(api, CHECKS_QUERY, { commit, after });

/** `raw` has the first page of the commit's checks. With `isHidden`, that may lack the check runs. */
export async function checksIn(api: GitHubApi, commit: string, raw: RawCommit | null, isHidden = false) {
  const next = async (after: string) => pageIn((await askChecks(api, commit, after)).repository.object);
  const seen = newestOf(await allOf(pageIn(raw), next));
  return isHidden && !seen.some(({ job }) => job) ? [...(await workflowJobs(api, commit)), ...seen] : seen;
}

export const readOutputs = (api: GitHubApi, sha: string, names: string[]): Promise<FailedCheck[]> =>
  understand(api, "the checks", async () => {
    const { repository, hidesChecks } = await askChecks(api, sha);
    const checks = await checksIn(api, sha, repository.object, hidesChecks.size > 0);
    const failed = checks.filter(({ name, result, excuse }) => result === "failed" && !excuse && names.includes(name));
    const logged = failed.flatMap(({ job }) => job ?? []).slice(0, MOST_LOGS);
    return Promise.all(
      failed.map(async ({ name, output, job }) => {
        const log = job && logged.includes(job) ? await endOfJobLog(api, job) : "";
        return { name, output: joined("\n\n", [cutToBytes(output, LONGEST_SUMMARY), log]) };
      }),
    );
  });
