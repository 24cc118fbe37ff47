// `afk doctor --live`: every call of a booking, and one run, on a routine that changes nothing.

import { v4 as uuid } from "uuid";
import { checkOf } from "../../core/checks.ts";
import { AfkError, diagnosticsOf } from "../../core/diagnostics.ts";
import { repeat } from "../../core/retry.ts";
import { DAY, iso, MINUTE } from "../../core/time.ts";
import type { Check } from "../../generated/schemas.ts";
import type { RunnerEnvironment } from "../module.ts";
import type { TriggerDifference } from "../runner.ts";
import type { Routines } from "./client.ts";
import { differences } from "./compare.ts";
import { PROBES, probeProblem, probePrompt, probeResult } from "./probe.ts";
import { routineBody } from "./request.ts";
import { routineUrl, sessionUrl } from "./routines.ts";
import { hasEnded, serviceSays } from "./run-state.ts";

export interface TestSite {
  repoUrl: string;
  environment: string | undefined;
}

interface LiveTestPorts extends Pick<RunnerEnvironment, "clock" | "terminal"> {
  routines: Routines;
  /** The version of claude. Each check names it, for a bug report. */
  version: string;
  approve(question: string): Promise<void>;
}

/** Not a worker's name, or plans would keep their slots two hours away from it. */
const NAME = "afk-doctor-test";
const QUESTION = "Create a harmless test routine on your account, arm and disarm it, then run it once in the cloud?";
const REPORT_IT = "Report it with this output.";
const PAUSE = 15_000;
const LONGEST_RUN = 5 * MINUTE;

const STEPS = {
  create: "create a routine a year ahead",
  read: "read it back",
  arm: "arm it, and compare the echo",
  disarm: "disarm it",
  run: "run it once, and read its log",
};

function expectNone(wrong: TriggerDifference[]): void {
  if (wrong.length === 0) return;
  throw new AfkError({
    summary: "The service does not show the routine as afk sent it",
    detail: wrong.map(({ message }) => message).join(" "),
    fix: `afk cannot book a night on this account. ${REPORT_IT}`,
  });
}

/** Fires it, and waits for the line with its findings. The log itself is private, and stays out of the checks. */
async function runOnce({ routines, clock, terminal }: LiveTestPorts, trigger: string) {
  const session = await routines.run(trigger);
  terminal.notice(`The test run is at ${sessionUrl(session)}`);
  async function look() {
    // In this order, so that the log of a run that has ended is whole.
    const routine = await routines.get(trigger);
    const result = probeResult((await routines.runLog(session)).text);
    return { routine, result, ended: !routine || hasEnded(routine) };
  }
  const { routine, result, ended } = await repeat(
    look,
    (seen, looks) => !seen.result && !seen.ended && looks * PAUSE < LONGEST_RUN && PAUSE,
    clock,
  );
  if (result) return result;
  throw new AfkError({
    summary: `The test run ${ended ? "ended without a result" : `gave no result in ${LONGEST_RUN / MINUTE} minutes`}`,
    detail: routine && serviceSays(routine),
    fix: "Open the run's page. It may wait for a permission, or its environment's setup script may have failed.",
  });
}

/** With no site, every step is skipped. */
export async function liveTest(ports: LiveTestPorts, site: TestSite | undefined): Promise<Check[]> {
  const { routines, clock, terminal, version } = ports;
  const nameOf = (step: string) => `Live, claude ${version}: ${step}`;
  const checks = new Map<string, Check>();
  const record = (step: string, problems?: Check["problems"]) => checks.set(step, checkOf(nameOf(step), problems));
  for (const skipped of [...Object.values(STEPS), ...PROBES.map(({ name }) => name)]) record(skipped);
  async function step<T>(what: string, action: () => Promise<T>): Promise<T | undefined> {
    terminal.progress(nameOf(what));
    record(what, []);
    return action().catch((error) => void record(what, diagnosticsOf(error)));
  }

  if (!site?.environment) return [...checks.values()];
  await ports.approve(QUESTION);
  const slot = iso(clock.now() - (clock.now() % MINUTE) + 365 * DAY);
  const order = { prd: "", slot, prompt: probePrompt(site.repoUrl), uuid: uuid() };
  const body = { ...routineBody({ ...order, repoUrl: site.repoUrl, environment: site.environment }), name: NAME };

  const created = await step(STEPS.create, () => routines.create(body));
  if (!created) return [...checks.values()];
  const url = routineUrl(created.id);
  // Said at once, so that an interrupted test leaves no routine unknown.
  terminal.notice(`afk cannot delete the test routine. Do so afterwards at ${url}`);

  await step(STEPS.read, async () => {
    const routine = await routines.get(created.id);
    if (!routine) throw new AfkError({ summary: "The service does not find the routine that it has just created" });
    expectNone(differences(routine, body, { clearConnectors: false }).filter(({ field }) => field !== "enabled"));
  });
  const passed = (what: string) => checks.get(what)?.result === "passed";
  if (passed(STEPS.read)) {
    const options = { clearConnectors: true, rewrite: false };
    await step(STEPS.arm, async () =>
      expectNone(differences(await routines.arm(created.id, body, options), body, options)),
    );
  }
  await step(STEPS.disarm, () =>
    routines.disarm(created.id).catch((error) => {
      const armed = { summary: "The test routine may be armed", fix: `Delete it at ${url}` };
      throw new AfkError(...diagnosticsOf(error), armed);
    }),
  );
  // It runs only once it is known to hold afk's prompt and none of the account's connectors.
  const result = passed(STEPS.arm) && passed(STEPS.disarm) && (await step(STEPS.run, () => runOnce(ports, created.id)));
  if (result) for (const probe of PROBES) record(probe.name, probeProblem(probe, result));
  return [...checks.values()];
}
