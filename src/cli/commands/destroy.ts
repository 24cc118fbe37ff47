import { count } from "../../core/text.ts";
import { mayHideRoutines, planDestroy } from "../../plan/destroy.ts";
import { readNightOption } from "../../settings/selection/values.ts";
import { prdsNamed } from "../../survey/names.ts";
import { openSession } from "../../survey/session.ts";
import { readForStopping } from "../../survey/stopping.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { printAside, terminal } from "../../views/terminal.ts";
import { carryOut, reportResult } from "../carry-out.ts";
import type { OptionsOf } from "../table.ts";

export async function run({ prds, night, diff, autoApprove, json }: OptionsOf<"destroy">): Promise<number> {
  const session = await openSession({ changes: { autoApprove } });
  const { settings, config, claims } = session;
  printAside(renderDiagnostics(config.problems, "warning"));
  const runner = config.problems.length > 0 && !config.defaults.runner ? undefined : settings.runner;
  const { timezone } = settings;

  const wanted = night === undefined ? undefined : readNightOption(night, session.clock.now(), settings);
  terminal.progress("Reading the ledger and the runner");
  const [{ existing, failures, down }, { url }] = await Promise.all([
    readForStopping(session, { runner, hasRemoteEnv: config.hasRemoteEnv, named: prds }),
    session.repo.origin(),
  ]);
  const changeset = planDestroy(existing, {
    prds: prds.length > 0 ? prdsNamed(prds, existing) : undefined,
    night: wanted,
    repoUrl: url,
    timezone,
    now: session.clock.now(),
  });
  // With no entry, no claim in the tracker and no booking from this clone, nothing names an unlisted routine.
  if (mayHideRoutines(existing) && !claims.inTracker && session.journal.made().length === 0)
    failures.push({ summary: "A routine may still be armed", fix: "Run afk destroy on each machine that has booked." });

  const question = `Cancel ${count(changeset.changes.length, "booking")}?`;
  const outcomes = await carryOut(
    session,
    { changeset, existing },
    { question, json, diff: diff && !down.tracker, effects: down },
  );
  const nothing =
    failures.length > 0 ? "afk found nothing to cancel, but could not look everywhere." : "There is nothing to cancel.";
  const closing =
    outcomes.length > 0
      ? [
          ...((await claims.checkout?.notesAfterCancel(session.repo)) ?? []),
          "afk apply books whatever the selection file still lists.",
        ]
      : [nothing];
  return reportResult(outcomes, [...changeset.notes, ...closing], { json, timezone, failures });
}
