import { type Forecast, forecast } from "./forecast.ts";
import type { Prd, Role, Slice } from "./prd.ts";

/** Who does a run: a program that a routine starts, or afk itself. Every method is pure. */
export interface Worker {
  /** Whether it is one of afk's own workers, which take more layouts than `/afk-worker` and can follow up. */
  readonly own: boolean;
  /** Whether afk itself checks and inspects its work, so that it can go back to doubts. */
  readonly isChecked?: boolean;
  /** The parent's roles from which it can be booked. */
  readonly startsFrom: Role[];
  takes(slice: Slice): boolean;
  /** What it would get done, and where it would refuse or halt. */
  forecast(prd: Prd): Forecast;
}

const takes = (slice: Slice): boolean => slice.ready && slice.type !== "hitl";

/** What afk's own run and its built-in cloud worker both take. */
export const ownWorker: Worker = {
  own: true,
  startsFrom: ["tracking", "ready-for-agent"],
  takes,
  forecast: (prd) => forecast(prd, takes),
};

export const localWorker: Worker = { ...ownWorker, isChecked: true };
