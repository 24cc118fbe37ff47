import { setTimeout as sleep } from "node:timers/promises";
import { AfkError } from "../../core/diagnostics.ts";
import { isAlive, pidOf } from "../../core/lock.ts";
import { MINUTE } from "../../core/time.ts";
import { changeBooking, readBooking } from "./store.ts";
import { spawnDetached } from "./watcher.ts";

const POLL_MS = 100;
/** A run that stops still pushes what it finished, and opens its PR. */
const PATIENCE = 5 * MINUTE;

/** Asks a run to stop, and waits until it has recorded what it did. For one that is dead, it starts a process that does so. */
export async function stopRun(id: string, root: string): Promise<void> {
  await changeBooking(id, ({ state }) => (state === "started" ? { stop: true } : undefined));
  let standIn: ReturnType<typeof spawnDetached> | undefined;
  for (let waited = 0; ; waited += POLL_MS) {
    const hasGivenUp = standIn && (standIn.child.exitCode ?? standIn.child.signalCode) !== null;
    const booking = readBooking(id);
    if (booking?.state !== "started") return;
    const { holder, request } = booking;
    const isHeld = isAlive(holder);
    if (waited > PATIENCE || (hasGivenUp && !isHeld)) {
      throw new AfkError({
        summary: `The run of ${request.prd} was told to stop, but has not recorded its end`,
        detail: holder && isHeld ? `Process ${pidOf(holder)} is still at it.` : undefined,
        output: standIn?.said() || undefined,
        fix: "It starts no more work. Run the command again.",
      });
    }
    if (!isHeld) standIn ??= spawnDetached(["work", "--only", id], root, request.repoUrl);
    await sleep(POLL_MS);
  }
}
