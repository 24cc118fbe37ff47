import { inZone } from "../core/zone.ts";
import type { Change, Plan } from "../generated/schemas.ts";
import { rulesOf } from "../runners/index.ts";

const substanceOf = ({ request }: Change) => request && rulesOf(request).substanceOf(request);

function fateOf(prd: string, plan: Plan): string {
  const row = plan.timetable.find((each) => each.prd === prd && each.status !== "elsewhere");
  return row
    ? `runs at ${inZone(Date.parse(row.slot), plan.selection.timezone).toFormat("ccc HH:mm")}`
    : "is not booked";
}

/** How a fresh plan departs from one that was reviewed. A reviewed change that has been made since is no departure. */
export function departures(saved: Plan, fresh: Plan): string[] {
  const settings = (plan: Plan) => ({
    repo: plan.repo,
    night: plan.night,
    runner: plan.selection.runner,
    connectors: plan.selection.connectors,
    claims: plan.selection.claims,
  });
  const now: Record<string, string> = settings(fresh);
  const moved = Object.entries(settings(saved))
    .filter(([key, value]) => now[key] !== value)
    .map(([key, value]) => `${key} was ${value} and is now ${now[key]}`);

  for (const prd of new Set([...saved.changes, ...fresh.changes].map((change) => change.prd))) {
    const [before, after] = [saved, fresh].map(({ changes }) => changes.find((change) => change.prd === prd));
    const [was, is] = [fateOf(prd, saved), fateOf(prd, fresh)];
    if (was !== is) moved.push(`${prd} ${was} in the reviewed plan, but ${is} in a fresh one`);
    else if (after && !before) moved.push(`${prd} now needs a ${after.action}`);
    else if (after && before && after.action !== before.action && after.action !== "repair")
      moved.push(`${prd} needed a ${before.action}, and now needs a ${after.action}`);
    else if (after && before && substanceOf(after) !== substanceOf(before))
      moved.push(`${prd} would get another prompt, model, environment or command`);
  }
  return moved;
}
