import type { ShownRun } from "../generated/schemas.ts";
import { slicesNamed } from "../history/runs.ts";
import type { Entry } from "../model/entry.ts";
import type { Prd } from "../model/prd.ts";
import type { Pull } from "../model/pull.ts";
import type { RunFacts } from "./facts.ts";

const reviewFailed = ({ body }: Pull): boolean =>
  body.split("\n").some((line) => line.startsWith("#") && /integration review failed/i.test(line));

/** The most demanding `verify-after` among the slices that the run closed; the ready ones where it names none. */
function checkWanted(entry: Entry, prd: Prd | undefined): ShownRun["attention"] {
  const closed = slicesNamed(prd, entry.closed);
  const slices = closed.length > 0 ? closed : (prd?.slices.filter((slice) => slice.ready) ?? []);
  return (["staging", "local-run"] as const).find((tag) => slices.some((slice) => slice.verifyAfter === tag)) ?? "ci";
}

export function attentionOf({ entry, state, prd, pull }: RunFacts, pr: ShownRun["pr"]): ShownRun["attention"] {
  if (state === "done") {
    if (pr?.state === "merged" || pr?.state === "closed") return "none";
    if (pull && reviewFailed(pull)) return "integration-review";
    return pr?.ci === "failed" ? "red-ci" : checkWanted(entry, prd);
  }
  if (entry.reconciled || state === "waiting" || state === "running") return "none";
  return entry.phase === "ended" ? "halted" : "no-result";
}
