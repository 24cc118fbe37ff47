// What the service's own fields say of a run. It may add codes, so they are reworded and not looked up.
import { oneLine } from "../../core/text.ts";
import type { Routine } from "./routines.ts";

const inWords = (code: string): string =>
  oneLine(
    code
      .replace(/^ROUTINE_RUN_(FAILURE_REASON|STATUS)_/, "")
      .replaceAll("_", " ")
      .toLowerCase(),
  ).slice(0, 200);

export const hasFired = ({ firedAt, lastRun }: Routine): boolean => firedAt !== undefined || lastRun !== undefined;

/** A status that afk does not know leaves the run open. */
export const hasEnded = ({ lastRun }: Routine): boolean =>
  lastRun !== undefined &&
  (lastRun.failureReason !== undefined || /SUCCE|COMPLETE|FAIL|ERROR|CANCEL|TIME|SKIP|REJECT/i.test(lastRun.status));

/** Why the service ended a run or switched a routine off, where it says. It quotes no log, so it may be stored. */
export function serviceSays({ lastRun, stoppedBecause }: Routine): string | undefined {
  if (stoppedBecause?.includes("repo_access"))
    return "The service switched its routine off, as the account has no access to the repo. Run /web-setup in claude.";
  if (lastRun?.failureReason) return `The service says: ${inWords(lastRun.failureReason)}.`;
  if (stoppedBecause) return `The service stopped its routine: ${inWords(stoppedBecause)}.`;
  return lastRun && /FAIL|ERROR|CANCEL|TIME/i.test(lastRun.status)
    ? `The service says: ${inWords(lastRun.status)}.`
    : undefined;
}
