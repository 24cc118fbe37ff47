// `afk doctor --live`: one real job that tries what a run needs, and changes nothing.
import { v4 as uuid } from "uuid";
import { checkThat } from "../../core/checks.ts";
import { AfkError } from "../../core/diagnostics.ts";
import { repeat } from "../../core/retry.ts";
import { HOUR } from "../../core/time.ts";
import type { Check } from "../../generated/schemas.ts";
import { ownBuild } from "./build.ts";
import { TEST_PREFIX } from "./names.ts";
import type { ActionsContext } from "./open.ts";
import { jobUrl } from "./rules.ts";
import { deathOf, howItDied, tryToSwitchOff } from "./tick.ts";
import { pinnedBuild } from "./workflow.ts";

const NAME = "A job passes the check and reaches the agent";
const POLL_MS = 3000;
const SHOWN_LINES = 30;

async function runTestJob({ service: connect, repo, clock, terminal, build }: ActionsContext): Promise<void> {
  const [service, id] = [await connect(), TEST_PREFIX + uuid().slice(0, 8)];
  const until = <T>(read: () => Promise<T | undefined>) =>
    repeat(read, (found, polls) => !found && polls * POLL_MS < HOUR && POLL_MS, clock);
  await build.push();
  const run = (await service.dispatch(id)) ?? (await until(() => service.dispatched(id)));
  if (!run) throw new AfkError({ summary: "GitHub did not start the test job", fix: "Try again later." });
  const url = jobUrl((await repo.origin()).url, run);
  terminal.notice(`The test job is ${url}`);
  terminal.progress("Waiting for the test job");
  const end = await until(() => deathOf(service, run));
  if (end?.conclusion === "success") return;
  throw new AfkError({
    summary: `The test job ${end ? howItDied(end) : "has not ended in an hour"}`,
    output: (await service.logOf(run, id).catch(() => [])).slice(-SHOWN_LINES).join("\n") || undefined,
    fix: `See ${url}`,
  });
}

export async function liveTest(
  context: ActionsContext,
  approve: (question: string) => Promise<void>,
): Promise<Check[]> {
  // Where one of these is missing, a pre-flight check has said why.
  const pinned = pinnedBuild(await context.workflow().catch(() => undefined));
  if (!context.config.local || pinned !== ownBuild().id) return [await checkThat(NAME, undefined)];
  await approve("Start one job on GitHub Actions, which runs the check and makes one tiny call to the agent?");
  const check = await checkThat(NAME, () => runTestJob(context));
  await tryToSwitchOff(context);
  return [check];
}
