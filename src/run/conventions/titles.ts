// A commit's subject and a PR's title, in the repo's own form.
import { oneLine } from "../../core/text.ts";
import type { Prd } from "../../model/prd.ts";
import { defused, inert } from "../words.ts";
import type { Conventions } from "./read.ts";

const TYPES = "feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert";
export const CONVENTIONAL = new RegExp(`^(${TYPES})(\\([^()\\n]{1,60}\\))?(!)?: +`, "i");

/** What an issue's form puts before the reporter's words, such as `[Bug]:`, `Feature request -` or an emoji. */
const KINDS =
  "bug(?: ?(?:report|fix))?|regression|feat(?:ure)?(?: request)?|enhancement|request|proposal|task|prd|spec";
const TAG = new RegExp(
  `^(?:\\p{Extended_Pictographic}\\uFE0F?\\s*|[[(]\\W{0,3}(?:${KINDS})[\\])]\\s*[:-]?\\s*|(?:${KINDS})\\s*(?::|\\s[-–—]\\s)\\s*)+`,
  "iu",
);
const BUG = /🐛|🐞|\bbug|\bregression/i;

export type ChangeType = "feat" | "fix" | "chore";

/** A word such as `useCart` or `API` is a name, and keeps its case. */
const withFirst = (words: string, change: "toLowerCase" | "toUpperCase"): string =>
  words.replace(/^\p{L}(?=\p{Ll}*(?:[\s,:-]|$))/u, (letter) => letter[change]());

type Described = Pick<Prd, "title" | "text" | "isBug">;

const isBug = ({ title, text, isBug: hasLabel }: Described): boolean =>
  hasLabel ||
  BUG.test(title.match(TAG)?.[0] ?? "") ||
  /^fix(?:es|ed)?\b/i.test(title) ||
  /^\W{0,5}(?:category|type|kind|labels?)\W{0,5}:.{0,100}\bbug\b/im.test(text);

/** `fix` where a label, a field or the start of a title calls one of them a bug. */
export const typeOf = (...work: Described[]): ChangeType => (work.some(isBug) ? "fix" : "feat");

/** A type or a scope that the title has already stays, but a bug's fix is no `feat`. */
export function subjectOf({ subjects }: Pick<Conventions, "subjects">, type: ChangeType, title: string): string {
  const line = oneLine(title);
  const [prefix = "", own = type, scope = "", breaks = ""] = line.match(CONVENTIONAL) ?? [];
  const words = defused(line.slice(prefix.length).replace(TAG, "") || line).replace(/\.+$/, "");
  if (subjects !== "conventional") return withFirst(words, subjects === "small" ? "toLowerCase" : "toUpperCase");
  const kind = own.toLowerCase().replace("feat", type === "fix" ? type : "feat");
  // A scope could mention somebody or skip CI, and `fix:` would close an issue that the words begin with.
  return inert(`${kind}${defused(scope) === scope ? scope : ""}${breaks}: ${withFirst(words, "toLowerCase")}`);
}
