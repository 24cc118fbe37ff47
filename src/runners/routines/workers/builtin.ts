import { TRACKER_DOC } from "../../../git/agent-docs.ts";
import { branchName } from "../../../model/branch.ts";
import { forecast } from "../../../model/forecast.ts";
import type { Slice } from "../../../model/prd.ts";
import { builtinPrompt } from "./builtin-prompt.ts";
import type { CloudWorker } from "./cloud-worker.ts";
import { LEDGER_SCRIPT } from "./ledger-script.ts";

const takes = (slice: Slice): boolean => slice.ready && slice.type !== "hitl";

/** afk's own worker: a prompt and a shell script, with no skills to install. */
export const builtin: CloudWorker = {
  name: "builtin",
  docs: [TRACKER_DOC],
  files: [LEDGER_SCRIPT],
  checkFiles(read) {
    if (read(LEDGER_SCRIPT) !== undefined) return [];
    const detail = "The built-in worker takes its claim and records its result with this script.";
    return [{ summary: `${LEDGER_SCRIPT} is missing`, detail, fix: "Write it.", command: "afk setup" }];
  },
  own: true,
  startsFrom: ["tracking", "ready-for-agent"],
  takes,
  forecast: (prd) => forecast(prd, takes),
  promptFor: ({ night, target, work }) => builtinPrompt({ night, repo: target.repo, work }, takes),
  prompt: ({ prd, ...job }) =>
    builtinPrompt(
      {
        ...job,
        work: { kind: "build", todo: [], prd, branch: branchName(prd), failedChecks: [], reviews: [], answers: [] },
      },
      takes,
    ),
};
