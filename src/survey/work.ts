import { NotStartable, type Work } from "../model/job.ts";
import { holdOn } from "../plan/bookings.ts";
import { workOf } from "../plan/queue/work.ts";
import { observe } from "./observe.ts";
import type { Session } from "./session.ts";

/** What a booked run is to do, as things stand when its slot comes. */
export async function readWork(session: Session, prd: string, { note }: { note?: string }): Promise<Work> {
  const existing = await observe(session, { only: [prd] });
  const parent = existing.prds.find(({ id }) => id === prd);
  const hold = holdOn(prd, existing);
  if (!parent || hold) throw new NotStartable({ summary: `PRD ${prd} is now ${hold ?? "closed"}` });
  const [problem] = parent.problems;
  if (problem) throw new NotStartable({ summary: problem.message });
  const work = workOf(parent, existing, session.worker, note);
  if (work.todo.length > 0 || session.worker.forecast(work.prd).order.length > 0) return work;
  throw new NotStartable({ summary: `No slice of PRD ${prd} is left that can run` });
}
