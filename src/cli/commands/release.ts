import { planRelease } from "../../plan/release.ts";
import { prdNamed } from "../../survey/names.ts";
import { observe } from "../../survey/observe.ts";
import { openSession } from "../../survey/session.ts";
import { terminal } from "../../views/terminal.ts";
import { carryOut, reportResult } from "../carry-out.ts";
import type { OptionsOf } from "../table.ts";

export async function run({ prd: name, diff, autoApprove, json }: OptionsOf<"release">): Promise<number> {
  const session = await openSession({ changes: { autoApprove } });
  const { timezone } = session.settings;
  terminal.progress("Reading the tracker and the ledger");
  const existing = await observe(session, { pulls: false, only: [name] });
  const prd = prdNamed(name, existing);
  const changeset = planRelease(prd, existing, session.clock.now(), timezone);
  const outcomes = await carryOut(session, { changeset, existing }, { question: `Release PRD ${prd}?`, json, diff });
  return reportResult(outcomes, changeset.notes, { json, timezone });
}
