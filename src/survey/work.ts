import type { LocalRequest } from "../generated/schemas.ts";
import type { Work } from "../model/job.ts";
import { approvedOnly } from "../model/outsiders.ts";
import type { Prd } from "../model/prd.ts";
import { workAtSlot } from "../plan/queue/start.ts";
import type { RepoPorts } from "../runners/local/attend.ts";
import { observe } from "./observe.ts";
import type { Session } from "./session.ts";

/** What a booked run is to do, as things stand when its slot comes. */
export async function readWork(
  session: Session,
  prd: string,
  { note, outsiders }: Pick<LocalRequest, "note" | "outsiders">,
): Promise<Work> {
  const existing = await observe(session, { only: [prd] });
  const prds = existing.prds.map((each) => (each.id === prd ? approvedOnly(each, outsiders) : each));
  return workAtSlot(prd, { ...existing, prds }, session.worker, note);
}

/** The PRD of a run, as this session reads it. */
export async function readPrd(session: Session, { prd, outsiders }: LocalRequest): Promise<Prd | undefined> {
  const prds = await (await session.tracker()).read({ own: true, only: [prd] });
  const found = prds.find(({ id }) => id === prd);
  return found && approvedOnly(found, outsiders);
}

/** Each call gives the PRD of a run that is under way, as the tracker has it now. */
function prdReader(first: Session, request: LocalRequest): () => Promise<Prd | undefined> {
  let last: Session | undefined = first;
  return async () => {
    const known = last;
    // A session also keeps its failures, so one that has failed is not used again.
    last = undefined;
    // `under` opens the tracker anew, and keeps the files that were read from origin's base.
    const session = known && !(await known.repo.hasBaseMoved()) ? known.under({}) : await first.renew();
    const prd = await readPrd(session, request);
    last = session;
    return prd;
  };
}

/** What a run needs of its repo: the ledger, the tracker and GitHub. */
export async function repoPorts(session: Session, request: LocalRequest): Promise<RepoPorts> {
  const [tracker, pulls, pullWriter] = await Promise.all([session.tracker(), session.pulls(), session.pullWriter()]);
  return {
    repo: session.repo,
    ledger: session.ledger,
    tracker,
    pulls,
    pullWriter,
    labels: session.config.labels,
    readWork: () => readWork(session, request.prd, request),
    readPrd: prdReader(session, request),
  };
}
