import type { Worker } from "../../../model/worker.ts";
import { afkWorker } from "./afk-worker.ts";
import { builtin } from "./builtin.ts";
import type { CloudWorker } from "./cloud-worker.ts";

export const WORKERS: Record<CloudWorker["name"], CloudWorker> = { "afk-worker": afkWorker, builtin };

export const cloudWorker = ({ own }: Worker): CloudWorker => (own ? builtin : afkWorker);
