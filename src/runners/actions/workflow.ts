// Reading the repo's workflow file, and renewing it with the user's own parts kept.
import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isScalar, isSeq, parseDocument, type YAMLSeq } from "yaml";
import { AfkError } from "../../core/diagnostics.ts";
import { at, listAt, textAt } from "../../core/json.ts";
import { AGENT_KEYS } from "./agents.ts";
import { WORKFLOW } from "./names.ts";
import { template, type WorkflowTerms } from "./template.ts";

type Path = (string | number)[];

/** The variables of the step afk-run that the user cannot replace. */
const AFKS_VARIABLES = ["AFK_BOOKING", "AFK_STARTS_CI", "GH_TOKEN"];

function read(text: string): Document {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) {
    const summary = `${WORKFLOW} is not valid YAML`;
    throw new AfkError({ summary, output: error.message, fix: "Mend it, or delete it and run afk setup." });
  }
  if (document.hasIn(["env", "AFK_BUILD"])) return document;
  throw new AfkError({
    summary: `${WORKFLOW} is not afk's workflow`,
    detail: "It has no AFK_BUILD in its env, and afk needs that file name.",
    fix: "Rename or delete the file, then run afk setup.",
  });
}

export const pinnedBuild = (text = ""): string | undefined => text.match(/^\s+AFK_BUILD: *["']?([0-9a-f]{40})\b/m)?.[1];

const idOf = (step: unknown): string | undefined => (isMap(step) ? `${step.get("id") ?? ""}` : undefined);

const isAfks = (step: unknown): boolean => idOf(step)?.startsWith("afk-") ?? false;

/** Copies the keys of one map that the template lacks, and those for which the user's value `wins`. */
function keepKeys(old: Document, fresh: Document, [from, to]: [Path, Path], wins = (_key: string) => false): void {
  const [source, target] = [old.getIn(from, true), fresh.getIn(to, true)];
  if (!isMap(source) || !isMap(target)) return;
  for (const pair of source.items) {
    const key = String(pair.key);
    if (!target.has(key)) target.add(pair);
    else if (wins(key)) target.set(key, pair.value);
  }
}

/** Each step of the user's follows the same step of afk's as before, or the nearest one above that is still there. */
function keepSteps(old: YAMLSeq, fresh: YAMLSeq): void {
  let place = 0;
  for (const step of old.items) {
    if (!isAfks(step)) {
      fresh.items.splice(place++, 0, step);
      continue;
    }
    const index = fresh.items.findIndex((each) => idOf(each) === idOf(step));
    const renewed = fresh.items[index];
    if (!isMap(step) || !isMap(renewed)) continue;
    place = index + 1;
    // Dependabot may have moved one of GitHub's actions to a newer version.
    const uses = step.get("uses", true);
    const actionOf = (name: unknown) => `${name}`.split("@")[0];
    if (isScalar(uses) && actionOf(uses.value) === actionOf(renewed.get("uses"))) renewed.set("uses", uses);
  }
}

function envOfRun(document: Document): Path {
  const steps = document.getIn(["jobs", "run", "steps"]);
  const index = isSeq(steps) ? steps.items.findIndex((step) => idOf(step) === "afk-run") : -1;
  return ["jobs", "run", "steps", index, "env"];
}

function keepOwnParts(old: Document, fresh: Document): void {
  const keep = (path: Path, wins?: (key: string) => boolean) => keepKeys(old, fresh, [path, path], wins);
  for (const path of [[], ["env"], ["jobs"], ["jobs", "run", "permissions"]]) keep(path);
  const schedule = old.getIn(["on", "schedule"], true);
  if (isSeq(schedule) && schedule.items.length > 0) fresh.setIn(["on", "schedule"], schedule);

  const [from, to] = [envOfRun(old), envOfRun(fresh)];
  const unused = AGENT_KEYS.filter((key) => !fresh.hasIn([...to, key]));
  keepKeys(old, fresh, [from, to], (key) => !AFKS_VARIABLES.includes(key));
  for (const key of unused) fresh.deleteIn([...to, key]);
  // The step's own line would hide a value that the user gives the whole job.
  for (const name of keysAt(old.toJS(), ["jobs", "run", "env"]))
    if (!AFKS_VARIABLES.includes(name)) fresh.deleteIn([...to, name]);

  for (const job of ["tick", "run"]) {
    keep(["jobs", job], (key) => key === "runs-on");
    const [before, after] = [old, fresh].map((document) => document.getIn(["jobs", job, "steps"]));
    if (isSeq(before) && isSeq(after)) keepSteps(before, after);
  }
}

const keysAt = (value: unknown, path: Path): string[] => Object.keys(at(value, ...path) ?? {});

/** The text itself where it needs no change, however it is laid out. */
export function renewed(text: string | undefined, terms: WorkflowTerms): string {
  if (!text?.trim()) return template(terms);
  const [old, fresh] = [read(text), parseDocument(template(terms))];
  const before = old.toJS();
  keepOwnParts(old, fresh);
  if (isDeepStrictEqual(before, fresh.toJS())) return text;
  const written = fresh.toString({ lineWidth: 0, flowCollectionPadding: false });
  return text.includes("\r\n") ? written.replace(/\r?\n/g, "\r\n") : written;
}

interface RunJob {
  /** What the step afk-run has as its variables. */
  variables: Record<string, unknown>;
  /** It names one of GitHub's environments, which has secrets of its own. */
  hasEnvironment: boolean;
}

export function runJobOf(text: string): RunJob {
  const workflow = read(text).toJS();
  const job = at(workflow, "jobs", "run");
  const step = listAt(job, "steps").find((each) => textAt(each, "id") === "afk-run");
  const variables = Object.assign({}, ...[workflow, job, step].map((level) => at(level, "env")));
  return { variables, hasEnvironment: at(job, "environment") !== undefined };
}
