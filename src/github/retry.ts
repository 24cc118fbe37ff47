import { retry } from "../core/retry.ts";
import type { Terminal } from "../core/terminal.ts";
import { type Clock, MINUTE } from "../core/time.ts";
import { type Access, errorOf, isUncertain, RequestFailed, type RequestFailure, rateLimited } from "./errors.ts";

/** The pause before each further attempt. */
const BACK_OFF = [500, 1000, 2000];
const LONGEST_WAIT = 5 * MINUTE;

/** How long a rate limit asks us to wait, or undefined for any other failure. */
function rateLimitWait({ status, headers, message }: RequestFailure, now: number): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const after = Number(headers["retry-after"]);
  if (after >= 0) return Math.max(after, 1) * 1000;
  const reset = Number(headers["x-ratelimit-reset"]);
  if (headers["x-ratelimit-remaining"] === "0" && reset > 0) return Math.max(reset * 1000 - now, 0) + 1000;
  return status === 429 || /rate limit/i.test(message) ? MINUTE : undefined;
}

/** A comment or a reply could be posted twice, so `postOnce` repeats those. After a timeout the user has waited enough. */
const mayRepeat = (failure: RequestFailure): boolean =>
  isUncertain(failure) &&
  failure.status !== "timeout" &&
  !(failure.method === "POST" && /\/(?:comments|replies)$/.test(failure.path));

/** Stands in for octokit's retry plugin, which repeats every POST. */
export function retrier(access: Access, clock: Clock, terminal: Terminal) {
  let limitedUntil = 0;

  return <T>(send: () => T | Promise<T>, describe: (error: unknown) => RequestFailure): Promise<T> => {
    const pauses = [...BACK_OFF];
    let waited = 0;
    function pauseAfter(error: unknown): number {
      const failure = describe(error);
      const wait = rateLimitWait(failure, clock.now());
      if (wait === undefined) {
        const pause = mayRepeat(failure) ? pauses.shift() : undefined;
        if (pause === undefined) throw errorOf(failure, access);
        return pause;
      }
      waited += wait;
      if (waited > LONGEST_WAIT) throw rateLimited(access, wait);
      // Requests run side by side and meet the limit together: one notice is enough.
      if (clock.now() >= limitedUntil)
        terminal.notice(`GitHub's rate limit is reached. Waiting ${Math.ceil(wait / 1000)} s.`);
      limitedUntil = clock.now() + wait;
      return wait;
    }
    return retry(send, pauseAfter, clock);
  };
}

/**
 * Posts what `findMissing` gives, if anything. A post whose reply is lost may have worked, so `findMissing` is asked
 * before each attempt and after the last.
 */
export async function postOnce<T>(
  clock: Clock,
  findMissing: () => Promise<T | undefined>,
  post: (missing: T) => Promise<unknown>,
): Promise<void> {
  const lost: unknown[] = [];
  async function attempt(): Promise<void> {
    const missing = await findMissing();
    if (missing === undefined) return;
    if (lost.length === BACK_OFF.length) throw lost.at(-1);
    await post(missing).catch((error) => {
      if (error instanceof RequestFailed && isUncertain(error.failure)) lost.push(error);
      throw error;
    });
  }
  await retry(attempt, (error, repeats) => error === lost.at(-1) && BACK_OFF[repeats], clock);
}
