// afk's commands without their terminal: the real planner, executor, trackers and clients, on ports in memory.
import { refuseIfAny } from "../../src/core/diagnostics.ts";
import { answerable, haltOn, onlyHalt, planAnswer } from "../../src/plan/answer.ts";
import { planDestroy } from "../../src/plan/destroy.ts";
import { planRelease } from "../../src/plan/release.ts";
import { interruptedRun, planRunNow } from "../../src/plan/run-now.ts";
import { switchOffIfIdle, tick } from "../../src/runners/actions/tick.ts";
import { withAccount } from "../../src/survey/account.ts";
import { surveyImport } from "../../src/survey/importing.ts";
import { observe } from "../../src/survey/observe.ts";
import { planNight } from "../../src/survey/planning.ts";
import { observeResults, surveyReconcile } from "../../src/survey/reconcile.ts";
import { readForStopping } from "../../src/survey/stopping.ts";
import { REPO_URL, ZONE } from "../kit/fixtures.mjs";
import { ledgerOf } from "./ledger.mjs";
import { sessionOf } from "./session.mjs";

const planWith = (session, { machine }) =>
  planNight(session, { ...session.terms, selection: machine.selection, teammate: machine.fileOwner });

/** Each takes the process and the command's arguments. Those that write resolve to their outcomes. */
export const COMMANDS = {
  plan: async (process) => (await planWith(await sessionOf(process), process)).plan,

  async apply(process) {
    const session = await sessionOf(process);
    const planned = await planWith(session, process);
    process.world.invariants.planned(process, planned.plan);
    return session.carryOut(planned);
  },

  async destroy(process, { night }) {
    const session = await sessionOf(process);
    const setting = { runner: process.machine.selection.runner, hasRemoteEnv: true, named: [] };
    const { existing, failures, down } = await readForStopping(session, setting);
    const changeset = planDestroy(existing, { night, repoUrl: REPO_URL, timezone: ZONE, now: process.world.now });
    const outcomes = await session.carryOut({ changeset, existing }, down);
    return [...outcomes, ...failures.map((error) => ({ result: "failed", error }))];
  },

  async reconcile(process) {
    const session = await sessionOf(process);
    return session.carryOut(await surveyReconcile(session, ZONE));
  },

  async release(process, { prd }) {
    const session = await sessionOf(process);
    const existing = await observe(session, { pulls: false, only: [prd] });
    return session.carryOut({ changeset: planRelease(prd, existing, process.world.now, ZONE), existing });
  },

  async import(process, { prd, trigger, slot }) {
    const session = await sessionOf(process, "routines");
    const { selection } = process.machine;
    return session.carryOut(await surveyImport(session, { ...session.terms, name: prd, trigger, slot, selection }));
  },

  async answer(process, { prd, slice, text }) {
    const session = await sessionOf(process);
    const { existing } = await observeResults(session, [prd]);
    const halts = answerable(prd, existing);
    const halt = haltOn(slice, halts) ?? onlyHalt(prd, halts);
    return session.carryOut({ changeset: planAnswer(halt, text, existing, process.world.now, ZONE), existing });
  },

  /** The first job of a workflow run on Actions. Resolves to the booking that it claimed. */
  async tick(process, { run, only }) {
    const { service, ...ports } = process.world.hosting.portsOf(process, ledgerOf(process));
    const ticking = { ...ports, service: await service() };
    const { claimed } = await tick(ticking, run, only);
    if (!claimed) await switchOffIfIdle(ticking);
    return claimed;
  },

  /** The booking that `afk run` makes before it runs it. */
  async run(process, { prd, runner = "local" }) {
    const session = await sessionOf(process, runner);
    const observed = await observe(session, { only: [prd] });
    const { existing, failures } = await withAccount(session, observed, { runners: [runner], entries: [] });
    refuseIfAny(failures);
    const trigger = interruptedRun(prd, existing);
    if (trigger) return [{ result: "done", trigger }];
    const { changeset } = planRunNow([prd], { ...session.terms, existing, now: process.world.now });
    return session.carryOut({ changeset, existing });
  },
};
