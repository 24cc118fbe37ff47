import { AfkError } from "../../core/diagnostics.ts";
import { type TimeLimits, watchLimits } from "../../core/time-limits.ts";
import type { ClaudeProcess } from "./claude.ts";
import type { NextMessage } from "./conversation.ts";

const LONGEST_SECONDS = 86_400;

export function timeLimits(setting = process.env.AFK_CLAUDE_TIMEOUT): Required<TimeLimits> {
  if (!setting) return { silence: 30_000, total: 120_000 };
  const seconds = Number(setting);
  if (seconds > 0) {
    const limit = Math.ceil(Math.min(seconds, LONGEST_SECONDS) * 1000);
    return { silence: limit, total: limit };
  }
  const fix = "Set it to the seconds that one call to claude may take, or unset it.";
  throw new AfkError({ summary: `AFK_CLAUDE_TIMEOUT is not a number of seconds: ${setting}`, fix });
}

/**
 * Lets `talk` read claude's messages, and kills claude where it is too slow. Only the time spent waiting for a message
 * counts, so a person may take as long as they like over a question.
 */
export async function within<T>(
  limits: TimeLimits,
  claude: Pick<ClaudeProcess, "next" | "kill">,
  talk: (next: NextMessage) => Promise<T>,
): Promise<{ result: T; expired: boolean }> {
  let [isWaiting, expired] = [false, false];
  function expire(): void {
    expired = true;
    claude.kill();
  }
  const watch = watchLimits(limits, expire, () => isWaiting);
  async function next(): Promise<unknown> {
    isWaiting = true;
    const message = await claude.next();
    isWaiting = false;
    watch.heard();
    return message;
  }
  const result = await talk(next).finally(watch.stop);
  return { result, expired };
}
