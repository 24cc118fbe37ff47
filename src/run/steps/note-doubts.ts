// A commit shows neither what afk left out of it, nor that its check was flaky. So those doubts go to the ledger before
// the commit goes to origin, and a run that goes on from the branch on another machine still has them.
import { noteDoubts } from "../../ledger/edits.ts";
import { editEntry, isHeld } from "../claim.ts";
import type { Run, Step } from "../context.ts";
import { doubtsOf, ofFlakes } from "../doubts.ts";
import { stopOf } from "../halt.ts";

const hasLeftOut = ({ progress, doneAt, head }: Run): boolean =>
  doneAt.noteLeftOut !== head && progress.tasks.some(({ commit, doubts }) => commit === head && doubts?.length);

/** A flake that was noted is also taken back, once the base turns out to be flaky too. */
const flakeToNote = (run: Run): string => ofFlakes(run)[0]?.message ?? "";

export const noteLeftOut: Step = {
  isDue: (run) => hasLeftOut(run) || (run.doneAt.noteFlake ?? "") !== flakeToNote(run),
  async run(run) {
    run.doneAt.noteLeftOut = run.head;
    run.doneAt.noteFlake = flakeToNote(run);
    await editEntry(run, "doubt", (entry) => (isHeld(entry) ? noteDoubts(entry, doubtsOf(run)) : undefined)).catch(
      (error) => run.log.step(`its doubts could not be noted yet: ${stopOf(error).reason}`),
    );
  },
};
