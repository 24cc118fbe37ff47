import { existsSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import type { Plan } from "../generated/schemas.ts";
import { departures } from "../plan/saved.ts";
import { readSelection } from "../settings/selection/read.ts";
import type { PlannedNight } from "./planning.ts";
import { type Desired, reviewNight } from "./review.ts";
import type { Session } from "./session.ts";

/** The file as it is now, so that an edit since the review is noticed; where it is gone, the plan's copy. */
export function desiredFor(root: string, { selection }: Plan): Desired {
  return existsSync(join(root, selection.file)) ? readSelection(root, selection.file) : { selection, problems: [] };
}

/** Plans again, and goes on only where that gives the changes that were reviewed. */
export async function planAsReviewed(session: Session, desired: Desired, reviewed: Plan): Promise<PlannedNight> {
  const planned = await reviewNight(session, desired, reviewed);
  const moved = departures(reviewed, planned.plan);
  if (moved.length === 0) return planned;
  throw new AfkError({
    summary: "The reviewed plan no longer holds, so nothing was changed",
    detail: moved.map((line) => `${line}.`).join("\n"),
    fix: "Review a fresh one:",
    command: "afk plan",
  });
}
