import { localTime } from "../core/zone.ts";
import type { Cancel, Change, Create, Drift, Hold, Plan, Revision } from "../generated/schemas.ts";
import { paint, type Style } from "./style.ts";

const SIGNS: Record<Change["action"], [Style, string]> = {
  create: ["green", "+"],
  move: ["yellow", "~"],
  repair: ["yellow", "!"],
  cancel: ["red", "-"],
};

const DRIFT: Record<Drift, string> = {
  "routine-gone": "its routine is gone: create a new one",
  "routine-off": "its routine is switched off: arm it",
  "routine-retimed": "its routine was retimed: set its time again",
  "routine-edited": "its routine's prompt, repo, environment or model differs: rewrite it",
  "connectors-attached": "its routine has connectors: clear them",
  "entry-released": "its ledger entry was released: restore it",
  "row-missing": "its row in the night's manifest is missing: add it",
  "claim-missing": "its claim is missing from the tracker: claim it again",
};

const CAUSES: Record<Cancel["cause"], string> = {
  removed: "cancel, as it is no longer in the file",
  overflow: "cancel, as it is pushed into overflow",
  unfinished: "cancel what an earlier run left unfinished",
  asked: "cancel the booking",
};

export const signOf = (action: Change["action"]): string => paint(...SIGNS[action]);

export const timeOf = (instant: string | null | undefined, zone: string): string =>
  instant ? localTime(Date.parse(instant), zone) : "--:--";

const holdSteps = ({ night, trigger }: Hold): string[] => [
  ...(trigger ? [`disarm ${trigger}`] : []),
  `release the entry of ${night}`,
];

function createSteps({ prd, state, request, replaces, reuses }: Create, { night, selection }: Plan): string[] {
  const takesOver = replaces.length > 0 ? [`take over a stale claim: ${replaces.flatMap(holdSteps).join(", ")}`] : [];
  const claim = selection.claims === "ledger" ? "claim" : `claim ${state} → scheduled`;
  const routine = reuses ? `reuse routine ${reuses}` : `routine ${request.name}`;
  return [...takesOver, `${claim} · ${routine}`, `ledger .afk-runs/${night}/${prd}.md`];
}

function revisionSteps({ action, from, slot, trigger, drift }: Revision, zone: string): string[] {
  const move = action === "move" ? [`move ${trigger} to ${timeOf(slot, zone)}, was ${timeOf(from, zone)}`] : [];
  return [...move, ...drift.map((cause) => DRIFT[cause])];
}

export const cancelSteps = ({ cause, holds }: Cancel): string[] => [
  `${CAUSES[cause]}: ${[...holds.flatMap(holdSteps), "release the claim"].join(", ")}`,
];

/** What apply does for the change, in words. */
export function stepsOf(change: Change, plan: Plan): string[] {
  if (change.action === "create") return createSteps(change, plan);
  if (change.action === "cancel") return cancelSteps(change);
  return revisionSteps(change, plan.selection.timezone);
}
