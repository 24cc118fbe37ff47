// The life of one `afk work`: it makes sure that it is the repo's only one, and keeps the machine awake while it waits.

import { pidOf } from "../../core/lock.ts";
import { keepAwake } from "./awake.ts";
import { machineAt } from "./machine.ts";
import { pendingFor } from "./pending.ts";
import { type WatchEnd, type WatchOptions, watch } from "./watch.ts";
import { byHandLock, workLock } from "./watcher.ts";

const ATTEMPTS = 10;

type ServiceEnd = { kind: WatchEnd } | { kind: "running"; pid: number };

/** A background `afk work` replaces an earlier background one. One that is run by hand exits if another is running. */
export async function serveRepo(
  given: Omit<WatchOptions, "isReplaced">,
  { background }: { background: boolean },
): Promise<ServiceEnd> {
  const { repoUrl, clock, say } = given;
  const [lock, byHand] = [workLock(repoUrl), byHandLock(repoUrl)];
  const locks = background ? [lock] : [lock, byHand];
  if (background && byHand.others().length === 0) for (const other of lock.others()) lock.release(other);

  // Asked again once the locks are free: an apply that booked just then may have counted on this process.
  while (pendingFor(repoUrl, machineAt(clock.now())).length > 0) {
    let letSleep: (() => void) | undefined;
    try {
      for (const each of locks)
        if (!(await each.take(ATTEMPTS))) return { kind: "running", pid: pidOf(each.others()[0] ?? "") };
      letSleep = keepAwake(() => say("This machine cannot be kept awake. Runs wait while it sleeps."));
      const kind = await watch({ ...given, isReplaced: () => !lock.isHeld() });
      if (kind !== "done") return { kind };
    } finally {
      letSleep?.();
      for (const each of locks) each.release();
    }
  }
  return { kind: "done" };
}
