import { v4 as newKey } from "uuid";
import { gather, refuseIfAny } from "../../core/diagnostics.ts";
import { joined, shortened } from "../../core/text.ts";
import type { Outcome, RunnerName, Wishes } from "../../generated/schemas.ts";
import type { Target } from "../../model/job.ts";
import { isBooking } from "../../plan/changeset.ts";
import type { Existing } from "../../plan/existing.ts";
import { interruptedRun, planRunNow } from "../../plan/run-now.ts";
import { RUNNERS, rulesFor, runnerFor, runnersWhere } from "../../runners/index.ts";
import { SELECTION_FILE } from "../../settings/files.ts";
import { readRepoPath } from "../../settings/paths.ts";
import { withAccount } from "../../survey/account.ts";
import { prdsNamed } from "../../survey/names.ts";
import { observe } from "../../survey/observe.ts";
import { outlookOn } from "../../survey/outlook.ts";
import { passPreflight } from "../../survey/preflight.ts";
import { targetOf } from "../../survey/review.ts";
import { selectedNotes } from "../../survey/selected-notes.ts";
import { openSession, refuseInCloud, type Session } from "../../survey/session.ts";
import { allowancesOf } from "../../views/changes.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { sections } from "../../views/layout.ts";
import { renderNotes, renderTerms } from "../../views/notes.ts";
import { renderQueueable } from "../../views/queue.ts";
import { print, terminal } from "../../views/terminal.ts";
import { carryOut, diffsOf, reportFailures } from "../carry-out.ts";
import { runInForeground } from "../running.ts";
import type { OptionsOf } from "../table.ts";

type RunOptions = OptionsOf<"run">;

function wishesOf({ note, model, unlock, mend, wait }: RunOptions): Wishes & { wait?: boolean } {
  const paths = [...new Set(unlock.map(readRepoPath))];
  return { note, model, ...(paths.length > 0 && { unlock: paths }), ...(mend && { mend }), ...(wait && { wait }) };
}

/** Shows what the new runs would do and under which terms, and books them once `approve` has returned. */
async function bookNew(
  session: Session,
  prds: string[],
  { existing, target, options }: { existing: Existing; target: Target; options: RunOptions },
  approve: () => Promise<void>,
): Promise<Outcome[]> {
  const asked = wishesOf(options);
  const { settings, clock } = session;
  const selected = await selectedNotes(session, prds, existing);
  const noteFor = (prd: string) => joined("\n", [selected.get(prd), asked.note]) || undefined;
  const wishes = Object.fromEntries(prds.map((prd) => [prd, { ...asked, note: noteFor(prd) }]));
  const { changeset, queued } = planRunNow(prds, { settings, wishes, existing, target, now: clock.now(), newKey });
  const bookings = changeset.changes.filter(isBooking);
  const [outlook, notes] = await gather([outlookOn(session, bookings), session.noteOnCheckout()]);
  const allowed = allowancesOf(asked).map((what) => `${prds.length > 1 ? "Each" : "This"} run will ${what}.`);
  const noted = [...selected].map(
    ([prd, note]) => `${prd} gets its note in ${SELECTION_FILE}: ${shortened(note, 200)}`,
  );
  print(
    sections(
      renderQueueable(queued),
      renderTerms(outlook.terms),
      renderNotes([...allowed, ...noted, ...notes, ...outlook.notes]),
      renderDiagnostics(outlook.warnings, "warning"),
    ),
  );
  if (options.diff) print(await diffsOf(session, { changeset, existing }));
  await approve();
  return carryOut(session, { changeset, existing }, {});
}

function questionOn(fresh: string[], cutOff: string[]): string {
  const named = (prds: string[]) => `${prds.length > 1 ? "PRDs" : "PRD"} ${prds.join(", ")}`;
  if (cutOff.length === 0) return `Run ${named(fresh)} now?`;
  const also = fresh.length > 0 ? `, and run ${named(fresh)}` : "";
  return cutOff.length > 1
    ? `The runs of ${named(cutOff)} were cut off. Go on from their last finished slices${also}?`
    : `The run of ${named(cutOff)} was cut off. Go on from its last finished slice${also}?`;
}

interface StartedRun {
  prd: string;
  trigger: string;
  wasCutOff: boolean;
}

/** A trigger for each PRD, in the order given: that of a run which was cut off, or else a new one. */
async function triggersFor(session: Session, options: RunOptions): Promise<{ runs: StartedRun[]; code: number }> {
  const names = [options.prd, ...options.more];
  const [, observed, target] = await gather([
    passPreflight(session, {}),
    observe(session, { only: names }),
    targetOf(session),
  ]);
  const optional = runnersWhere(({ traits }) => traits.asking === "free");
  const inquiry = { runners: [session.settings.runner], optional, entries: [] };
  const { existing, failures } = await withAccount(session, observed, inquiry);
  refuseIfAny(failures);
  const prds = prdsNamed(names, existing);
  const cutOff = prds.filter((prd) => interruptedRun(prd, existing));
  const fresh = prds.filter((prd) => !cutOff.includes(prd));

  const approve = () => session.approve(questionOn(fresh, cutOff));
  if (fresh.length === 0) await approve();
  const outcomes = fresh.length > 0 ? await bookNew(session, fresh, { existing, target, options }, approve) : [];
  const runs = prds.flatMap((prd) => {
    const booked = outcomes.find((each) => each.prd === prd && each.action === "create" && each.result === "done");
    const trigger = interruptedRun(prd, existing) ?? booked?.trigger;
    return trigger ? { prd, trigger, wasCutOff: cutOff.includes(prd) } : [];
  });
  return { runs, code: reportFailures(outcomes) };
}

/** For a run on another machine: the line that says where to see it. */
async function handOver(session: Session, { prd, trigger, wasCutOff }: StartedRun): Promise<string> {
  const runner = await session.runner(rulesFor(trigger).name);
  if (wasCutOff) {
    await runner.wake?.();
    return `${prd} will go on, now that its runner is at work again.`;
  }
  // The run is under way, whether or not its page can be looked up.
  const report = await runner.report(trigger).catch(() => undefined);
  return `${prd} has started: ${report?.url ?? trigger}`;
}

/** The runner of the settings. Where that only does nights, the first that can start a run now. */
const runnerForNow = (chosen: RunnerName): RunnerName =>
  RUNNERS[chosen].traits.ownRun ? chosen : (runnersWhere(({ traits }) => traits.ownRun)[0] ?? chosen);

export async function run(options: RunOptions): Promise<number> {
  refuseInCloud();
  // A path that --unlock cannot take is refused before anything slow is started.
  wishesOf(options);
  const opened = await openSession({ changes: options });
  const session = opened.under({ runner: options.runner ?? runnerForNow(opened.settings.runner) });
  refuseIfAny(RUNNERS[session.settings.runner].missingSettings?.(session.config) ?? []);
  terminal.progress("Checking the repo, the agent and the sandbox");
  const { runs, code } = await triggersFor(session, options);
  // A run takes long, and other commands must be able to book or stop things meanwhile.
  session.unlock();

  const here = runs.filter(({ trigger }) => runnerFor(trigger).traits.visibleFrom === "machine");
  const elsewhere = await Promise.all(
    runs.filter((each) => !here.includes(each)).map((each) => handOver(session, each)),
  );
  if (elsewhere.length > 0) print(["", ...elsewhere, "", "To follow: afk status --watch"]);
  return Math.max(code, here.length > 0 ? await runInForeground(here.map(({ trigger }) => trigger)) : 0);
}
