// What the checks and the inspector have found goes back to the agent.
import type { Run, Step } from "../context.ts";
import { findingsOf } from "../doubts.ts";
import { judgementOf } from "../judgement.ts";
import { findingsPrompt } from "../prompts/prompts.ts";
import { perform } from "./task.ts";

const ROUNDS = 2;

const forAgent = (run: Run) => findingsOf(run).filter((finding) => finding.forAgent !== undefined);

export const findings: Step = {
  isDue(run) {
    const rounds = run.progress.tasks.filter(({ step }) => step === "doubts");
    // After a round that changed nothing, the agent would only be told the same again.
    const mayGoOn = rounds.length < ROUNDS && rounds.every(({ commit }) => commit);
    return mayGoOn && judgementOf(run)?.tree !== undefined && forAgent(run).length > 0;
  },
  async run(run) {
    const found = forAgent(run);
    for (const { message } of found) run.log.step(`findings: ${message}`);
    const workspace = await run.workspace();
    if (found.some(({ code }) => code === "not-clean")) await workspace.wipe();
    // An install that fails may be the very thing that the agent is to mend.
    await workspace.install((step) => run.log.step(`findings: ${step}`));
    const message = { type: "fix", title: "deal with what the checks found" } as const;
    await perform(run, { step: "doubts", message, prompt: findingsPrompt(found) });
  },
};
