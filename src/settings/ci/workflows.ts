// The steps that GitHub Actions runs on a pull request, with the repo's own workflows and actions that they call.
import { posix } from "node:path";
import { parse } from "yaml";
import { at, entriesOf, listAt, textAt } from "../../core/json.ts";
import { quietly } from "../../core/quietly.ts";
import { type Contexts, evaluated, filledIn, isUnknown, mayHold, ON_A_PULL_REQUEST } from "./expressions.ts";
import { isUnreleased, platformOf, rowsOf } from "./matrix.ts";
import { inOrder, whenRun } from "./order.ts";
import { type Project, pathOf } from "./project.ts";

export type Variables = Record<string, string>;

/** Expressions are filled in, except those that only CI knows. */
export interface CiStep {
  /** Such as "ci.yml: test". */
  from: string;
  name?: string;
  run?: string;
  uses?: string;
  with: Variables;
  folder: string;
  /** Those of the workflow and the job. */
  jobEnv: Variables;
  env: Variables;
}

export interface CiService {
  image: string;
  port?: string;
}

/** One row of a job's matrix. */
export interface CiJob {
  from: string;
  steps: CiStep[];
  services: CiService[];
}

export interface LeftOut {
  what: string;
  from: string;
  why: string;
}

/** As `what`, it stands for all of the job or file that `from` names. */
export const WHOLE = "all of it";

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const LONGEST_FILE = 500_000;
/** These two limits stop the reading of an action or a workflow that calls itself. */
const DEEPEST_CALL = 4;
const MOST_STEPS = 5000;

export function readYamlFile({ read }: Project, path: string): unknown {
  const text = read(path) ?? "";
  if (text.length > LONGEST_FILE) return undefined;
  return quietly(() => parse(text, { merge: true, uniqueKeys: false, logLevel: "error" }));
}

const variablesOf = (map: unknown, contexts: Contexts): Variables =>
  Object.fromEntries(entriesOf(map).map(([name, value]) => [name, filledIn(value, contexts)]));

const inputsOf = (declared: unknown, given: unknown, contexts: Contexts): Contexts =>
  Object.fromEntries(
    [...entriesOf(declared).map(([name, input]) => [name, at(input, "default")]), ...entriesOf(given)].map(
      ([name, value]) => [name, typeof value === "string" ? filledIn(value, contexts) : value],
    ),
  );

const mayFail = (part: unknown, contexts: Contexts): boolean =>
  evaluated(at(part, "continue-on-error"), contexts) === true;

const servicesOf = (job: unknown, contexts: Contexts): CiService[] =>
  entriesOf(at(job, "services")).map(([name, service]) => ({
    image: filledIn(at(service, "image"), contexts).match(/([\w.-]+)(:[^/]*)?$/)?.[1] ?? name,
    port: filledIn(listAt(service, "ports")[0], contexts).match(/^(?:[\d.]+\.\d+:)?(\d+)/)?.[1],
  }));

/** What a step inherits from its job, or from the step that calls its action. */
interface StepCaller {
  from: string;
  contexts: Contexts;
  jobEnv: Variables;
  env: Variables;
  /** `defaults.run` */
  defaults: unknown;
  depth: number;
}

