import type { LocalRequest } from "../../generated/schemas.ts";
import { fieldOf, readFields } from "../../ledger/fields.ts";
import { type LocalTrigger, localRules } from "../local/rules.ts";
import type { RunnerRules } from "../runner.ts";

export const ID_PREFIX = "actions_";

const JOB_URL = /^https:\/\/[\w.-]+\/[\w.-]+\/[\w.-]+\/actions\/runs\/\d+$/;

export const jobUrl = (repoUrl: string, job: number): string => `${repoUrl}/actions/runs/${job}`;

export const actionsRules: RunnerRules<LocalRequest, LocalTrigger> = {
  ...localRules,
  name: "actions",
  noun: "booking on Actions",
  idPrefix: ID_PREFIX,
  request: (job, keep) => ({ ...localRules.request(job, keep), runner: "actions" }),
  runUrl: ({ text }) => fieldOf(readFields(text), "job")?.value.match(JOB_URL)?.[0],
};
