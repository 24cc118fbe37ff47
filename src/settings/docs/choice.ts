import type { Diagnostic } from "../../generated/schemas.ts";
import { isBlank, type Line, parseDocument } from "../../trackers/text/document.ts";
import { headingText } from "../../trackers/text/sections.ts";

/** Each answer that a file may give, with the words that give it. They are matched in lower case, without markup. */
type Answers<Name extends string> = Record<Name, RegExp>;

const BODY_LINES = 5;
/** Only the start of a line is read, which bounds every pattern here. */
const MAX_LINE = 600;

const SENTENCE_END = /[.:!?](?=\s|$)|[;。\n—–()]| - |\bbut\b|, (?=(?:we|use|so|every|all|always|open)\b)/;
/** These files name the other answer in order to rule it out: "not GitHub", "direct pushes are blocked". */
const RULED_OUT_BEFORE =
  /(?<=^|,)[^,]*\b(?:is|are|was|were)(?:n['’]t| not| never| no longer| retired| disabled| blocked| forbidden| prohibited| rejected| optional| discouraged)\b[^,]*/g;
const RULED_OUT_AFTER =
  /(?:\b(?:not|no|never|nobody|avoid|skip|without|instead of|rather than|formerly|previously|gave up)\b|n['’]t\b).*|\b(?:moved|migrated) from \S+|(?:不|禁止|勿|而非)[^,]*/g;
/** "Mirrored to GitHub" names a copy of the tracker, and not the tracker. */
const MIRROR =
  /\b(?:mirror(?:ed|s)?|sync(?:ed|s)?) (?:to|into|on|in|with) \S+|[^\s,]+(?: issues?| markdown)? mirror\b/g;
/** Where the code lives says nothing of the issues. An unticked box is the answer that was not chosen. */
const BESIDE_THE_POINT = /\bhosted (?:on|at|by) \S+|^ ?(?:- )?\[ \].*/g;
const UNDECIDED = /\b(?:whether|either|versus|vs)\b/;

const plain = (text: string): string =>
  text
    .slice(0, MAX_LINE)
    .normalize("NFKD")
    .replace(/[\p{M}*`]/gu, "")
    .replace(/[\s_]+/g, " ")
    .toLowerCase();

function answerIn<Name extends string>(text: string, options: Answers<Name>): Name | undefined {
  const clauses = text
    .split(SENTENCE_END)
    .filter((sentence) => !UNDECIDED.test(sentence))
    .flatMap((sentence) =>
      sentence
        .replace(BESIDE_THE_POINT, "")
        .replace(RULED_OUT_BEFORE, "")
        .replace(RULED_OUT_AFTER, "")
        .replace(MIRROR, "")
        .split(","),
    );
  for (const clause of clauses) {
    const [name, other] = (Object.keys(options) as Name[]).filter((option) => options[option].test(clause));
    if (name && !other) return name;
  }
  return undefined;
}

/** A wrapped sentence is joined again; a heading, a list item and a new paragraph begin a new one. */
function opening(lines: Line[]): string {
  let left = BODY_LINES;
  let text = "";
  for (const line of lines) {
    if (isBlank(line) || line.kind !== "text") {
      if (!text.endsWith("\n")) text += "\n";
    } else {
      text += line.level ? `\n${plain(headingText(line))}\n` : ` ${plain(line.text)}`;
      if (--left === 0) break;
    }
  }
  return text;
}

/** What a prose file says: its heading decides, else the first lines of its body. `source` is its heading. */
export function readChoice<Name extends string>(
  file: string,
  text: string,
  options: Answers<Name>,
): { answer: Name | undefined; source: Diagnostic["source"] } {
  const { lines } = parseDocument(text);
  const at = lines.findIndex((line) => line.level > 0);
  const heading = lines[at];
  const body = opening(lines.filter((line) => line !== heading));
  const answer = (heading && answerIn(plain(headingText(heading)), options)) ?? answerIn(body, options);
  return { answer, source: heading && { file, line: at + 1, text: heading.text } };
}
