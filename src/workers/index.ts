import { afkWorker } from "./afk-worker.ts";
import { builtin } from "./builtin.ts";
import type { Worker } from "./worker.ts";

export const WORKERS: Record<Worker["name"], Worker> = { "afk-worker": afkWorker, builtin };
