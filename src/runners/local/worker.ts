import { forecast } from "../../model/forecast.ts";
import type { Slice } from "../../model/prd.ts";
import type { Worker } from "../../model/worker.ts";

const takes = (slice: Slice): boolean => slice.ready && slice.type !== "hitl";

/** afk itself does a local run, so the repo needs no files for it. */
export const localWorker: Worker = {
  own: true,
  isChecked: true,
  startsFrom: ["tracking", "ready-for-agent"],
  takes,
  forecast: (prd) => forecast(prd, takes),
};
