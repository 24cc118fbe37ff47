// What the account's usage means for a night. At a limit the service rejects a run, unless extra usage is on.

import { at, textAt } from "../../core/json.ts";
import { count } from "../../core/text.ts";
import { parseInstant } from "../../core/time.ts";
import { inZone, machineZone } from "../../core/zone.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import type { Outlook } from "../runner.ts";

const WINDOWS = { five_hour: "five-hour", seven_day: "weekly" };
/** From this percentage on, a night's work is likely to reach the limit. */
const NEARLY = 90;
const USAGE_PAGE = "https://claude.ai/settings/usage";

function warningFor(name: string, window: unknown, paid: boolean, slots: number[]): Diagnostic[] {
  const used = at(window, "utilization");
  if (typeof used !== "number" || used < NEARLY) return [];
  const resets = parseInstant(textAt(window, "resets_at"));
  // With no time given, only the weekly limit can be expected to last until the night.
  const hit = slots.filter((slot) => (resets === undefined ? name === WINDOWS.seven_day : slot < resets));
  if (hit.length === 0) return [];

  const reached = used >= 100;
  const state = reached
    ? `has reached its ${name} usage limit`
    : `has used ${Math.floor(used)}% of its ${name} usage limit`;
  const runs = `${count(hit.length, "run")} ${reached ? "would" : "may"}`;
  const effect = paid ? "be billed as paid extra usage" : reached ? "be rejected" : "be cut off";
  const reset =
    resets === undefined ? "" : `It resets on ${inZone(resets, machineZone()).toFormat("ccc d LLL 'at' HH:mm")}. `;
  return [
    {
      summary: `The Claude account ${state}`,
      detail: `${reset}Until then, ${runs} ${effect}.`,
      fix: `Book a time after the reset, or turn extra usage ${paid ? "off" : "on"} at ${USAGE_PAGE}`,
    },
  ];
}

/** `limits` is the `rate_limits` of claude's `get_usage`, which is experimental and may be missing or of any shape. */
export function outlookOf(limits: unknown, slots: number[]): Outlook {
  const paid = at(limits, "extra_usage", "is_enabled") === true;
  const warnings = Object.entries(WINDOWS).flatMap(([key, name]) => warningFor(name, at(limits, key), paid, slots));
  const note = "Extra usage is on for this Claude account, so work past its limit is billed.";
  return { notes: paid && warnings.length === 0 ? [note] : [], warnings };
}
