// Runs local bookings in this process: for `afk run` in front of its user, or for `afk work`.

import { AfkError } from "../core/diagnostics.ts";
import { takeSignals } from "../core/signals.ts";
import { shellWord } from "../core/text.ts";
import { systemClock as clock } from "../core/time.ts";
import { SEE_THE_RUNS } from "../model/names.ts";
import { logFile } from "../run/log.ts";
import { announceNight } from "../runners/local/announce.ts";
import { type Attendant, attend } from "../runners/local/attend.ts";
import { keepAwake } from "../runners/local/awake.ts";
import { isPending, type LocalBooking } from "../runners/local/booking.ts";
import { runFolder } from "../runners/local/folders.ts";
import { isFree, machineAt, whyWaiting } from "../runners/local/machine.ts";
import { prune } from "../runners/local/prune.ts";
import { cloneFor } from "../runners/local/source.ts";
import { changeBooking, readBooking } from "../runners/local/store.ts";
import { turnOf } from "../runners/local/turn.ts";
import { openSession } from "../survey/session.ts";
import { repoPorts } from "../survey/work.ts";
import { wrap } from "../views/layout.ts";
import { renderRunEnd } from "../views/run.ts";
import { print, printAside, printStep, printTimed } from "../views/terminal.ts";

const POLL_MS = 500;

/** The session takes no lock in the clone, so the user's own commands go on working through the night. */
function sessionIn(folder: string, { request }: LocalBooking) {
  process.chdir(folder);
  return openSession({ request });
}

const connections: Pick<Attendant, "ledgerIn" | "connect"> = {
  ledgerIn: async (folder, booking) => (await sessionIn(folder, booking)).ledger,
  connect: async (folder, booking) => repoPorts(await sessionIn(folder, booking), booking.request),
};

/** Where the booking's night is over, checks its PRs together and tells `notify`. */
async function endNight(booking: LocalBooking): Promise<void> {
  await announceNight(booking, clock.now(), printTimed, async (last) => {
    const { checkNight } = await import("./checking.ts");
    return checkNight(async () => sessionIn(await cloneFor(last, process.cwd()), last), printTimed);
  });
  prune(clock.now());
}

function existing(trigger: string): LocalBooking {
  const booking = readBooking(trigger);
  if (booking) return booking;
  throw new AfkError({ summary: `This machine has no booking ${trigger}`, ...SEE_THE_RUNS });
}

/** A signal here may be a shutdown, so the run is left as it is, for the next `afk work` to go on with. */
export async function runForWork(trigger: string): Promise<number> {
  const { request, state } = existing(trigger);
  takeSignals(() => process.exit(1));
  const say = (line: string) => printTimed(`${request.prd}: ${line}`);
  const booking = await attend(trigger, { ...connections, clock, say });
  if (booking && booking.state !== state && !isPending(booking))
    print(renderRunEnd(booking, logFile(runFolder(trigger))));
  if (booking) await endNight(booking);
  return 0;
}

async function waitForTurn(trigger: string, signal: AbortSignal): Promise<void> {
  for (let said: string | undefined; !signal.aborted; await clock.sleep(POLL_MS)) {
    const booking = existing(trigger);
    if (!isPending(booking)) return;
    const why = isFree(booking)
      ? whyWaiting(booking, turnOf(booking, machineAt(clock.now())))
      : "Another afk has gone on with this run, so this one waits for its end.";
    if (!why) return;
    if (why !== said) printAside(wrap(`${why} Ctrl-C gives up.`));
    said = why;
  }
}

const giveUp = (trigger: string) =>
  changeBooking(trigger, ({ state }) =>
    state === "armed" ? { state: "overdue", summary: "afk run was stopped before the run could start" } : undefined,
  );

/** Whether the run ended with a complete and checked PR. */
async function runOne(trigger: string, signal: AbortSignal, say: Attendant["say"]): Promise<boolean> {
  let booking = existing(trigger);
  // Another run may get in between the wait and the start.
  while (isPending(booking)) {
    await waitForTurn(trigger, signal);
    // An interrupted run that has not gone on yet stays as it is.
    if (signal.aborted && existing(trigger).state === "started") return false;
    if (signal.aborted) await giveUp(trigger);
    booking = (await attend(trigger, { ...connections, clock, signal, say })) ?? existing(trigger);
  }
  print(["", ...renderRunEnd(booking, logFile(runFolder(trigger)))]);
  if (!signal.aborted) await endNight(booking);
  return booking.complete === true;
}

/**
 * Runs bookings of `afk run`, or runs that were interrupted, one after the other. Ctrl-C stops the one under way and
 * gives up the rest. The exit code is 0 only where each has a complete and checked PR.
 */
export async function runInForeground(triggers: string[]): Promise<number> {
  const left = triggers.map(existing);
  const again = () => `afk run ${left.map(({ request }) => shellWord(request.prd)).join(" ")}`;
  const stop = new AbortController();
  const giveBack = takeSignals((signal) => {
    if (stop.signal.aborted && signal === "SIGINT") {
      printAside(["", `The run is not over. To go on with it: ${again()}`]);
      process.exit(1);
    }
    if (!stop.signal.aborted) printAside(["", "Stopping, and recording what was done. Ctrl-C again leaves at once."]);
    stop.abort();
  });
  const letSleep = keepAwake(() => {});

  let code = 0;
  try {
    for (const { id, request } of [...left]) {
      const say = (line: string) => printStep(triggers.length > 1 ? `${request.prd}: ${line}` : line);
      if (!(await runOne(id, stop.signal, say))) code = 1;
      left.shift();
    }
    return code;
  } catch (error) {
    printAside(wrap(`The run is not over. Once the error below is mended, go on with it: ${again()}`));
    throw error;
  } finally {
    letSleep();
    giveBack();
  }
}
