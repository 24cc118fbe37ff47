import { TRACKER_DOC } from "../repo/agent-docs.ts";
import type { Slice } from "../tracker/tracker.ts";
import { builtinPrompt } from "./builtin-prompt.ts";
import { forecast } from "./forecast.ts";
import { LEDGER_SCRIPT } from "./ledger-script.ts";
import type { Worker } from "./worker.ts";

const takes = (slice: Slice): boolean => slice.ready && slice.type !== "hitl";

/** afk's own worker: a prompt and a shell script, with no skills to install. */
export const builtin: Worker = {
  name: "builtin",
  docs: [TRACKER_DOC],
  files: [LEDGER_SCRIPT],
  checkFiles(read) {
    if (read(LEDGER_SCRIPT) !== undefined) return [];
    const detail = "The built-in worker takes its claim and records its result with this script.";
    return [{ summary: `${LEDGER_SCRIPT} is missing`, detail, fix: "Write it.", command: "afk setup" }];
  },
  wider: true,
  startsFrom: ["tracking", "ready-for-agent"],
  takes,
  forecast: (prd) => forecast(prd, takes),
  prompt: (job) => builtinPrompt(job, takes),
};
