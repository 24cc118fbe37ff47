// Armed triggers of this repo that the ledger does not know.
import { iso } from "../core/time.ts";
import type { Hold } from "../generated/schemas.ts";
import { sameRepo } from "../model/job.ts";
import { nightOf } from "../model/night.ts";
import { runnerFor } from "../runners/index.ts";
import type { Trigger } from "../runners/runner.ts";
import { armedAt } from "./bookings.ts";
import type { Existing } from "./existing.ts";

export const unrecordedIn = ({ account, entries }: Existing, repoUrl: string): Trigger[] =>
  account.triggers.filter(
    (each) =>
      each.enabled &&
      each.prd !== undefined &&
      sameRepo(each.repoUrl, repoUrl) &&
      !entries.some(({ trigger }) => trigger === each.id),
  );

/** A routine's worker takes any claim on its PRD. A local booking starts only where the ledger names it. */
export const startsWithoutEntry = ({ id }: Trigger): boolean => !runnerFor(id).traits.ownRun;

export const unrecordedOf = (prd: string, repoUrl: string, existing: Existing): Trigger[] =>
  unrecordedIn(existing, repoUrl).filter((unrecorded) => unrecorded.prd === prd);

export function holdOfUnrecorded(unrecorded: Trigger, timezone: string): Hold {
  const due = armedAt(unrecorded) ?? 0;
  return { night: nightOf(due, timezone), trigger: unrecorded.id, armedAt: iso(due) };
}
