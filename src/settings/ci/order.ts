// When a workflow runs, and in what order its jobs do.
import { at, entriesOf } from "../../core/json.ts";

const listOf = (value: unknown): string[] => [value ?? []].flat().map(String);

/** `merged` is for a workflow that runs only once the work is on a named branch. */
export function whenRun(workflow: unknown): "pull" | "merged" | undefined {
  const on = at(workflow, "on");
  const events = new Map(
    typeof on === "string" || Array.isArray(on) ? listOf(on).map((name) => [name, {}]) : entriesOf(on),
  );
  const filter = (event: string, key: string) => listOf(at(events.get(event), key));
  function isForCode(event: string): boolean {
    const [paths, types] = [filter(event, "paths"), filter(event, "types")];
    if (!events.has(event) || (paths.length > 0 && paths.every((path) => path.startsWith(".github/")))) return false;
    return types.length === 0 || types.includes("synchronize") || types.includes("opened");
  }
  if (isForCode("pull_request") || events.has("merge_group")) return "pull";
  if (!isForCode("push")) return undefined;
  const branches = filter("push", "branches");
  if (branches.length > 0) return branches.some((name) => /^\*+$/.test(name)) ? "pull" : "merged";
  return filter("push", "tags").length > 0 ? undefined : "pull";
}

/** Each job comes after those that it needs, and otherwise where it stands in the file. */
export function inOrder(workflow: unknown): [string, unknown][] {
  const jobs = new Map(entriesOf(at(workflow, "jobs")));
  const seen = new Set<string>();
  const visit = (id: string): [string, unknown][] =>
    seen.has(id) || !jobs.has(id) || !seen.add(id)
      ? []
      : [...listOf(at(jobs.get(id), "needs")).flatMap(visit), [id, jobs.get(id)]];
  return [...jobs.keys()].flatMap(visit);
}
