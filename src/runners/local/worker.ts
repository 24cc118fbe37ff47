import { ownWorker, type Worker } from "../../model/worker.ts";

export const localWorker: Worker = { ...ownWorker, isChecked: true };
