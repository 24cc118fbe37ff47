// What the workflow's steps call, on GitHub's machine.
import { AfkError } from "../../../core/diagnostics.ts";
import type { JobHost } from "../../module.ts";
import { bookingsIn } from "../booking.ts";
import { TEST_PREFIX } from "../names.ts";
import { gitHubService } from "../service.ts";
import { switchOffIfIdle, tick } from "../tick.ts";
import { type ActionsJob, enterJob } from "./machine.ts";

async function tickJob(job: ActionsJob): Promise<void> {
  const [only] = job.bookings;
  if (only?.startsWith(TEST_PREFIX)) return job.output("booking", only);
  const { ledger, clock, repo } = job;
  const ports = { ledger, clock, service: gitHubService(await job.gitHub(), repo.defaultBranch) };
  const { claimed, closed } = await tick(ports, job.run, only);
  job.timezone = bookingsIn(await ledger.read()).at(-1)?.request.timezone ?? job.timezone;
  for (const { booking, reason } of closed) job.say(`${booking.entry.id} is given up: ${reason}`);
  job.say(claimed ? `${claimed.entry.id} is due` : "Nothing is due");

  // Those that were given up go to the second job too, since only that can call `notify` and end their night.
  const ids = [claimed ?? [], ...closed.map(({ booking }) => booking)].flat().map(({ id }) => id);
  if (ids.length > 0) job.output("booking", ids.join(","));
  if (claimed) return;
  // A failed tick would keep the second job from starting. The next tick tries again.
  const isOff = await switchOffIfIdle(ports).catch((error: Error) => job.terminal.notice(error.message));
  if (isOff) job.say("Nothing is booked, so the workflow is switched off");
}

export async function doJob(part: string, host: JobHost): Promise<void> {
  if (part !== "tick" && part !== "run")
    throw new AfkError({ summary: `A job has no part ${part}`, fix: "The parts are tick and run." });
  const job = await enterJob(host);
  if (part === "tick") return tickJob(job);
  await (await import("./run.ts")).runPart(job);
}
