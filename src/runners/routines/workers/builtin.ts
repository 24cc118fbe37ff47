import { TRACKER_DOC } from "../../../git/agent-docs.ts";
import { ownWorker } from "../../../model/worker.ts";
import { builtinPrompt } from "./builtin-prompt.ts";
import type { CloudWorker } from "./index.ts";
import { LEDGER_SCRIPT, scriptProblems } from "./ledger-script.ts";
import { ruleAdvice, ruleProblems } from "./permission-rules.ts";
import { SETTINGS } from "./skills-hook.ts";

/** afk's own worker: a prompt and a shell script, with no skills to install. */
export const builtin: CloudWorker = {
  ...ownWorker,
  name: "builtin",
  docs: [TRACKER_DOC],
  files: [LEDGER_SCRIPT],
  checkFiles: (read) => [...scriptProblems(read(LEDGER_SCRIPT)), ...ruleProblems(read(SETTINGS))],
  advice: (read) => ruleAdvice(read(SETTINGS)),
  promptFor: ({ night, target, work }) => builtinPrompt(night, target.repo, work),
};
