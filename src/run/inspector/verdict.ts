// The inspector's verdict. A model or a command wrote it, so any part may be missing or of another type.

import { at, listAt, textAt } from "../../core/json.ts";
import { shortened } from "../../core/text.ts";
import { list, record, TEXT } from "../agents/forms.ts";
import { omittedFrom, spelledOut } from "./criteria.ts";

const LONGEST = 1000;
const MOST_ITEMS = 200;
/** What `met` may be, in the order in which criteria are shown. */
const OUTCOMES = [false, null, true];

/** The doubts that an inspector may clear by giving a reason. */
const CLEARABLE = ["tests-changed", "unproven"] as const;

export interface Inspection {
  /** `met` is null for one that the inspector could not verify, or a listed one that it omitted. */
  criteria: { text: string; met: boolean | null; evidence: string }[];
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
  const criteria = listAt(answer, "criteria");
  const problems = at(answer, "problems") ?? [];
  if (answer === undefined) return "It gave no verdict.";
  if (criteria.length === 0) return "Its verdict has no criteria.";
  if (!criteria.every((item) => words(item, "text") && OUTCOMES.some((met) => met === at(item, "met"))))
    return 'Each criterion needs a "text", and true, false or null for "met".';
  if (!Array.isArray(problems) || !problems.every((item) => words(item, "text"))) return 'Each problem needs a "text".';

  const texts = criteria.map((item) => spelledOut(textAt(item, "text") ?? "", listed));
  const all = [
    ...criteria.map((item, index) => ({ text: texts[index], met: at(item, "met"), evidence: words(item, "evidence") })),
    ...omittedFrom(texts, listed).map((text) => ({ text, met: null, evidence: "The inspector said nothing of it" })),
  ].map((item) => ({ ...item, text: words(item, "text") }));
  return {
    criteria: OUTCOMES.flatMap((met) => all.filter((item) => item.met === met).map((item) => ({ ...item, met }))),
    problems: problems.slice(0, MOST_ITEMS).map((item) => ({ where: words(item, "where"), text: words(item, "text") })),
    cleared: CLEARABLE.flatMap((doubt) => {
      const why = listAt(answer, "cleared").flatMap(
        (item) => (textAt(item, "doubt") === doubt && words(item, "why")) || [],
      );
      return why[0] ? { doubt, why: why[0] } : [];
    }),
  };
}
