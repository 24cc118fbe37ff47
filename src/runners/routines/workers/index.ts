import type { Worker } from "../../../model/worker.ts";
import { afkWorker } from "./afk-worker.ts";
import { builtin } from "./builtin.ts";

export const WORKERS: Record<Worker["name"], Worker> = { "afk-worker": afkWorker, builtin };
