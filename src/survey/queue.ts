import { gather, refuseIfAny } from "../core/diagnostics.ts";
import { count } from "../core/text.ts";
import type { QueueReport } from "../generated/schemas.ts";
import type { Existing } from "../plan/existing.ts";
import { buildQueue } from "../plan/queue/queue.ts";
import { WORKERS } from "../runners/routines/workers/index.ts";
import { TRACKERS } from "../trackers/index.ts";
import { observe, UNCHECKED_OFFLINE } from "./observe.ts";
import type { Session } from "./session.ts";

function setupHint(existing: Existing, report: QueueReport, now: number): string[] {
  const gained = buildQueue(existing, WORKERS.builtin, now).filter(
    ({ queueable }, index) => queueable && !report.prds[index]?.queueable,
  );
  return gained.length === 0
    ? []
    : [`${count(gained.length, "PRD")} would become queueable with: afk setup --worker builtin`];
}

export async function readQueue(session: Session): Promise<{ existing: Existing; report: QueueReport }> {
  const { config, offline } = session;
  // With a mistake in afk.yaml, the queue could be that of another worker.
  refuseIfAny(config.problems);
  const [notes, existing] = await gather([session.noteOnCheckout(), observe(session)]);
  const now = session.clock.now();
  const prds = buildQueue(existing, session.worker, now);
  const report: QueueReport = {
    format: "afk-queue",
    version: 1,
    prds,
    notes,
    unchecked: offline ? UNCHECKED_OFFLINE : [],
  };
  const facts = {
    labels: config.labels,
    own: session.worker.own,
    onOrigin: !session.claims.inTracker,
    differs: notes.length > 0,
  };
  if (prds.length === 0 && config.tracker) report.looked = TRACKERS[config.tracker].words.emptyQueue(facts);
  if (!session.worker.own && !config.hasRemoteEnv) report.notes.push(...setupHint(existing, report, now));
  return { existing, report };
}