export function readWorkflows(project: Project): { jobs: CiJob[]; leftOut: LeftOut[] } {
  const jobs: CiJob[] = [];
  const leftOut: LeftOut[] = [];
  let stepsRead = 0;

  function readStep(step: unknown, caller: StepCaller): CiStep[] {
    const { from, jobEnv, defaults, depth } = caller;
    if (++stepsRead > MOST_STEPS || !mayHold(at(step, "if"), caller.contexts)) return [];
    const env = { ...caller.env, ...variablesOf(at(step, "env"), caller.contexts) };
    const contexts = { ...caller.contexts, env: { ...jobEnv, ...env } };
    const setting = (key: string) => filledIn(at(step, key) ?? at(defaults, key), contexts);
    const [run, uses] = [filledIn(at(step, "run"), contexts), textAt(step, "uses")];
    function leave(why: string): CiStep[] {
      leftOut.push({ what: uses ?? run, from, why });
      return [];
    }

    if (mayFail(step, contexts)) return uses ? [] : leave("may fail in CI too");
    if (!uses && !/^((ba)?sh\b|$)/.test(setting("shell"))) return leave("is no shell command");
    if (!uses?.startsWith("./")) {
      const folder = pathOf(uses ? "" : setting("working-directory"));
      const given = variablesOf(at(step, "with"), contexts);
      return [{ from, name: textAt(step, "name"), run, uses, with: given, folder, jobEnv, env }];
    }
    const action = ["action.yml", "action.yaml"].map((name) => readYamlFile(project, pathOf(uses, name))).find(Boolean);
    if (at(action, "runs", "using") !== "composite" || depth >= DEEPEST_CALL) return leave("is an action");
    const inputs = inputsOf(at(action, "inputs"), at(step, "with"), contexts);
    const inside = { ...caller, env, contexts: { ...contexts, inputs }, defaults: undefined, depth: depth + 1 };
    return listAt(action, "runs", "steps").flatMap((each) => readStep(each, inside));
  }

  /** Returns why the whole job is left out, if it is. */
  function readJob(job: unknown, workflow: unknown, from: string, outer: Contexts, depth: number): string | undefined {
    if (!mayHold(at(job, "if"), outer)) return undefined;
    if (at(job, "environment")) return "deploys or publishes";
    const all = rowsOf(job, outer);
    if (!all) return "has a matrix that only CI knows";
    const runsOn = (matrix: unknown) => filledIn(JSON.stringify(at(job, "runs-on")), { ...outer, matrix });
    const onLinux = all.filter((row) => !/windows|mac/i.test(runsOn(row).replace(/\$\{\{.*\}\}/, "")));
    if (onLinux.length === 0) return "runs on another system";
    const rows = onLinux.filter((matrix) => !isUnreleased(matrix) && !mayFail(job, { ...outer, matrix }));
    if (rows.length === 0) return "may fail in CI too";

    // Every row of one platform is read. Of the other platforms, only the steps that no row has run so far are.
    const platforms = [...new Set(rows.map(platformOf))];
    const platform = platforms.find((each) => each.includes("stable")) ?? platforms[0];
    const isMain = (row: (typeof rows)[number]) => platformOf(row) === platform;
    const hasRun = new Set<unknown>();
    for (const matrix of rows.toSorted((a, b) => Number(isMain(b)) - Number(isMain(a)))) {
      const shared = variablesOf(at(workflow, "env"), outer);
      const jobEnv = { ...shared, ...variablesOf(at(job, "env"), { ...outer, matrix, env: shared }) };
      const contexts = { ...outer, matrix, env: jobEnv };
      const uses = textAt(job, "uses");
      if (uses) {
        const called = uses.startsWith("./") && depth < DEEPEST_CALL && readYamlFile(project, pathOf(uses));
        if (!called) return "is another repo's workflow";
        const inputs = inputsOf(at(called, "on", "workflow_call", "inputs"), at(job, "with"), contexts);
        if (isMain(matrix) && ++stepsRead < MOST_STEPS) readWorkflow(uses, called, { ...outer, inputs }, depth + 1);
        continue;
      }
      const defaults = Object.fromEntries([workflow, job].flatMap((part) => entriesOf(at(part, "defaults", "run"))));
      const steps = listAt(job, "steps").flatMap((step) => {
        const isRepeat = !isMain(matrix) && hasRun.has(step);
        const read = isRepeat ? [] : readStep(step, { from, contexts, jobEnv, env: {}, defaults, depth });
        if (read.length > 0) hasRun.add(step);
        return read;
      });
      jobs.push({ from, steps, services: servicesOf(job, contexts).filter(({ image }) => !isUnknown(image)) });
    }
    return undefined;
  }

  function readWorkflow(path: string, workflow: unknown, contexts: Contexts, depth: number): void {
    for (const [id, job] of inOrder(workflow)) {
      const from = `${posix.basename(path)}: ${id}`;
      const why = readJob(job, workflow, from, contexts, depth);
      if (why) leftOut.push({ what: WHOLE, from, why });
    }
  }

  const files = project.files
    .filter((path) => WORKFLOW.test(path))
    .map((path) => ({ path, data: readYamlFile(project, path) }));
  for (const { path, data } of files)
    if (data === undefined) leftOut.push({ what: WHOLE, from: posix.basename(path), why: "cannot be read as YAML" });
  const when = files.some(({ data }) => whenRun(data) === "pull") ? "pull" : "merged";
  for (const { path, data } of files)
    if (whenRun(data) === when) readWorkflow(path, data, { ...ON_A_PULL_REQUEST, inputs: {} }, 0);
  return { jobs, leftOut };
}
