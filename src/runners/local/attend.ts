// Does what is due for one booking: runs it, goes on with its run, or tells the ledger that it was missed.

import { diagnosticsOf } from "../../core/diagnostics.ts";
import { thisProcess } from "../../core/lock.ts";
import { quietly } from "../../core/quietly.ts";
import { oneLine } from "../../core/text.ts";
import type { Clock } from "../../core/time.ts";
import { checkSigning } from "../../git/checks.ts";
import { missEntry } from "../../ledger/edits.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { sameRepo } from "../../model/job.ts";
import { localWorker } from "../../model/worker.ts";
import type { RunEnd, RunPorts } from "../../run/ports.ts";
import { runJob } from "../../run/run.ts";
import { announce } from "./announce.ts";
import { isOver, isPending, type LocalBooking } from "./booking.ts";
import { cacheFolder, runFolder, stateFolder } from "./folders.ts";
import { isFree, machineAt } from "./machine.ts";
import { prune } from "./prune.ts";
import { canonical } from "./rules.ts";
import { cloneFor } from "./source.ts";
import { changeBooking, readBooking, readBookings } from "./store.ts";
import { bySlot, nextSlot, turnOf } from "./turn.ts";

const STOP_POLL_MS = 500;

/** The ports of a run that reach its repo. */
export type RepoPorts = Omit<
  RunPorts,
  "folder" | "cache" | "hidden" | "trigger" | "clock" | "signal" | "progress" | "paused" | "worker"
>;

export interface Attendant {
  clock: Clock;
  /** Stops the run, which then records what it did. */
  signal?: AbortSignal;
  /** Both open the clone in `folder`. `ledgerIn` asks nothing of GitHub. */
  ledgerIn(folder: string, booking: LocalBooking): Promise<Ledger>;
  connect(folder: string, booking: LocalBooking): Promise<RepoPorts>;
  say(line: string): void;
}

/** Makes the run this process's, unless it was cancelled or changed meanwhile, or another run got in first. */
async function begin({ id, state, request }: LocalBooking, clock: Clock): Promise<boolean> {
  const booking = await changeBooking(id, (fresh) => {
    const now = clock.now();
    const isSame = fresh.state === state && canonical(fresh.request) === canonical(request);
    if (!isSame || !isFree(fresh) || turnOf(fresh, machineAt(now)).kind !== "go") return undefined;
    const startedAt = fresh.startedAt ?? now;
    // An interrupted run keeps its trouble until `reportingTrouble` sees the ledger written.
    const trouble = state === "started" ? fresh.trouble : undefined;
    return { state: "started", holder: thisProcess(), startedAt, trouble, pause: undefined };
  });
  return booking?.state === "started" && booking.holder === thisProcess();
}

/** The fields that record how a booking ended. */
type BookingEnd = Partial<LocalBooking>;

function endOf(end: RunEnd): BookingEnd {
  const { summary } = end;
  // No agent was started, so the next run need not keep two hours away.
  if (end.kind !== "ended") return { state: end.kind === "missed" ? "missed" : "off", summary, startedAt: undefined };
  const { complete, kept, explanation } = end;
  const { questions, doubts } = end.result;
  return { state: "ended", summary, explanation, complete, kept, doubts, asks: questions.length > 0 };
}

function earlierRuns({ request }: LocalBooking): string[] {
  const isEarlier = ({ state, request: other }: LocalBooking) =>
    state === "ended" && other.prd === request.prd && sameRepo(other.repoUrl, request.repoUrl);
  return readBookings()
    .bookings.filter(isEarlier)
    .sort(bySlot)
    .map(({ id }) => runFolder(id));
}

const troubleOf = (error: unknown): string => oneLine(diagnosticsOf(error)[0].summary);

/** A run keeps trying a ledger that cannot be written, as with a key that has locked, and `status` should say so. */
function reportingTrouble(ledger: Ledger, id: string): Ledger {
  const note = (trouble?: string) =>
    changeBooking(id, (fresh) => (fresh.trouble === trouble ? undefined : { trouble })).catch(() => {});
  return {
    ...ledger,
    async update(build) {
      await ledger.update(build).catch(async (error) => {
        await note(troubleOf(error));
        throw error;
      });
      await note();
    },
  };
}

async function run(booking: LocalBooking, folder: string, attendant: Attendant): Promise<BookingEnd | undefined> {
  const { id, request } = booking;
  const { clock, signal, say } = attendant;
  const connection = await attendant.connect(folder, booking);
  // While origin or GitHub is down, or the key is locked, the booking stays armed, and so can still be moved, cancelled or missed.
  if (booking.state === "armed")
    await Promise.all([
      connection.ledger.refresh(),
      connection.pulls.open(),
      request.closes && checkSigning(connection.repo),
    ]);
  if (!(await begin(booking, clock))) return undefined;

  const stop = new AbortController();
  // `afk release` sets `stop`. A damaged file is no reason to give up a run that is under way.
  const heedStop = () => quietly(() => readBooking(id))?.stop && stop.abort();
  heedStop();
  const timer = setInterval(heedStop, STOP_POLL_MS);
  // The further PRDs of this `afk run` wait for as long as this run takes, so their slots do not count.
  const ofOthers = () => readBookings().bookings.filter(({ holder }) => holder !== thisProcess());
  try {
    const end = await runJob(request, {
      ...connection,
      ledger: reportingTrouble(connection.ledger, id),
      folder: runFolder(id),
      cache: cacheFolder(request.repoUrl),
      hidden: [stateFolder()],
      trigger: id,
      earlierRuns: earlierRuns(booking),
      nextSlot: () => nextSlot(machineAt(clock.now(), ofOthers())),
      worker: localWorker,
      clock,
      signal: AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]),
      progress: say,
      // It is only for `status` to show.
      paused: (pause) => void changeBooking(id, () => ({ pause })).catch(() => {}),
    });
    return endOf(end);
  } finally {
    clearInterval(timer);
  }
}

async function recordMiss({ id, request, summary = "" }: LocalBooking, ledger: Ledger): Promise<BookingEnd> {
  await ledger.update(({ entries }) => {
    const entry = entries.find(({ trigger, phase }) => trigger === id && phase === "scheduled");
    return {
      subject: `chore(afk): record that ${request.prd} was missed`,
      files: entry ? missEntry(entry, summary) : [],
    };
  });
  return { state: "missed", summary: `${request.prd} was missed: ${summary}` };
}

async function settle(booking: LocalBooking, attendant: Attendant): Promise<BookingEnd | undefined> {
  try {
    const folder = await cloneFor(booking, process.cwd());
    if (booking.state !== "overdue") return await run(booking, folder, attendant);
    return await recordMiss(booking, await attendant.ledgerIn(folder, booking));
  } catch (error) {
    const trouble = troubleOf(error);
    await changeBooking(booking.id, (fresh) => (isFree(fresh) ? { trouble } : undefined)).catch(() => {});
    throw error;
  }
}

/** Returns the booking as it is afterwards. After a failure it can be called again. */
export async function attend(id: string, attendant: Attendant): Promise<LocalBooking | undefined> {
  const before = readBooking(id);
  if (!before) return undefined;
  const ending = isPending(before) && isFree(before) && (await settle(before, attendant));
  const cleared = { holder: undefined, trouble: undefined, pause: undefined, stop: undefined };
  const after = ending ? await changeBooking(id, () => ({ ...ending, ...cleared })) : readBooking(id);
  if (ending && after?.summary && isOver(after))
    await announce(after.request, after.summary, after.source.root, attendant.say);
  prune(attendant.clock.now());
  return after;
}
