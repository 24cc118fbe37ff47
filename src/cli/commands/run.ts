import { v4 as newKey } from "uuid";
import { gather, refuseIfAny } from "../../core/diagnostics.ts";
import type { RunnerName, Wishes } from "../../generated/schemas.ts";
import { isBooking } from "../../plan/changeset.ts";
import { interruptedRun, planRunNow } from "../../plan/run-now.ts";
import { RUNNERS, runnersWhere } from "../../runners/index.ts";
import { readRepoPath } from "../../settings/paths.ts";
import { withAccount } from "../../survey/account.ts";
import { prdNamed } from "../../survey/names.ts";
import { observe } from "../../survey/observe.ts";
import { outlookOn } from "../../survey/outlook.ts";
import { passPreflight } from "../../survey/preflight.ts";
import { targetOf } from "../../survey/review.ts";
import { openSession, refuseInCloud, type Session } from "../../survey/session.ts";
import { allowancesOf } from "../../views/changes.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { sections } from "../../views/layout.ts";
import { renderNotes, renderTerms } from "../../views/notes.ts";
import { renderQueueable } from "../../views/queue.ts";
import { print, terminal } from "../../views/terminal.ts";
import { carryOut, reportFailures } from "../carry-out.ts";
import type { Asks } from "../command.ts";
import { diffsOf } from "../diffs.ts";
import { runInForeground } from "../running.ts";

export interface RunOptions extends Asks {
  prd: string;
  note?: string;
  model?: string;
  unlock: string[];
  mend: boolean;
  wait: boolean;
  diff: boolean;
}

function wishesOf({ note, model, unlock, mend, wait }: RunOptions): Wishes & { wait?: boolean } {
  const paths = [...new Set(unlock.map(readRepoPath))];
  return { note, model, ...(paths.length > 0 && { unlock: paths }), ...(mend && { mend }), ...(wait && { wait }) };
}

/** The trigger to run: that of a run which was cut off, or else a new one. Undefined where it could not be booked. */
async function triggerFor(
  session: Session,
  { prd: name, diff }: RunOptions,
  wishes: Wishes,
): Promise<string | undefined> {
  const { runner } = session.settings;
  const [, observed, target] = await gather([
    passPreflight(session, {}),
    observe(session, { only: [name] }),
    targetOf(session),
  ]);
  const { existing, failures } = await withAccount(session, observed, { runners: [runner], entries: [] });
  refuseIfAny(failures);
  const prd = prdNamed(name, existing);
  const interrupted = interruptedRun(prd, existing);
  if (interrupted) {
    await session.approve(`The run of PRD ${prd} was cut off. Go on from its last finished slice?`);
    return interrupted;
  }

  const context = {
    settings: session.settings,
    wishes: { [prd]: wishes },
    existing,
    target,
    now: session.clock.now(),
    newKey,
  };
  const { changeset, queued } = planRunNow(prd, context);
  const bookings = changeset.changes.filter(isBooking);
  const [outlook, notes] = await gather([outlookOn(session, bookings), session.noteOnCheckout()]);
  print(
    sections(
      renderQueueable(queued),
      renderTerms(outlook.terms),
      renderNotes([...allowancesOf(wishes).map((what) => `This run will ${what}.`), ...notes, ...outlook.notes]),
      renderDiagnostics(outlook.warnings, "warning"),
    ),
  );
  if (diff) print(await diffsOf(session, { changeset, existing }));
  await session.approve(`Run PRD ${prd} now?`);
  const outcomes = await carryOut(session, { changeset, existing }, {});
  return reportFailures(outcomes) === 0 ? outcomes.at(-1)?.trigger : undefined;
}

/** The runner of the settings. Where that only does nights, the first that can start a run now. */
const runnerForNow = (chosen: RunnerName): RunnerName =>
  RUNNERS[chosen].traits.ownRun ? chosen : (runnersWhere(({ traits }) => traits.ownRun)[0] ?? chosen);

export async function run(options: RunOptions): Promise<number> {
  refuseInCloud();
  const wishes = wishesOf(options);
  const opened = await openSession({ changes: options });
  const session = opened.under({ runner: runnerForNow(opened.settings.runner) });
  const { missingSettings, traits } = RUNNERS[session.settings.runner];
  refuseIfAny(missingSettings?.(session.config) ?? []);
  terminal.progress("Checking the repo, the agent and the sandbox");
  const trigger = await triggerFor(session, options, wishes);
  // A run takes long, and other commands must be able to book or stop things meanwhile.
  session.unlock();
  if (!trigger) return 1;
  if (traits.visibleFrom === "machine") return runInForeground(trigger);
  const { url = trigger } = await (await session.runner(session.settings.runner)).report(trigger);
  print(["", `It has started: ${url}`]);
  return 0;
}
