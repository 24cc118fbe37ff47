import type { Work } from "../model/job.ts";
import { workAtSlot } from "../plan/queue/start.ts";
import { observe } from "./observe.ts";
import type { Session } from "./session.ts";

/** What a booked run is to do, as things stand when its slot comes. */
export const readWork = async (session: Session, prd: string, { note }: { note?: string }): Promise<Work> =>
  workAtSlot(prd, await observe(session, { only: [prd] }), session.worker, note);
