// The workflow's second job: the local run of the booking that the tick claimed, or the test of `doctor --live`.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AfkError, diagnosticsOf } from "../../../core/diagnostics.ts";
import { namesIn } from "../../../core/folders.ts";
import { takeSignals } from "../../../core/signals.ts";
import { type Clock, MINUTE } from "../../../core/time.ts";
import { liveCall } from "../../../run/agents/live-call.ts";
import { trialsOf } from "../../../run/agents/registry.ts";
import { Halt } from "../../../run/halt.ts";
import { logFile } from "../../../run/log.ts";
import type { Pause, RunEnd } from "../../../run/ports.ts";
import { rehearse } from "../../../run/rehearse.ts";
import { runJob } from "../../../run/run.ts";
import { requireSandbox } from "../../../run/sandbox/probe.ts";
import { withoutSecrets } from "../../../run/secrets.ts";
import { cacheFolder, runFolder, stateFolder } from "../../local/folders.ts";
import { linesOf } from "../../local/log.ts";
import { NO_SETTINGS } from "../../local/rules.ts";
import { localWorker } from "../../local/worker.ts";
import type { JobHost } from "../../module.ts";
import { type ActionsBooking, bookingIn, isOver, isPending, type JobClaim, storing } from "../booking.ts";
import { KEPT_FOLDER, logHeading, TEST_PREFIX } from "../names.ts";
import type { ActionsJob } from "./machine.ts";
import { announce, endNightIfOver } from "./night.ts";
import { noteSpending } from "./spending.ts";

/** GitHub ends a job after six hours. The rest is for the push, the PR and the ledger, with their retries. */
const LONGEST_WORK = 330 * MINUTE;
/** A tick comes as often, and a waiting job is billed like a working one. */
const LONGEST_PAUSE = 30 * MINUTE;
const GLANCE_MS = 500;

interface Place {
  folder: string;
  hidden: string[];
  clock: Clock;
  progress(line: string): void;
  whatIsKept: string;
}

/** Aborts when GitHub cancels the job, or when its time is nearly up. */
function stopSignal(claimedAt: number, clock: Clock): { signal: AbortSignal; close(): void } {
  const stop = new AbortController();
  const giveBack = takeSignals(() => stop.abort(new Halt({ cause: "stopped", reason: "Its job was cancelled." })));
  const outOfTime = new Halt({ cause: "window", reason: "Its job came near GitHub's limit of six hours." });
  const timer = setInterval(() => clock.now() - claimedAt >= LONGEST_WORK && stop.abort(outOfTime), GLANCE_MS);
  return {
    signal: stop.signal,
    close() {
      clearInterval(timer);
      giveBack();
    },
  };
}

/** It ends early with a pause that is too long to pay a machine for. The run is then left as a kill would leave it. */
async function runBooking({ id, request, spent }: ActionsBooking, claim: JobClaim, place: Place, host: JobHost) {
  const connection = await host.connect(request);
  const stop = stopSignal(claim.at, place.clock);
  return new Promise<RunEnd | Pause>((resolve, reject) => {
    runJob(request, {
      ...connection,
      ...place,
      trigger: id,
      spent,
      cache: cacheFolder(request.repoUrl),
      worker: localWorker,
      signal: stop.signal,
      startsNoWorkflows: process.env.AFK_STARTS_CI !== "true",
      nextSlot: () => claim.at + LONGEST_WORK,
      paused(pause) {
        if (pause?.kind === "limit" && pause.until - place.clock.now() > LONGEST_PAUSE) resolve(pause);
      },
    }).then(resolve, reject);
  }).finally(stop.close);
}

/** Leaves the run to the first tick after the pause. */
function leaveUntil({ id, request }: ActionsBooking, { until }: Pause, job: ActionsJob): Promise<void> {
  job.say("This job ends here, and a later tick goes on");
  return job.ledger.update((state) => {
    const booking = bookingIn(state, id);
    const jobs = booking?.jobs.map((claim) => (claim.run === job.run ? { ...claim, pausedUntil: until } : claim)) ?? [];
    return { subject: `chore(afk): pause ${request.prd}`, files: booking ? storing({ ...booking, jobs }) : [] };
  });
}

async function runTest(place: Place, host: JobHost): Promise<void> {
  const { repo, config } = await host.open();
  const settings = config.local;
  if (!settings) throw new AfkError({ ...NO_SETTINGS, summary: "The repo's afk.yaml is missing or broken on origin" });
  await requireSandbox(settings, trialsOf(settings));
  const folders = {
    logFolder: place.folder,
    folder: stateFolder("test"),
    cache: cacheFolder((await repo.origin()).url),
  };
  await rehearse(settings, { ...place, ...folders, repo }, (sandbox, signal) => liveCall(settings, sandbox, signal));
}

/** The machine goes with the job, so failed attempts and edits to locked paths become an artifact. */
function keepPatches(folder: string, job: ActionsJob): void {
  const patches = namesIn(folder).filter((name) => name.endsWith(".patch"));
  const kept = join(process.env.RUNNER_TEMP ?? folder, KEPT_FOLDER);
  if (patches.length === 0) return;
  mkdirSync(kept, { recursive: true });
  for (const name of patches) writeFileSync(join(kept, name), withoutSecrets(readFileSync(join(folder, name), "utf8")));
  job.output("kept", "true");
}

async function attend(id: string, job: ActionsJob, place: Place, host: JobHost): Promise<void> {
  const booking = bookingIn(await job.ledger.refresh(), id);
  if (!booking) return job.say("The ledger has no such booking any more");
  job.timezone = booking.request.timezone;
  const claim = booking.jobs.at(-1);
  let hasTime = true;
  if (isPending(booking)) {
    if (claim?.run !== job.run) return job.say("Another job has gone on with this run");
    await job.commitAs(booking.author);
    const end = await runBooking(booking, claim, place, host).finally(noteSpending(booking, place.folder, job));
    if ("until" in end) return leaveUntil(booking, end, job);
    const wasCancelled = end.kind === "ended" && end.result.cause === "stopped";
    hasTime = !wasCancelled && job.clock.now() - claim.at < LONGEST_WORK;
    place.progress(end.summary);
    await announce(booking, end.summary, job);
  } else if (isOver(booking) && !booking.endedNight) {
    await announce(booking, `${booking.entry.id} was given up: ${booking.entry.missed ?? booking.entry.rca}`, job);
  }
  await endNightIfOver(booking, job, hasTime ? host.checkNight : undefined);
}

export async function runPart(job: ActionsJob, host: JobHost): Promise<void> {
  const { booking: id = "", clock } = job;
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
  const place = { whatIsKept, folder, hidden: [stateFolder()], clock, progress: showsAll ? () => {} : job.say };
  host.print(logHeading(id));

  let isWorking = true;
  async function showWholeLog(): Promise<void> {
    for await (const line of linesOf(logFile(folder), () => isWorking)) host.print(line);
  }
  const shown = showsAll && showWholeLog();
  try {
    await (isTest ? runTest(place, host) : attend(id, job, place, host));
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
