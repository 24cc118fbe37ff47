import { branchName } from "../../model/branch.ts";
import type { Work } from "../../model/job.ts";
import type { Prd } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";
import type { Existing } from "../existing.ts";

/** What a run of this PRD would do if it started now. A booking that has not started makes no difference. */
export function workOf(prd: Prd, _existing: Existing, _worker: Worker, note?: string): Work {
  return { kind: "build", todo: [], prd, branch: branchName(prd), failedChecks: [], reviews: [], answers: [], note };
}
