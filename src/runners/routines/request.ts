import type { RoutineBody } from "../../generated/schemas.ts";

const WORKER_NAME = "afk-worker-PRD-";

/** A worker needs Skill to start, and Task to hand out its slices. */
const TOOLS = "preset:default Task Skill Bash Read Write Edit Glob Grep WebFetch WebSearch".split(" ");

interface RoutineOrder {
  prd: string;
  slot: string;
  prompt: string;
  environment: string;
  repoUrl: string;
  model?: string;
  uuid: string;
}

/** The nesting matters: the service accepts a misplaced prompt, and the run does nothing (claude-code#79327). */
export function routineBody({ prd, slot, prompt, environment, repoUrl, model, uuid }: RoutineOrder): RoutineBody {
  const message = { role: "user", content: prompt } as const;
  return {
    name: WORKER_NAME + prd,
    run_once_at: slot,
    enabled: true,
    persist_session: false,
    job_config: {
      ccr: {
        environment_id: environment,
        events: [{ data: { type: "user", message, parent_tool_use_id: null, session_id: "", uuid } }],
        session_context: {
          allowed_tools: [...TOOLS],
          autofix_on_pr_create: false,
          sources: [{ git_repository: { url: repoUrl } }],
          ...(model && { model }),
        },
      },
    },
  };
}

export const eventOf = ({ job_config }: RoutineBody) => job_config.ccr.events[0]?.data;

/** The PRD that a routine of this name works on; undefined where it is no worker. */
export const workerPrd = (routineName: string): string | undefined =>
  routineName.startsWith(WORKER_NAME) ? routineName.slice(WORKER_NAME.length) || undefined : undefined;
