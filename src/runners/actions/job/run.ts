// The workflow's second job: the local run of the booking that the tick claimed, or the test of `doctor --live`.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AfkError, diagnosticsOf } from "../../../core/diagnostics.ts";
import { namesIn } from "../../../core/folders.ts";
import { takeSignals } from "../../../core/signals.ts";
import { MINUTE } from "../../../core/time.ts";
import { localWorker } from "../../../model/worker.ts";
import { liveCall } from "../../../run/agents/live-call.ts";
import { trialsOf } from "../../../run/agents/registry.ts";
import { Halt } from "../../../run/halt.ts";
import { logFile } from "../../../run/log.ts";
import type { Pause, RunEnd, RunPorts } from "../../../run/ports.ts";
import { rehearse } from "../../../run/rehearse.ts";
import { runJob } from "../../../run/run.ts";
import { requireSandbox } from "../../../run/sandbox/probe.ts";
import { withoutSecrets } from "../../../run/secrets.ts";
import { announce } from "../../local/announce.ts";
import { cacheFolder, runFolder, stateFolder } from "../../local/folders.ts";
import { linesOf } from "../../local/log.ts";
import { NO_SETTINGS } from "../../local/rules.ts";
import { type ActionsBooking, bookingIn, editBooking, isOver, isPending, type JobClaim } from "../booking.ts";
import { KEPT_FOLDER, logHeading, TEST_PREFIX } from "../names.ts";
import type { ActionsJob } from "./machine.ts";
import { endNightIfOver } from "./night.ts";
import { spendingNoter } from "./spending.ts";

/** GitHub ends a job after six hours. The rest is for the push, the PR and the ledger, with their retries. */
const LONGEST_WORK = 330 * MINUTE;
/** A job waits no longer than the time between two ticks, since waiting is billed like working. */
const LONGEST_PAUSE = 30 * MINUTE;
/** A job that dies loses no more than this of its spending. */
const NOTED_EVERY = 5 * MINUTE;
const GLANCE_MS = 500;

const CANCELLED = new Halt({ cause: "stopped", reason: "Its job was cancelled." });
const OUT_OF_TIME = new Halt({ cause: "window", reason: "Its job came near GitHub's limit of six hours." });

/** What the job's machine gives a run, or the test. */
type JobPorts = Pick<RunPorts, "folder" | "hidden" | "clock" | "progress" | "whatIsKept">;

/** It ends early with a pause that is too long to pay a machine for. The run is then left as a kill would leave it. */
async function runBooking(booking: ActionsBooking, endsAt: number, ports: JobPorts, job: ActionsJob) {
  const { id, request, spent } = booking;
  const { clock } = job;
  const connection = await job.connect(request);
  const stop = new AbortController();
  const giveBack = takeSignals(() => stop.abort(CANCELLED));
  const noteSpending = spendingNoter(booking, ports.folder, job);
  let notedAt = clock.now();
  const timer = setInterval(() => {
    if (clock.now() >= endsAt) stop.abort(OUT_OF_TIME);
    if (clock.now() - notedAt < NOTED_EVERY) return;
    notedAt = clock.now();
    noteSpending();
  }, GLANCE_MS);

  return new Promise<RunEnd | Pause>((resolve, reject) => {
    runJob(request, {
      ...connection,
      ...ports,
      trigger: id,
      spent,
      cache: cacheFolder(request.repoUrl),
      worker: localWorker,
      signal: stop.signal,
      startsNoWorkflows: process.env.AFK_STARTS_CI !== "true",
      nextSlot: () => endsAt,
      paused(pause) {
        if (pause?.kind === "limit" && pause.until - clock.now() > LONGEST_PAUSE) resolve(pause);
      },
    }).then(resolve, reject);
  }).finally(() => {
    clearInterval(timer);
    giveBack();
    return noteSpending();
  });
}

/** Leaves the run to the first tick after the pause. */
async function leaveUntil(id: string, { until }: Pause, job: ActionsJob): Promise<void> {
  job.say("This job ends here, and a later tick goes on");
  const pause = (claim: JobClaim) => (claim.run === job.run ? { ...claim, pausedUntil: until } : claim);
  await editBooking(job.ledger, id, "pause", (booking) => booking && { ...booking, jobs: booking.jobs.map(pause) });
}

