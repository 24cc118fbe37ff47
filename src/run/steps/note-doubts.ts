// A commit does not show what afk left out of it. So that doubt goes to the ledger before the commit goes to origin, and a
// run that goes on from the branch on another machine still has it.
import { noteDoubts } from "../../ledger/edits.ts";
import { editEntry, isHeld } from "../claim.ts";
import type { Step } from "../context.ts";
import { doubtsOf } from "../doubts.ts";
import { stopOf } from "../halt.ts";

export const noteLeftOut: Step = {
  isDue: ({ progress, doneAt, head }) =>
    doneAt.noteLeftOut !== head && progress.tasks.some(({ commit, doubts }) => commit === head && doubts?.length),
  async run(run) {
    run.doneAt.noteLeftOut = run.head;
    await editEntry(run, "doubt", (entry) => (isHeld(entry) ? noteDoubts(entry, doubtsOf(run)) : undefined)).catch(
      (error) => run.log.step(`its doubts could not be noted yet: ${stopOf(error).reason}`),
    );
  },
};
