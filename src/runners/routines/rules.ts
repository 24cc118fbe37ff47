import { iso } from "../../core/time.ts";
import type { RoutineBody } from "../../generated/schemas.ts";
import type { RunnerRules } from "../runner.ts";
import { differences } from "./compare.ts";
import { eventOf, routineBody } from "./request.ts";
import { type Routine, routineUrl } from "./routines.ts";
import { WORKERS } from "./workers/index.ts";

export const routinesRules: RunnerRules<RoutineBody, Routine> = {
  name: "routines",
  noun: "routine",
  idPrefix: "trig_",
  url: routineUrl,

  request(job, keep) {
    const { worker, environment = "", repoUrl } = job.target;
    const prompt = keep?.prompt ?? WORKERS[worker.own ? "builtin" : "afk-worker"].promptFor(job);
    const { model, key: uuid } = job;
    return routineBody({ prd: job.work.prd.id, slot: iso(job.slot), prompt, environment, repoUrl, model, uuid });
  },

  movedTo: (request, slot) => ({ ...request, run_once_at: slot }),
  keyOf: (request) => eventOf(request)?.uuid,
  promptOf: (request) => eventOf(request)?.message.content,

  substanceOf({ name, persist_session, job_config: { ccr } }) {
    const { allowed_tools, autofix_on_pr_create, sources, model } = ccr.session_context;
    const prompts = ccr.events.map(({ data }) => data.message.content);
    const context = [allowed_tools, autofix_on_pr_create, sources, model];
    return JSON.stringify([name, persist_session, ccr.environment_id, prompts, context]);
  },

  differences,
};
