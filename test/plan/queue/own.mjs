import { buildQueue } from "../../../src/plan/queue/queue.ts";
import { backlogOf } from "../../../src/plan/queue/work.ts";
import { WORKERS } from "../../../src/runners/routines/workers/index.ts";
import { Evening } from "../../kit/evening.mjs";

/** An evening in a repo that uses one of afk's own workers. */
export class OwnEvening extends Evening {
  worker = WORKERS.builtin;

  queue = (wishes) => buildQueue(this.existing, this.worker, this.now, wishes);
  queued = (id, wishes) => this.queue(wishes).find((prd) => prd.id === id);
  work = (id, note) => backlogOf(this.existing, this.worker).workOf(this.prd(id), note);

  /** Such as "build", "red-ci review", or the reasons against it. */
  offer(id, wishes) {
    const { queueable, reasons, kind, todo } = this.queued(id, wishes);
    return queueable ? todo.join(" ") || kind : reasons.map(({ code }) => code).join(" ");
  }

  block(id, ...bases) {
    this.prd(id).blockers = bases.map((base) => ({ kind: "prd", id: base }));
    return this;
  }
}
