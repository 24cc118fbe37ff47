// Why a queueable PRD is not worth a slot.
import { shellWord } from "../../core/text.ts";
import type { QueuedPrd, Warning } from "../../generated/schemas.ts";
import { historiesIn } from "../../history/prd.ts";
import type { Prd } from "../../model/prd.ts";
import type { Existing } from "../existing.ts";
import { isStalled } from "./carried.ts";

/** Says why a PRD should be left out, where it should. */
export type Objection = (prd: QueuedPrd) => string | undefined;

/** With one of these the worker would refuse, somebody else has the work in hand, or nobody may want it. */
const WASTES_SLOT: Warning["code"][] = [
  "no-user-stories",
  "untagged-story",
  "blocker-cycle",
  "closed-blocker",
  "in-other-pr",
  "assigned",
  "outside-author",
  "looks-abandoned",
];

export const wouldIdle: Objection = ({ todo, slices, warnings }) =>
  todo.length > 0 || slices.some(({ runs }) => runs) ? undefined : (warnings[0]?.message ?? "No slice would run");

/** Whether all that would run looks finished. */
function looksFinished({ todo, slices }: QueuedPrd, parent: Prd | undefined): boolean {
  const running = new Set(slices.filter(({ runs }) => runs).map(({ id }) => id));
  const own = parent?.slices.filter(({ id }) => running.has(id)) ?? [];
  return todo.every((code) => code === "slices") && own.length > 0 && own.every((slice) => slice.looksFinished);
}

/** What keeps afk from choosing a PRD that the user did not name. */
export function wastesSlot(existing: Existing): Objection {
  const parents = new Map(existing.prds.map((prd) => [prd.id, prd]));
  const historyOf = historiesIn(existing);
  return (prd) => {
    const history = historyOf(prd.id);
    // The last run has tried to mend these doubts already, so another is worth a slot only with a person's answer.
    if (prd.todo.join() === "doubts" && !history.runs.at(-1)?.answers.length)
      return `Only doubts are left, which are for you to read: afk status ${shellWord(prd.id)}`;
    if (isStalled(history))
      return `Its last two runs recorded no finished work. To try again, name it: afk init ${shellWord(prd.id)}`;
    const isWaste = ({ code }: Warning) =>
      WASTES_SLOT.includes(code) || (code === "looks-finished" && looksFinished(prd, parents.get(prd.id)));
    return wouldIdle(prd) ?? prd.warnings.find(isWaste)?.message;
  };
}
