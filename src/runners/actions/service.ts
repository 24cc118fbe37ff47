// What afk asks of GitHub about its workflow and that workflow's runs.
import { stripVTControlCharacters } from "node:util";
import { AfkError } from "../../core/diagnostics.ts";
import { oneLine } from "../../core/text.ts";
import type { GitHubApi } from "../../github/api.ts";
import { tolerate } from "../../github/errors.ts";
import { endOfJobLog } from "../../github/job-log.ts";
import { asNumber, understand } from "../../github/replies.ts";
import { logHeading, runTitle, WORKFLOW_FILE } from "./names.ts";

/** How a workflow run ended, such as "success", "failure" or "cancelled". One that was deleted has "deleted". */
export type Conclusion = string;

export type WorkflowService = ReturnType<typeof gitHubService>;

const DISPATCH_TRIES = 3;
const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /;
/** afk starts each of its lines with the time or a margin, so these are GitHub's own. */
const AFTER_THE_STEP = /^(##\[|Post job cleanup|Cleaning up orphan)/;

function afksPart(log: string, booking: string): string[] {
  const lines = log.split(/\r?\n/).map((line) => stripVTControlCharacters(line.replace(TIMESTAMP, "")));
  const start = lines.indexOf(logHeading(booking));
  const rest = start < 0 ? [] : lines.slice(start + 1);
  const end = rest.findIndex((line) => AFTER_THE_STEP.test(line));
  return rest.slice(0, end < 0 ? undefined : end).filter((line) => line !== "" && !line.startsWith("::"));
}

/** `defaultBranch` is the one whose workflow a dispatch runs. */
export function gitHubService(api: GitHubApi, defaultBranch: () => Promise<string>) {
  const { actions } = api.client.rest;
  const workflow = { ...api.repo, workflow_id: WORKFLOW_FILE };
  const of = (run_id: number) => ({ ...api.repo, run_id });

  /** False also where GitHub does not know the workflow. */
  const isOn = async () => (await actions.getWorkflow(workflow).catch(tolerate(404)))?.data.state === "active";

  // GitHub refuses to disable a workflow that is off.
  async function switchTo(on: boolean): Promise<void> {
    if ((await isOn()) !== on) await (on ? actions.enableWorkflow(workflow) : actions.disableWorkflow(workflow));
  }

  async function lastJob(run: number) {
    const reply = await actions.listJobsForWorkflowRun(of(run)).catch(tolerate(404));
    return reply?.data.jobs.findLast(({ conclusion }) => conclusion !== "skipped");
  }

  return {
    isOn,
    switchTo,

    /** The newest run that was dispatched for the booking. */
    async dispatched(booking: string): Promise<number | undefined> {
      const { data } = await actions.listWorkflowRuns({ ...workflow, event: "workflow_dispatch", per_page: 100 });
      return understand(api, "the workflow's runs", async () => {
        const run = data.workflow_runs.find(({ display_title }) => display_title === runTitle(booking));
        return run && asNumber(run.id);
      });
    },

    /** Switches the workflow on, starts a run for one booking, and gives its id where GitHub says it. */
    async dispatch(booking: string): Promise<number | undefined> {
      // A dispatch whose reply is lost is sent again. Only one of the two runs then gets the claim.
      const request = { ...workflow, ref: await defaultBranch(), inputs: { booking }, return_run_details: true };
      for (let tries = 1; ; tries++) {
        await switchTo(true);
        // A tick that found nothing booked may switch the workflow off at this very moment.
        const sent = actions.createWorkflowDispatch(request);
        const reply = await (tries < DISPATCH_TRIES ? sent.catch(tolerate(422)) : sent);
        if (reply) return (reply.data as { workflow_run_id?: number } | undefined)?.workflow_run_id;
      }
    },

    /** Undefined while it is queued or under way. */
    async conclusionOf(run: number): Promise<Conclusion | undefined> {
      const reply = await actions.getWorkflowRun(of(run)).catch(tolerate(404));
      if (!reply) return "deleted";
      return reply.data.status === "completed" ? oneLine(reply.data.conclusion ?? "failure") : undefined;
    },

    // 409 is the answer for a run that is over.
    cancel: async (run: number) => void (await actions.cancelWorkflowRun(of(run)).catch(tolerate(404, 409))),

    /** The name of the step at which it failed, where GitHub says. */
    async failedStep(run: number): Promise<string | undefined> {
      const name = (await lastJob(run))?.steps?.find(({ conclusion }) => conclusion === "failure")?.name;
      return name && oneLine(name);
    },

    /** What afk printed for the booking, or else the end of the step that failed. GitHub has it once a job has ended. */
    async logOf(run: number, booking: string): Promise<string[]> {
      const job = await lastJob(run);
      if (!job) return [];
      const log = await api
        .download(`/actions/jobs/${job.id}/logs`)
        .then((reply) => (reply.ok ? reply.text() : ""))
        .catch(({ message }: Error) => {
          throw new AfkError({ summary: "The job's log cannot be fetched", output: message, fix: "Try again." });
        });
      const own = afksPart(log, booking);
      if (own.length > 0 || job.conclusion !== "failure") return own;
      return (await endOfJobLog(api, job.id)).split("\n").filter(Boolean);
    },
  };
}
