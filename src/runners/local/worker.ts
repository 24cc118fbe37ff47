export { ownWorker as localWorker } from "../../model/worker.ts";
