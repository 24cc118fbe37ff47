import type { Terminal } from "../core/terminal.ts";
import { type Clock, MINUTE } from "../core/time.ts";
import { type Access, errorOf, type Failure, isUncertain, mayHaveWorked, rateLimited } from "./errors.ts";

/** The pause before each further attempt. */
const BACK_OFF = [500, 1000, 2000];
const LONGEST_WAIT = 5 * MINUTE;

/** How long a rate limit asks us to wait, or undefined for any other failure. */
function rateLimitWait({ status, headers, message }: Failure, now: number): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const after = Number(headers["retry-after"]);
  if (after >= 0) return Math.max(after, 1) * 1000;
  const reset = Number(headers["x-ratelimit-reset"]);
  if (headers["x-ratelimit-remaining"] === "0" && reset > 0) return Math.max(reset * 1000 - now, 0) + 1000;
  return status === 429 || /rate limit/i.test(message) ? MINUTE : undefined;
}

/** A comment is the one write that is not idempotent. A timeout has used up the user's patience already. */
const mayRepeat = (failure: Failure): boolean =>
  isUncertain(failure) &&
  failure.status !== "timeout" &&
  !(failure.method === "POST" && failure.path.endsWith("/comments"));

/** Stands in for octokit's retry plugin, which repeats every POST. */
export function retrier(access: Access, clock: Clock, terminal: Terminal) {
  let waiting = 0;

  async function waitOut(ms: number): Promise<void> {
    // Requests run side by side and meet the limit together: one notice is enough.
    if (waiting++ === 0) terminal.notice(`GitHub's rate limit is reached. Waiting ${Math.ceil(ms / 1000)} s.`);
    await clock.sleep(ms);
    waiting--;
  }

  return async <T>(send: () => T | Promise<T>, describe: (error: unknown) => Failure): Promise<T> => {
    const pauses = [...BACK_OFF];
    let waited = 0;
    for (;;) {
      try {
        return await send();
      } catch (error) {
        const failure = describe(error);
        const wait = rateLimitWait(failure, clock.now());
        if (wait !== undefined) {
          waited += wait;
          if (waited > LONGEST_WAIT) throw rateLimited(access, wait);
          await waitOut(wait);
          continue;
        }
        const pause = mayRepeat(failure) ? pauses.shift() : undefined;
        if (pause === undefined) throw errorOf(failure, access);
        await clock.sleep(pause);
      }
    }
  };
}

/** A post whose reply is lost may have worked, so `isMissing` is asked before each attempt and after the last. */
export async function postOnce(
  clock: Clock,
  isMissing: () => Promise<boolean>,
  post: () => Promise<unknown>,
): Promise<void> {
  let lost: unknown;
  for (const pause of BACK_OFF) {
    if (!(await isMissing())) return;
    try {
      await post();
      return;
    } catch (error) {
      if (!mayHaveWorked(error)) throw error;
      lost = error;
      await clock.sleep(pause);
    }
  }
  if (await isMissing()) throw lost;
}
