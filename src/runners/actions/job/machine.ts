// GitHub's machine as a job finds it, made ready for afk.

import { appendFileSync } from "node:fs";
import { v4 as uuid } from "uuid";
import { AfkError } from "../../../core/diagnostics.ts";
import { once } from "../../../core/memo.ts";
import { oneLine } from "../../../core/text.ts";
import { systemClock } from "../../../core/time.ts";
import { localTime } from "../../../core/zone.ts";
import { openRepo } from "../../../git/repo.ts";
import { connectGitHub } from "../../../github/api.ts";
import { gitLedger } from "../../../ledger/branch.ts";
import type { JobHost, RunnerEnvironment } from "../../module.ts";
import { AGENT_KEYS } from "../agents.ts";
import type { StoredBooking } from "../booking.ts";
import { WORKFLOW } from "../names.ts";

export interface ActionsJob extends JobHost, Pick<RunnerEnvironment, "repo" | "ledger" | "clock" | "gitHub"> {
  /** The id of its workflow run. */
  run: number;
  /** The ids that it was started for. A scheduled tick has none. A second job has its tick's, the claimed one first. */
  bookings: string[];
  /** The zone of the times in its log: UTC, until a booking has been read that names the user's. */
  timezone: string;
  commitAs(author: StoredBooking["author"]): Promise<void>;
  /** One line of the job's log, with the time. */
  say(line: string): void;
  /** For the workflow's later steps. */
  output(name: string, value: string): void;
}

const BOT = { name: "github-actions[bot]", email: "41898282+github-actions[bot]@users.noreply.github.com" };

/** It reads the token from afk's environment, so no file and no git setting holds it. */
const CREDENTIAL_HELPER = '!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f';

export async function enterJob(host: JobHost): Promise<ActionsJob> {
  const { GITHUB_RUN_ID, GITHUB_OUTPUT, GITHUB_SERVER_URL, AFK_BOOKING = "" } = process.env;
  if (!GITHUB_RUN_ID || !GITHUB_OUTPUT || !GITHUB_SERVER_URL) {
    const summary = `This command is for the steps of ${WORKFLOW}`;
    throw new AfkError({ summary, fix: "To start a run from here:", command: "afk run PRD --runner actions" });
  }
  const bookings = AFK_BOOKING.trim().split(",").filter(Boolean);
  if (!bookings.every((id) => /^\w{1,80}$/.test(id)))
    throw new AfkError({ summary: "The input is not the id of a booking", fix: "Leave it empty, or use afk run." });
  // GitHub obeys commands in a step's output, such as ::error::, and titles and agents' words are printed there.
  host.print(`::stop-commands::${uuid()}`);
  // A secret that is not set arrives as an empty variable.
  for (const name of AGENT_KEYS) if (!process.env[name]) delete process.env[name];

  const [repo, clock] = [await openRepo(process.cwd()), systemClock];
  async function commitAs({ name, email } = BOT): Promise<void> {
    await repo.git.run(["config", "--", "user.name", name]);
    await repo.git.run(["config", "--", "user.email", email]);
  }
  await repo.git.run(["config", `credential.${GITHUB_SERVER_URL}.helper`, CREDENTIAL_HELPER]);
  await commitAs();
  const job: ActionsJob = {
    timezone: "UTC",
    ...{ ...host, run: Number(GITHUB_RUN_ID), bookings, repo, clock, commitAs },
    ledger: gitLedger(repo, clock),
    gitHub: once(async () => connectGitHub(await repo.origin(), { clock, terminal: host.terminal })),
    say: (line) => host.print(`${localTime(clock.now(), job.timezone)} ${oneLine(line)}`),
    output: (name, value) => appendFileSync(GITHUB_OUTPUT, `${name}=${value}\n`),
  };
  return job;
}
