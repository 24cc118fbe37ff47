import { iso } from "../core/time.ts";
import type { RoutineBody } from "../generated/schemas.ts";
import { type Prd, unlistedPrd } from "../model/prd.ts";
import type { Worker } from "../model/worker.ts";
import { routineBody } from "../runners/routines/request.ts";

/** Where the workers run, and which they are. */
export interface Target {
  /** owner/name */
  repo: string;
  repoUrl: string;
  environment: string;
  worker: Worker;
}

interface Order {
  prd: string;
  /** Undefined where the tracker no longer has it. */
  parent: Prd | undefined;
  night: string;
  slot: number;
  model?: string;
  uuid: string;
  /** The prompt that its routine has now. */
  prompt?: string;
}

export function requestFor({ repo, repoUrl, environment, worker }: Target, order: Order): RoutineBody {
  const { prd, parent, night, slot, model, uuid } = order;
  // A prompt is written from the tracker, so it is kept while the worker's clone would show something else.
  const inDoubt = !parent || parent.problems.length > 0 || !parent.slices.some((slice) => worker.takes(slice));
  const prompt = (inDoubt && order.prompt) || worker.prompt({ night, prd: parent ?? unlistedPrd(prd), repo });
  return routineBody({ prd, slot: iso(slot), prompt, environment, repoUrl, model, uuid });
}
