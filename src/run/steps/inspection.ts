// A fresh, read-only session holds the diff against what was asked.
import { dirname } from "node:path";
import { count, quoted } from "../../core/text.ts";
import { inspectorOf, readerOf } from "../agents/registry.ts";
import type { SortedChange } from "../change/sorted.ts";
import { removeCheckout } from "../check/clean.ts";
import { sandboxOn } from "../check/runner.ts";
import type { Run } from "../context.ts";
import { type Finding, findingsOf, ofInspection } from "../doubts.ts";
import { Halt } from "../halt.ts";
import { inspectorsCheckout } from "../inspector/checkout.ts";
import { listedCriteria } from "../inspector/criteria.ts";
import { INSPECTION_FORM, type Inspection, inspectionIn } from "../inspector/verdict.ts";
import { judging } from "../judgement.ts";
import { inspectedSlices, inspectPrompt, wholeRequest } from "../prompts/inspect.ts";
import { listed } from "../words.ts";
import { type Answered, conversation } from "./conversation.ts";

const TRIES = 2;

/** One session, in a checkout of its own. `gaps` say why the session before it was not enough. */
async function askInspector(run: Run, change: SortedChange, gaps: Finding[]): Promise<Answered> {
  const { request, ports, log } = run;
  const agent = readerOf(request.settings);
  log.step("inspection: the inspector reads the change");
  const { clone, diff } = await inspectorsCheckout(run, change, agent, wholeRequest(run));
  try {
    // A command may have to write in order to work. Its checkout is thrown away all the same.
    const sandbox = await sandboxOn(clone, { settings: request.settings, ports, log }, !Array.isArray(agent));
    const prompt = inspectPrompt(run, change, diff, [...findingsOf(run), ...gaps]);
    const topic = { task: "inspect", label: "inspection", prompt, agent, form: INSPECTION_FORM };
    return await conversation(run, { ...topic, sandbox: async () => sandbox })().finally(sandbox.close);
  } finally {
    await removeCheckout(dirname(clone.root));
  }
}

const ofInspector = (reason: string): string => reason.replace(/^The agent/, "The inspector");

function logLineOf(verdict: Inspection | string): string {
  if (typeof verdict === "string") return `no verdict. ${verdict}`;
  const { criteria, problems } = verdict;
  const unverified = criteria.filter(({ met }) => met === null).map(({ text }) => quoted(text));
  const gap = unverified.length > 0 ? `, ${unverified.length} not verified: ${listed(unverified, 3)}` : "";
  return `${criteria.filter(({ met }) => met).length} of ${criteria.length} criteria met, ${count(problems.length, "problem")}${gap}`;
}

/** A string says why there is no verdict. */
async function inspect(run: Run, change: SortedChange): Promise<Inspection | string> {
  const criteria = listedCriteria(run.progress.work.prd, inspectedSlices(run));
  let gaps: Finding[] = [];
  try {
    for (let tries = 1; ; tries++) {
      const { result, answer, summary } = await askInspector(run, change, gaps);
      const [why = ""] = ofInspector(summary).split("\n");
      const verdict = result === "done" ? inspectionIn(answer, run.forOthers, criteria) : why;
      run.log.step(`inspection: ${logLineOf(verdict)}`);
      gaps = ofInspection(verdict);
      // A verdict that finds a fault is kept whatever it leaves unverified, since a second session might miss that fault.
      const isFinal = gaps.length === 0 || gaps.some(({ code }) => code === "unmet");
      if (isFinal || result === "timeout" || tries === TRIES) return verdict;
    }
  } catch (error) {
    // The work is all there, so a spent budget or an inspector that is signed out is a doubt, and no halt.
    if (!(error instanceof Halt) || run.signal.aborted) throw error;
    run.log.step(`inspection: ${error.stop.reason}`);
    return ofInspector(error.stop.reason);
  }
}

export const inspection = judging(
  "inspection",
  (_judgement, run) => Boolean(inspectorOf(run.request.settings)),
  inspect,
);
