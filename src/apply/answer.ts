import { answerEntry } from "../ledger/edits.ts";
import { runsIn } from "../ledger/ledger.ts";
import type { Respond } from "../plan/changeset.ts";
import { LostRace } from "./placement.ts";
import type { PendingChange } from "./steps.ts";

/** The ledger comes first. Once the slice is ready it has no question, so a crash then would lose the answer. */
export async function answer({ prd, change, progress, ledger, tracker }: PendingChange<Respond>): Promise<void> {
  const { entry: planned, answer, edits } = change;
  progress("recording the answer");
  await ledger.update((state) => {
    const entry = runsIn(state).find(({ id, trigger }) => id === prd && trigger === planned.trigger);
    if (!entry) throw new LostRace(prd, "changed");
    return { subject: `Answer the question of ${prd}`, files: answerEntry(entry, answer) };
  });
  if (edits.length > 0) await (await tracker()).commit(edits, `Answer the question of PRD ${prd}`);
}
