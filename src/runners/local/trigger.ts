// A booking as a trigger. The runner on this machine and the one on Actions keep the same request, and share this.
import { v4 as uuid } from "uuid";
import { AfkError } from "../../core/diagnostics.ts";
import type { LocalRequest } from "../../generated/schemas.ts";
import { type LocalBooking, slotOf } from "./booking.ts";
import { isOnDemand, type LocalTrigger } from "./rules.ts";

export const newId = (prefix: string): string => prefix + uuid().replaceAll("-", "").slice(-16);

/** A booking that was missed counts as one that fired at its slot and started no worker. */
export function asTrigger(
  { id, request }: Pick<LocalBooking, "id" | "request">,
  state: Pick<LocalTrigger, "enabled" | "firedAt" | "refused" | "unattended">,
): LocalTrigger {
  const { prd, repoUrl, key } = request;
  const slot = slotOf({ request });
  return {
    ...{ ...state, id, request, prd, repoUrl, key },
    runOnceAt: slot,
    nextRunAt: state.enabled ? slot : undefined,
    firedAt: state.refused ? slot : state.firedAt,
    onDemand: isOnDemand(request),
  };
}

/** What `arm` stores without `rewrite`: the approved request, at the new one's time. */
export const retimed = (stored: LocalRequest, { slot, closes }: LocalRequest) => ({ ...stored, slot, closes });

export const hadItsTurn = (prd: string): AfkError =>
  new AfkError({
    summary: `The booking of ${prd} has had its turn, so it cannot be changed`,
    fix: "See how it went:",
    command: "afk status",
  });
