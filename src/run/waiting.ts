// Timers stand still while a machine sleeps, so every wait here looks at the wall clock.
import { AfkError } from "../core/diagnostics.ts";
import { retry } from "../core/retry.ts";
import { type Clock, isJump, JUMP_SETTLES_MS } from "../core/time.ts";
import { NotStartable } from "../model/job.ts";
import { Halt, type Stop } from "./halt.ts";

const GLANCE_MS = 250;
const STOPPED: Stop = { cause: "stopped", reason: "The run was stopped." };

/** Also returns when the signal is aborted. */
export async function waitUntil(time: number, clock: Clock, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && clock.now() < time) await clock.sleep(Math.min(GLANCE_MS, time - clock.now()));
}

/** A signal whose reason is a Halt: the run was stopped, or its window has closed. `stop` may bring its own. */
export function watchForHalt(stop: AbortSignal, closes: number | undefined, clock: Clock) {
  const controller = new AbortController();
  let before = clock.now();
  let isSettling = false;
  async function look(): Promise<void> {
    if (stop.aborted) return controller.abort(stop.reason instanceof Halt ? stop.reason : new Halt(STOPPED));
    if (closes === undefined || isSettling || controller.signal.aborted) return;
    if (clock.now() >= closes && isJump(before, clock.now())) {
      isSettling = true;
      await clock.sleep(JUMP_SETTLES_MS);
      isSettling = false;
    }
    before = clock.now();
    if (before >= closes) controller.abort(new Halt({ cause: "window", reason: "The night's window closed." }));
  }
  const timer = setInterval(look, GLANCE_MS).unref();
  stop.addEventListener("abort", look);
  look();
  return {
    signal: controller.signal,
    close() {
      clearInterval(timer);
      stop.removeEventListener("abort", look);
    },
  };
}

/** Repeats a step that needs origin or GitHub. */
export type Retry = <T>(step: () => Promise<T>) => Promise<T>;

/** In seconds. A night can outwait a router that restarts, and a person at the terminal would rather be told. */
const PAUSES = { booked: [1, 3, 9, 27, 81, 243], attended: [1, 3, 9] };

export function retrier(
  { clock, signal }: { clock: Clock; signal: AbortSignal },
  patience: keyof typeof PAUSES,
  tell: (line: string) => void,
): Retry {
  function pauseAfter(error: unknown, repeats: number): number | undefined {
    const pause = PAUSES[patience][repeats];
    if (!pause || !(error instanceof AfkError) || error instanceof NotStartable || signal.aborted) return undefined;
    tell(`${error.message}; trying again in ${pause} s`);
    return pause * 1000;
  }
  return (step) => retry(step, pauseAfter, { sleep: (ms) => waitUntil(clock.now() + ms, clock, signal) });
}
