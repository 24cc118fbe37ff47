// The work of a run, as a list of steps.
import type { Run, Step } from "../context.ts";
import { awaitCi } from "./await-ci.ts";
import { catchUp } from "./catch-up.ts";
import { cleanCheckStep } from "./clean-check.ts";
import { findings } from "./findings.ts";
import { conflict, redCi, review } from "./follow-up.ts";
import { inspection } from "./inspection.ts";
import { noteLeftOut } from "./note-doubts.ts";
import { oldTests } from "./old-tests.ts";
import { proof } from "./proof.ts";
import { pushStep } from "./publish.ts";
import { postQuestion } from "./questions.ts";
import { lastLook } from "./reread.ts";
import { slices } from "./slices.ts";
import { unlocked } from "./unlocked.ts";

const STEPS: Step[] = [
  noteLeftOut,
  pushStep,
  postQuestion,
  conflict,
  redCi,
  review,
  slices,
  unlocked,
  catchUp,
  cleanCheckStep,
  oldTests,
  proof,
  inspection,
  findings,
  lastLook,
  awaitCi,
];

/**
 * Always takes the first step that is due. So a step that moves the branch, as `findings` does, has the push and all
 * the checks done again, and a run that was killed goes on where it was.
 */
export async function doSteps(run: Run): Promise<void> {
  for (;;) {
    const step = STEPS.find(({ isDue }) => isDue(run));
    if (!step) return;
    await step.run(run);
  }
}
