// Each change of a night's plan, in words.
import { oneLine } from "../core/text.ts";
import { localTime } from "../core/zone.ts";
import type { Cancel, Change, Create, Drift, Revision, Wishes } from "../generated/schemas.ts";
import type { Cancellation } from "../plan/changeset.ts";
import { rulesOf, runnerFor } from "../runners/index.ts";
import type { RunnerModule } from "../runners/module.ts";
import { paint, type Style } from "./style.ts";

const SIGNS: Record<Change["action"], [Style, string]> = {
  create: ["green", "+"],
  move: ["yellow", "~"],
  repair: ["yellow", "!"],
  cancel: ["red", "-"],
};

const driftWords = ({ rules: { noun }, words }: RunnerModule): Record<Drift, string> => ({
  "routine-gone": `its ${noun} is gone: create a new one`,
  "routine-off": `its ${noun} is switched off: arm it`,
  "routine-retimed": `its ${noun} has another time: set it again`,
  "routine-edited": `its ${noun}'s prompt, model, repo or environment differs: rewrite it`,
  "connectors-attached": `its ${noun} has connectors: clear them`,
  "settings-changed": "afk.yaml has changed: store the new settings",
  "outsider-edited": "an outsider has written or changed its text: approve that as it is now",
  "runner-stopped": `${words.unattended?.why}: start it again`,
  "entry-released": "its ledger entry was released: restore it",
  "row-missing": "its row in the night's manifest is missing: add it",
  "claim-missing": "its claim is missing from the tracker: claim it again",
});

const CAUSES: Record<Cancel["cause"], string> = {
  removed: "cancel, as it is no longer in the file",
  overflow: "cancel, as it is pushed into overflow",
  held: "cancel, as it was closed or put on hold",
  unfinished: "cancel what an earlier command left unfinished",
  asked: "cancel the booking",
};

export const signOf = (action: Change["action"]): string => paint(...SIGNS[action]);

export const timeOf = (instant: string | null | undefined, zone: string): string =>
  instant ? localTime(Date.parse(instant), zone) : "--:--";

/** Such as `Thu 14 Jan`. */
export const nightName = (night: string): string => new Date(night).toUTCString().slice(0, 11).replace(/, 0?/, " ");

/** Only what it does beyond what every new booking does. */
function createSteps({ request, replaces, reuses, reconciles = [] }: Create): string[] {
  return [
    ...reconciles.map((night) => `reconcile its run of ${nightName(night)}`),
    ...replaces.map(({ night, trigger, early }) => {
      const what = early ? "replace its booking" : "take over its stale claim";
      return `${what} of ${nightName(night)}${trigger ? `, and switch off ${trigger}` : ""}`;
    }),
    ...(reuses ? [`reuse the ${rulesOf(request).noun} ${reuses}`] : []),
  ];
}

function revisionSteps({ action, from, slot, trigger, drift }: Revision, zone: string): string[] {
  const move = action === "move" ? [`move to ${timeOf(slot, zone)}, was ${timeOf(from, zone)}`] : [];
  return [...move, ...drift.map((cause) => driftWords(runnerFor(trigger))[cause])];
}

function cancelSteps({ cause, holds, keepsClaim }: Cancellation): string[] {
  if (keepsClaim) return holds.map(({ trigger }) => `switch off ${trigger}, and leave its claim`);
  const triggers = holds.flatMap(({ trigger }) => (trigger ? `switch off ${trigger}, ` : []));
  return [`${CAUSES[cause]}: ${triggers.join("")}release its claim`];
}

/** What a person lets one run do beyond the usual. */
export const allowancesOf = ({ unlock = [], mend }: Wishes): string[] => [
  ...(unlock.length > 0 ? [`unlock ${oneLine(unlock.join(", "))}, with no scan for secrets there`] : []),
  ...(mend ? ["start even if the check fails on the base"] : []),
];

export function stepsOf(change: Change | Cancellation, zone: string): string[] {
  if (change.action === "create") return createSteps(change);
  return change.action === "cancel" ? cancelSteps(change) : revisionSteps(change, zone);
}
