// `afk status --watch`: a line for each change until the night is over.

import { diagnosticsOf } from "../core/diagnostics.ts";
import { joined } from "../core/text.ts";
import { MINUTE } from "../core/time.ts";
import type { ShownRun, StatusReport } from "../generated/schemas.ts";
import { RUNNERS } from "../runners/index.ts";
import { notify } from "../runners/local/notify.ts";
import { readStatus } from "../status/read.ts";
import { askService, sparingly } from "../status/runners.ts";
import type { StatusQuery } from "../status/scope.ts";
import type { Session } from "../survey/session.ts";
import { nightName } from "../views/changes.ts";
import { renderStatus } from "../views/status.ts";
import { markOf, scoreWords } from "../views/status-marks.ts";
import { explanationOf, summaryOf } from "../views/status-words.ts";
import { print, printAside, printTimed, timed } from "../views/terminal.ts";

/** The ledger is cheap to look at, and the tracker and the PRs less so. */
const PAUSES = { ledger: 20_000, all: 2 * MINUTE };
const TICK = 1000;

const isLive = ({ state }: ShownRun): boolean => state === "waiting" || state === "running";

/** A cloud worker cannot call `notify`, so this command does so for it. */
const isSilent = ({ runner }: ShownRun): boolean => !!runner && !RUNNERS[runner].traits.ownRun;

/**
 * Returns when the ledger has changed, or everything is due to be read again. It goes by the wall clock, so that a
 * laptop that wakes reads at once.
 */
async function untilNews({ clock, ledger }: Session): Promise<void> {
  const [start, known] = [clock.now(), await ledger.read()];
  for (let looked = start; Math.abs(clock.now() - start) < PAUSES.all; await clock.sleep(TICK)) {
    if (clock.now() - looked < PAUSES.ledger) continue;
    looked = clock.now();
    if ((await ledger.refresh().catch(() => known)) !== known) return;
  }
}

async function announce({ config, repo }: Session, report: StatusReport, line: string): Promise<void> {
  const failure = config.notify && (await notify(config.notify, `${report.repo}: ${line}`, repo.root));
  if (failure) printAside(timed(failure));
}

async function tellChanges(session: Session, before: StatusReport, report: StatusReport): Promise<void> {
  for (const run of report.runs) {
    const was = before.runs.find(({ prd, slot }) => prd === run.prd && slot === run.slot);
    if (was?.standing === run.standing && was.state === run.state) continue;
    // The first screen leaves out the runs that need nothing more, and they are no news.
    if (!isLive(run) && !before.runs.some(({ prd }) => prd === run.prd)) continue;
    const summary = `${run.prd} ${run.title}: ${summaryOf(run, report)}.`;
    printTimed(joined(" ", [markOf(run), summary, run.question ?? explanationOf(run)]));
    // What the service says of a run is private, and stays on the screen.
    if (was && was.state !== run.state && !isLive(run) && isSilent(run))
      await announce(session, report, [summary, run.question, run.pr?.url].filter(Boolean).join(" "));
  }
}

export async function watchNight(first: Session, asked: StatusQuery): Promise<number> {
  const ask = sparingly(askService(first), first.clock);
  let session = first;
  let report = await readStatus(session, { ...asked, ask });
  print(renderStatus(report, asked.night));
  const [night] = report.runs
    .filter(isLive)
    .map(({ night }) => night)
    .sort();
  if (night === undefined) {
    printAside(["", "No run is booked or under way, so there is nothing to follow."]);
    return 0;
  }

  printAside(["", `Following the night of ${nightName(night)}. Ctrl-C stops this, and no run.`]);
  const only = asked.prd === undefined ? undefined : report.runs[0]?.prd;
  let trouble: string | undefined;
  while (report.runs.some((run) => run.night === night && isLive(run))) {
    try {
      await untilNews(session);
      const renewed = await session.renew();
      const read = await readStatus(renewed, { night, ask });
      const next = { ...read, runs: read.runs.filter(({ prd }) => prd === (only ?? prd)) };
      await tellChanges(renewed, report, next);
      [session, report, trouble] = [renewed, next, undefined];
    } catch (error) {
      const [{ summary }] = diagnosticsOf(error);
      if (summary !== trouble) printAside(timed(`${summary}. afk keeps trying.`));
      trouble = summary;
      await session.clock.sleep(PAUSES.ledger);
    }
  }

  print(["", ...renderStatus(report, night)]);
  const score = report.nights.find((each) => each.night === night)?.score;
  if (score && only === undefined && report.runs.some(isSilent))
    await announce(session, report, `the night of ${night} is over: ${scoreWords(score)}.`);
  return 0;
}
