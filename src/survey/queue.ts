import { claimsOf } from "../claims/index.ts";
import { gather, refuseIfAny } from "../core/diagnostics.ts";
import { count } from "../core/text.ts";
import type { QueueReport } from "../generated/schemas.ts";
import type { Existing } from "../plan/existing.ts";
import { buildQueue } from "../plan/queue/queue.ts";
import { WORKERS } from "../runners/routines/workers/index.ts";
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

/** What afk read, and the smallest thing that would give it work. */
function whereItLooked({ config: { tracker, labels }, claims, worker }: Session, differs: boolean): string {
  const ready = labels["ready-for-agent"];
  if (tracker === "github") {
    return worker.own
      ? `afk read the open issues on GitHub, and none has the label "${ready}" or "${labels.tracking}". Give an issue the first, and it is a night's job.`
      : `afk read the open issues on GitHub, and none has the label "${labels.tracking}". Give it to a PRD, and "${ready}" to its sub-issues. To book single issues: afk setup --worker builtin`;
  }
  const isFromOrigin = !claimsOf({ claims }).inTracker;
  const place = isFromOrigin ? ".scratch/ on origin's default branch" : ".scratch/";
  const found = `afk read the folders in ${place}, and found no open PRD.`;
  if (differs && isFromOrigin) return `${found} If you have written one, commit and push it.`;
  const slices = worker.own
    ? `a title and the line "Status: ${ready}"`
    : `"Status: ${labels.tracking}", with its slices under issues/`;
  return `${found} Write .scratch/001-name/PRD.md with ${slices}, then commit and push it.`;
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
  if (prds.length === 0) report.looked = whereItLooked(session, notes.length > 0);
  if (!session.worker.own && !config.hasRemoteEnv) report.notes.push(...setupHint(existing, report, now));
  return { existing, report };
}