async function runTest(ports: JobPorts, job: ActionsJob): Promise<void> {
  const { repo, config } = await job.open();
  const settings = config.local;
  if (!settings) throw new AfkError({ ...NO_SETTINGS, summary: "The repo's afk.yaml is missing or broken on origin" });
  await requireSandbox(settings, trialsOf(settings));
  const cache = cacheFolder((await repo.origin()).url);
  const rehearsal = { ...ports, repo, cache, folder: stateFolder("test"), logFolder: ports.folder };
  await rehearse(settings, rehearsal, (sandbox, signal) => liveCall(settings, sandbox, signal));
}

/** The machine goes with the job, so failed attempts and edits to locked paths become an artifact. */
function keepPatches(folder: string, job: ActionsJob): void {
  const patches = namesIn(folder).filter((name) => name.endsWith(".patch"));
  const kept = join(process.env.RUNNER_TEMP ?? folder, KEPT_FOLDER);
  if (patches.length === 0) return;
  mkdirSync(kept, { recursive: true });
  for (const name of patches) {
    const bytes = readFileSync(join(folder, name));
    const shown = withoutSecrets(bytes.toString());
    // A patch with no secret keeps its bytes, since a file in it may not be UTF-8.
    writeFileSync(join(kept, name), shown === bytes.toString() ? bytes : shown);
  }
  job.output("kept", "true");
}

async function attend(id: string, ports: JobPorts, job: ActionsJob): Promise<void> {
  const state = await job.ledger.refresh();
  const bookings = job.bookings.flatMap((each) => bookingIn(state, each) ?? []);
  const tell = ({ request }: ActionsBooking, line: string) => announce(request, line, job.repo.root, job.say);
  // The tick has given these up. One with this job's own claim is a finished job that a person runs again.
  for (const each of bookings.filter((one) => isOver(one) && !one.endedNight && one.jobs.at(-1)?.run !== job.run))
    await tell(each, `${each.entry.id} was given up: ${each.entry.missed ?? each.entry.rca}`);

  const booking = bookingIn(state, id);
  if (!booking) return job.say("The ledger has no such booking any more");
  job.timezone = booking.request.timezone;
  const claim = booking.jobs.at(-1);
  let hasTime = true;
  if (isPending(booking)) {
    if (claim?.run !== job.run) return job.say("Another job has gone on with this run");
    await job.commitAs(booking.author);
    const end = await runBooking(booking, claim.at + LONGEST_WORK, ports, job);
    if ("until" in end) return leaveUntil(id, end, job);
    const wasCancelled = end.kind === "ended" && end.result.cause === "stopped";
    hasTime = !wasCancelled && job.clock.now() - claim.at < LONGEST_WORK;
    ports.progress(end.summary);
    await tell(booking, end.summary);
  }
  for (const each of bookings) await endNightIfOver(each, job, hasTime);
}

export async function runPart(job: ActionsJob): Promise<void> {
  const { bookings, clock } = job;
  const [id = ""] = bookings;
  const { client, repo } = await job.gitHub();
  // Anybody can read a public repo's logs and artifacts. Where GitHub does not say, the repo counts as public.
  const isPrivate = await client.rest.repos.get(repo).then(
    ({ data }) => data.private === true,
    () => false,
  );
  const [folder, isTest] = [runFolder(id), id.startsWith(TEST_PREFIX)];
  const showsAll = isPrivate && !isTest;
  const whatIsKept = isPrivate
    ? "Failed attempts are in the job's artifact. Commits that it could not push went with its machine."
    : "What the job had not pushed went with its machine.";
  const ports = { whatIsKept, folder, hidden: [stateFolder()], clock, progress: showsAll ? () => {} : job.say };
  job.print(logHeading(id));

  let isWorking = true;
  async function showWholeLog(): Promise<void> {
    for await (const line of linesOf(logFile(folder), () => isWorking)) job.print(line);
  }
  const shown = showsAll && showWholeLog();
  try {
    await (isTest ? runTest(ports, job) : attend(id, ports, job));
  } catch (error) {
    if (isPrivate) throw error;
    const [{ output: _private, ...problem }] = diagnosticsOf(error);
    throw new AfkError(problem);
  } finally {
    isWorking = false;
    await shown;
    if (isPrivate) keepPatches(folder, job);
  }
}
