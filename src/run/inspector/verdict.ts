// The inspector's verdict. A model or a command wrote it, so any part may be missing or of another type.

import { at, listAt, textAt } from "../../core/json.ts";
import { shortened } from "../../core/text.ts";
import { list, record, TEXT } from "../agents/forms.ts";
import { omittedFrom, withoutNumber } from "./criteria.ts";

const LONGEST = 1000;
const MOST_ITEMS = 200;

/** The doubts that an inspector may clear by giving a reason. */
const CLEARABLE = ["tests-changed", "unproven"] as const;

export interface Inspection {
  criteria: { text: string; met: boolean; evidence: string }[];
  /** Criteria that the inspector does not hold the change to, such as one that only a person can try. */
  setAside?: { text: string; evidence: string }[];
  /** The slices' listed criteria of which the verdict says nothing. */
  omitted?: string[];
  problems: { where: string; text: string }[];
  cleared: { doubt: (typeof CLEARABLE)[number]; why: string }[];
}

export const INSPECTION_FORM = record({
  criteria: list({ text: TEXT, met: { type: ["boolean", "null"] }, evidence: TEXT }),
  problems: list({ where: TEXT, text: TEXT }),
  cleared: list({ doubt: { type: "string", enum: CLEARABLE }, why: TEXT }),
});

/**
 * Gives the reason as a string where the answer is no usable verdict. `fit` makes a text fit for others to read, and
 * `listed` are the criteria that the prompt has numbered.
 */
export function inspectionIn(
  answer: unknown,
  fit: (text: string) => string,
  listed: string[] = [],
): Inspection | string {
  const words = (item: unknown, key: string) => shortened(fit(textAt(item, key) ?? ""), LONGEST);
  const isSetAside = (item: unknown) => at(item, "met") === null && words(item, "text") && words(item, "evidence");
  const given = listAt(answer, "criteria");
  const criteria = given.filter((item) => !isSetAside(item));
  const problems = at(answer, "problems") ?? [];
  if (answer === undefined) return "It gave no verdict.";
  if (criteria.length === 0) return "Its verdict has no criteria.";
  if (!criteria.every((item) => words(item, "text") && typeof at(item, "met") === "boolean"))
    return 'Each criterion needs a "text", and true or false for "met".';
  if (!Array.isArray(problems) || !problems.every((item) => words(item, "text"))) return 'Each problem needs a "text".';

  const rowOf = (item: unknown) => ({ text: withoutNumber(words(item, "text")), evidence: words(item, "evidence") });
  const all = criteria.map((item) => ({ ...rowOf(item), met: at(item, "met") === true }));
  const texts = given.map((item) => textAt(item, "text")?.trim() ?? "");
  return {
    // One that is not met is kept wherever it stands in the list.
    criteria: [...all.filter(({ met }) => !met), ...all.filter(({ met }) => met)].slice(0, MOST_ITEMS),
    setAside: given.filter(isSetAside).slice(0, MOST_ITEMS).map(rowOf),
    omitted: omittedFrom(texts, listed),
    problems: problems.slice(0, MOST_ITEMS).map((item) => ({ where: words(item, "where"), text: words(item, "text") })),
    cleared: CLEARABLE.flatMap((doubt) => {
      const why = listAt(answer, "cleared").flatMap(
        (item) => (textAt(item, "doubt") === doubt && words(item, "why")) || [],
      );
      return why[0] ? { doubt, why: why[0] } : [];
    }),
  };
}
