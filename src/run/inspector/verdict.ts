// The inspector's verdict. A model or a command wrote it, so any part may be missing or of another type.
import { at, listAt, textAt } from "../../core/json.ts";
import { shortened } from "../../core/typed.ts";
import { list, record, TEXT } from "../agents/forms.ts";

const LONGEST = 1000;
const MOST_ITEMS = 200;

/** The doubts that an inspector may clear by giving a reason. */
export const CLEARABLE = ["tests-changed", "unproven"] as const;

export interface Inspection {
  criteria: { text: string; met: boolean; evidence: string }[];
  problems: { where: string; text: string }[];
  cleared: { doubt: (typeof CLEARABLE)[number]; why: string }[];
}

export const INSPECTION_FORM = record({
  criteria: list({ text: TEXT, met: { type: "boolean" }, evidence: TEXT }),
  problems: list({ where: TEXT, text: TEXT }),
  cleared: list({ doubt: { type: "string", enum: CLEARABLE }, why: TEXT }),
});

/** Gives the reason as a string where the answer is no usable verdict. `fit` makes a text fit for others to read. */
export function inspectionIn(answer: unknown, fit: (text: string) => string): Inspection | string {
  const words = (item: unknown, key: string) => shortened(fit(textAt(item, key) ?? ""), LONGEST);
  const [criteria, problems] = [listAt(answer, "criteria"), at(answer, "problems") ?? []];
  if (answer === undefined) return "It gave no verdict.";
  if (criteria.length === 0) return "Its verdict has no criteria.";
  if (!criteria.every((item) => words(item, "text") && typeof at(item, "met") === "boolean"))
    return 'Each criterion needs a "text", and true or false for "met".';
  if (!Array.isArray(problems) || !problems.every((item) => words(item, "text"))) return 'Each problem needs a "text".';

  const all = criteria.map((item) => ({
    text: words(item, "text"),
    met: at(item, "met") === true,
    evidence: words(item, "evidence"),
  }));
  return {
    // One that is not met is kept wherever it stands in the list.
    criteria: [...all.filter(({ met }) => !met), ...all.filter(({ met }) => met)].slice(0, MOST_ITEMS),
    problems: problems.slice(0, MOST_ITEMS).map((item) => ({ where: words(item, "where"), text: words(item, "text") })),
    cleared: CLEARABLE.flatMap((doubt) => {
      const why = listAt(answer, "cleared").flatMap(
        (item) => (textAt(item, "doubt") === doubt && words(item, "why")) || [],
      );
      return why[0] ? { doubt, why: why[0] } : [];
    }),
  };
}
