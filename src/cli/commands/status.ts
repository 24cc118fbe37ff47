import { AfkError } from "../../core/diagnostics.ts";
import { localDate } from "../../core/zone.ts";
import type { ShownRun } from "../../generated/schemas.ts";
import { realRuns } from "../../history/runs.ts";
import { addDays } from "../../model/night.ts";
import { RUNNERS } from "../../runners/index.ts";
import { readNightOption } from "../../settings/selection/values.ts";
import { readStatus } from "../../status/read.ts";
import { openSession, type Session } from "../../survey/session.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { renderStatus } from "../../views/status.ts";
import { renderRun } from "../../views/status-run.ts";
import { print, printAside, printJson, terminal } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

const LOG_LINES = 20;

function nightNamed(typed: string, { clock, settings }: Session): string {
  if (/^(yesterday|last)$/i.test(typed)) return addDays(localDate(clock.now(), settings.timezone), -1);
  return readNightOption(typed, clock.now(), settings, "back");
}

/** Only a run of the user's that has begun and recorded no outcome needs its log to explain it. */
async function endOfLog(session: Session, { prd, night, outcome, state, runner }: ShownRun): Promise<string[]> {
  if (outcome || state === "waiting" || !runner || (session.offline && RUNNERS[runner].traits.asking !== "free"))
    return [];
  const entry = realRuns(await session.ledger.read("all")).findLast((run) => run.id === prd && run.night === night);
  if (!entry?.trigger) return [];
  const lines: string[] = [];
  try {
    for await (const line of (await session.runner(runner)).log(entry.trigger, { follow: false }))
      if (lines.push(line) > LOG_LINES) lines.shift();
  } catch {
    // The run's reason, or the list of what is not checked, already says why its runner cannot tell.
  }
  return lines;
}

export async function run({ prd, night: typed, offline, json, watch }: OptionsOf<"status">): Promise<number> {
  if (watch && (json || offline))
    throw new AfkError({
      summary: `--watch does not go with --${json ? "json" : "offline"}`,
      fix: "Leave one of them out.",
    });
  const session = await openSession({ offline });
  printAside(renderDiagnostics(session.config.problems, "warning"));
  const night = typed === undefined ? undefined : nightNamed(typed, session);
  terminal.progress("Reading the ledger and the tracker");
  if (watch) return (await import("../watch.ts")).watchNight(session, { night, prd });

  const report = await readStatus(session, { night, prd });
  const [only] = prd === undefined ? [] : report.runs;
  if (json) printJson(report);
  else
    print(
      only
        ? renderRun(only, report, await endOfLog(session, only))
        : renderStatus(report, night, session.config.isSetUp),
    );
  return 0;
}
