// What the service's statuses mean, and which calls may be made again.
import { AfkError, Outage } from "../../core/diagnostics.ts";
import { textAt } from "../../core/json.ts";
import { repeat, retry } from "../../core/retry.ts";
import type { Terminal } from "../../core/terminal.ts";
import type { Clock } from "../../core/time.ts";
import { lastingRefusal } from "./problems.ts";
import type { Call, ServiceReply, Transport } from "./routines.ts";

/** The pauses before the second and the third try, in milliseconds. */
export const BACK_OFF = [400, 1200];

const MOST_WAITS = 5;
const LONGEST_WAIT_SECONDS = 120;

export const messageOf = ({ json }: ServiceReply): string | undefined => textAt(json, "error", "message");

/** Whether the call may have been made, with no word of how it went. */
export const isUnsure = (error: unknown): error is AfkError => error instanceof AfkError && !(error instanceof Outage);

function secondsToWait(reply: ServiceReply): number | undefined {
  const [, seconds] = messageOf(reply)?.match(/try again in (\d{1,9})(?:\.\d{1,9})? ?s/i) ?? [];
  if (seconds) return Math.max(1, Number(seconds));
  return reply.status === 429 ? 2 : undefined;
}

export function sender(transport: Transport, clock: Clock, terminal: Terminal) {
  /** A rate limit refuses a call before making it, so any call can be made again. */
  function pauseForLimit(reply: ServiceReply, waits: number): number | undefined {
    const { status } = reply;
    const output = messageOf(reply);
    if (status < 400) return undefined;
    if (status >= 500) {
      const summary = `The routines service failed with HTTP ${status}`;
      throw new AfkError({ summary, output, fix: "Try again in a few minutes." });
    }
    const refusal = lastingRefusal(status, output);
    if (refusal) throw new Outage({ ...refusal, output });
    const seconds = secondsToWait(reply);
    if (seconds === undefined) return undefined;
    if (seconds > LONGEST_WAIT_SECONDS || waits === MOST_WAITS)
      throw new Outage({ summary: "The routines service's rate limit did not lift", output, fix: "Try again later." });
    terminal.notice(`The routines service has reached its rate limit. Waiting ${seconds} s.`);
    return seconds * 1000;
  }

  /** Waits out a rate limit. A 5xx is thrown, like a lost reply. */
  const once = (call: Call): Promise<ServiceReply> => repeat(() => transport(call), pauseForLimit, clock);
  const backOff = (error: unknown, repeats: number) => isUnsure(error) && BACK_OFF[repeats];
  /** For reads and updates, which do no harm when made twice. */
  const retrying = (call: Call): Promise<ServiceReply> => retry(() => once(call), backOff, clock);

  return { once, retrying };
}
