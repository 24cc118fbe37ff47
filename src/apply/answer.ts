import type { FileChange } from "../git/checkout-port.ts";
import { answerEntry } from "../ledger/edits.ts";
import { type LedgerState, runsIn } from "../ledger/ledger.ts";
import type { Respond } from "../plan/changeset.ts";
import { LostRace } from "./placement.ts";
import type { Context } from "./steps.ts";

export function answeredEntry(state: LedgerState, { prd, entry: planned, answer }: Respond): FileChange[] {
  const entry = runsIn(state).find(({ id, trigger }) => id === prd && trigger === planned.trigger);
  if (!entry) throw new LostRace(prd, "changed");
  return answerEntry(entry, answer);
}

/** The ledger comes first. A slice that is ready again asks nothing, so the other order could lose the answer. */
export async function answer(context: Context, change: Respond): Promise<void> {
  const { prd, edits } = change;
  context.terminal.progress(`${prd}: recording the answer`);
  await context.ledger.update((state) => ({
    subject: `Answer the question of ${prd}`,
    files: answeredEntry(state, change),
  }));
  if (edits.length > 0) await (await context.tracker()).commit(edits, `Answer the question of PRD ${prd}`);
}
