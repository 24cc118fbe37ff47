// A fresh, read-only session holds the diff against what was asked.
import { dirname } from "node:path";
import { count } from "../../core/text.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { inspectorOf } from "../agents/registry.ts";
import type { SortedChange } from "../change/sorted.ts";
import { removeCheckout } from "../check/clean.ts";
import { sandboxOn } from "../check/runner.ts";
import type { Run } from "../context.ts";
import { findingsOf } from "../doubts.ts";
import { Halt } from "../halt.ts";
import { inspectorsCheckout } from "../inspector/checkout.ts";
import { listedCriteria } from "../inspector/criteria.ts";
import { INSPECTION_FORM, type Inspection, inspectionIn } from "../inspector/verdict.ts";
import { judging } from "../judgement.ts";
import { inspectedSlices, inspectPrompt, wholeRequest } from "../prompts/inspect.ts";
import { conversation } from "./conversation.ts";

const TRIES = 2;

/** One session. A string says why it gave no verdict. */
async function inspectOnce(run: Run, change: SortedChange, agent: LocalSettings["agent"]) {
  const { request, ports, log } = run;
  const { clone, diff } = await inspectorsCheckout(run, change, agent, wholeRequest(run));
  try {
    // A command may have to write in order to work. Its checkout is thrown away all the same.
    const sandbox = await sandboxOn(clone, { settings: request.settings, ports, log }, !Array.isArray(agent));
    const prompt = inspectPrompt(run, change, diff, findingsOf(run));
    const topic = { task: "inspect", label: "inspection", prompt, agent, form: INSPECTION_FORM };
    const reply = await conversation(run, { ...topic, sandbox: async () => sandbox })().finally(sandbox.close);
    if (reply.result === "done")
      return { verdict: inspectionIn(reply.answer, run.forOthers, listedCriteria(inspectedSlices(run))) };
    const [why = ""] = reply.summary.replace(/^The agent/, "The inspector").split("\n");
    return { verdict: why, isFinal: reply.result === "timeout" };
  } finally {
    await removeCheckout(dirname(clone.root));
  }
}

function toldOf(verdict: Inspection | string): string {
  if (typeof verdict === "string") return `no verdict. ${verdict}`;
  const { criteria, problems, omitted = [] } = verdict;
  const gap = omitted.length > 0 ? `, and no word on ${omitted.length} that the slices list` : "";
  return `${criteria.filter(({ met }) => met).length} of ${criteria.length} criteria met, ${count(problems.length, "problem")}${gap}`;
}

/** A verdict that finds a fault is kept even where it omits a criterion, since a second session might miss that fault. */
function needsAnotherTry(verdict: Inspection | string): boolean {
  if (typeof verdict === "string") return true;
  const { criteria, problems, omitted = [] } = verdict;
  return omitted.length > 0 && problems.length === 0 && criteria.every(({ met }) => met);
}

async function inspect(run: Run, change: SortedChange, agent: LocalSettings["agent"]): Promise<Inspection | string> {
  for (let tries = 1; ; tries++) {
    run.log.step("inspection: the inspector reads the change");
    const { verdict, isFinal } = await inspectOnce(run, change, agent);
    run.log.step(`inspection: ${toldOf(verdict)}`);
    if (!needsAnotherTry(verdict) || isFinal || tries === TRIES) return verdict;
  }
}

export const inspection = judging(
  "inspection",
  ({ request }) => inspectorOf(request.settings) !== undefined,
  async (run, change) => {
    const inspector = inspectorOf(run.request.settings);
    try {
      return inspector && (await inspect(run, change, inspector));
    } catch (error) {
      // The work is all there, so a spent budget or an inspector that is signed out is a doubt, and no halt.
      if (!(error instanceof Halt) || run.signal.aborted) throw error;
      run.log.step(`inspection: ${error.stop.reason}`);
      return error.stop.reason.replace(/^The agent/, "The inspector");
    }
  },
);
