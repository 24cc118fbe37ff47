// The doubts about an open PR: what its runs recorded, less what a person has accepted, plus what has happened since.
import { byGravity, type Doubt } from "../model/doubt.ts";
import type { Entry } from "../model/entry.ts";
import { isOwnSlice, isUnread, type Prd } from "../model/prd.ts";
import type { Pull } from "../model/pull.ts";
import { wordingOf, wordingOfPrd } from "../model/wording.ts";
import { judgedAlone } from "./joint-checks.ts";

interface Doubted {
  /** The runs that worked on the PR, oldest first. */
  runs: Entry[];
  pull?: Pull;
  /** As the tracker has it now. */
  prd?: Prd;
  /** When a person last approved the PR. */
  approvedAt?: number;
  /** The PR of the branch that it is stacked on. */
  beneath?: Pull;
}

/** The latest run that judged the PR. A run that ended before its clean check leaves the earlier doubts as they are. */
export const lastJudged = (runs: Entry[]): Entry | undefined => runs.findLast(({ doubts }) => doubts);

/** Whether a person has accepted the recorded doubts: by marking afk's draft as ready, or by approving after the run. */
export function areAccepted({ runs, pull, approvedAt = -Infinity }: Doubted): boolean {
  const { doubts = [], drafted, endedAt, slot = Infinity } = lastJudged(runs) ?? {};
  return doubts.length > 0 && ((drafted && pull?.draft === false) || approvedAt >= (endedAt ?? slot));
}

/** A later inspection needs these, or it would hold the work against a criterion that a person has since dropped. */
export function toldSoFar(doubted: Doubted): string[] {
  const accepted = areAccepted(doubted) ? (lastJudged(doubted.runs)?.doubts ?? []) : [];
  const ofWork = accepted.filter(({ code, message }) => code === "unmet" || /^".*" was not verified/.test(message));
  const told = doubted.runs.findLast((run) => run.told)?.told ?? [];
  return [...told, ...ofWork.map(({ message }) => `A person has accepted this as it is: ${message}`)];
}

function baseChanged({ runs, pull, beneath }: Doubted): Doubt[] {
  const checkedOn = judgedAlone(runs, pull)?.on ?? runs.findLast((run) => run.checkedOn)?.checkedOn;
  if (!checkedOn || beneath?.state !== "open" || beneath.sha.startsWith(checkedOn)) return [];
  return [{ code: "base-changed", message: `#${beneath.number} beneath it has gained commits since its check` }];
}

/** A closed or unreadable PRD may come with no text, and one that is its own slice is compared as that slice. */
const hasOwnText = (prd: Prd): boolean => prd.role !== "closed" && !isUnread(prd) && !isOwnSlice(prd);

/** The tracker does not say when a text was rewritten, so any approval since the run accepts that. */
function editedSince({ runs, prd, approvedAt = -Infinity }: Doubted): Doubt[] {
  const {
    wordings = {},
    prdWording,
    endedAt = Infinity,
  } = runs.findLast((run) => run.wordings ?? run.prdWording) ?? {};
  if (!prd || approvedAt >= endedAt) return [];
  const edited = (name: string, where: string): Doubt => ({
    code: "edited",
    message: `${name} was rewritten after it was built: ${where}`,
  });
  const ofSlices = prd.slices
    .filter((slice) => slice.open && Object.hasOwn(wordings, slice.id) && wordings[slice.id] !== wordingOf(slice))
    .map(({ id, where }) => edited(`Slice ${id}`, where));
  const isRewritten = prdWording !== undefined && hasOwnText(prd) && prdWording !== wordingOfPrd(prd);
  return isRewritten ? [edited("The PRD", prd.where), ...ofSlices] : ofSlices;
}

/** The gravest first. */
export function standingDoubts(doubted: Doubted): Doubt[] {
  const { runs, pull, approvedAt = -Infinity } = doubted;
  const alone = judgedAlone(runs, pull);
  // A later clean check by `afk check` takes the place of the run's.
  const recorded = (lastJudged(runs)?.doubts ?? []).filter(({ code }) => !alone || code !== "not-clean");
  const found = alone && approvedAt < alone.at ? alone.doubts : [];
  const since = [...found, ...editedSince(doubted), ...baseChanged(doubted)];
  return [...(areAccepted(doubted) ? [] : recorded), ...since].sort(byGravity);
}
