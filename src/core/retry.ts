import { type Clock, systemClock } from "./time.ts";

/** How many milliseconds to wait before the next attempt, or no number to stop. `repeats` is 0 after the first. */
type PauseAfter<T> = (outcome: T, repeats: number) => number | false | undefined;

/** Repeats `attempt` for as long as its result earns a pause, and returns the last result. */
export async function repeat<T>(
  attempt: (repeats: number) => T | Promise<T>,
  pauseAfter: PauseAfter<T>,
  clock: Pick<Clock, "sleep"> = systemClock,
): Promise<T> {
  for (let repeats = 0; ; repeats++) {
    const result = await attempt(repeats);
    const pause = pauseAfter(result, repeats);
    if (typeof pause !== "number") return result;
    await clock.sleep(pause);
  }
}

/** Repeats `attempt` for as long as its error earns a pause, and then throws that error. */
export async function retry<T>(
  attempt: () => T | Promise<T>,
  pauseAfter: PauseAfter<unknown>,
  clock: Pick<Clock, "sleep"> = systemClock,
): Promise<T> {
  for (let repeats = 0; ; repeats++) {
    try {
      return await attempt();
    } catch (error) {
      const pause = pauseAfter(error, repeats);
      if (typeof pause !== "number") throw error;
      await clock.sleep(pause);
    }
  }
}
