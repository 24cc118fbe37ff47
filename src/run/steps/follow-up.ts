// The steps with which a follow-up begins, and so does each later round of a run.
import type { Todo } from "../../generated/schemas.ts";
import type { Run, Step } from "../context.ts";
import { redCiPrompt, reviewPrompt } from "../prompts/prompts.ts";
import { currentRound, resultIn } from "../rounds.ts";
import { checkHead, isGreen, staysRed } from "./head.ts";
import { takeInBase } from "./merges.ts";
import { perform } from "./task.ts";

/** A step that is due where the round lists it, until it has a result. */
const asked = (name: Todo, run: Step["run"]): Step => ({
  isDue: (given: Run) =>
    currentRound(given.progress).todo.includes(name) && !resultIn(given.progress, name) && !staysRed(given),
  run,
});

// These two are there to mend a red branch, so a red check does not hold them up.
export const conflict = asked("conflict", takeInBase);

export const redCi = asked("red-ci", async (run) => {
  const prompt = redCiPrompt(run, await checkHead(run));
  await perform(run, { step: "red-ci", message: { type: "fix", title: "mend the failing checks" }, prompt });
});

export const review = asked("review", async (run) => {
  const message = { type: "fix", title: "answer the review" } as const;
  if (await isGreen(run)) await perform(run, { step: "review", message, prompt: reviewPrompt(run) });
});
