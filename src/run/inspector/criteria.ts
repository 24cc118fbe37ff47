// The acceptance criteria that slices list. The inspector's verdict must account for each, or one that it overlooks
// would count as met.
import { fold, shortened } from "../../core/text.ts";
import type { Slice } from "../../model/prd.ts";
import { LIST_ITEM, parseDocument } from "../../trackers/text/document.ts";

const LONGEST = 300;
const MOST = 200;

const HEADS_CRITERIA = /^[\s#*_\d.]*(?:acceptance|(?:success )?criteria|done when|definition of done|验收|驗收)/i;
/** A line such as `**Out of scope:**` or `Done when:` heads what follows, below any real heading. */
const LABEL = /^(?:\*\*|__|\p{L}[^:：]{0,40}[:：]\s*$)/u;
const LABEL_LEVEL = 7;
const BOX = /^\[[ xX]\]\s*/;
/** The prompt numbers the criteria, and the inspector starts its text with that number, as in `[2] It rounds`. */
const NUMBER = /^\[(\d+)\]\s*/;

/** The outermost items of each list under a heading such as "Acceptance criteria". Deeper ones are their details. */
function listedIn({ text }: Slice): string[] {
  const items: string[] = [];
  /** Of the heading over the criteria, or 0 outside them. */
  let openLevel = 0;
  let margin = Infinity;
  for (const line of parseDocument(text).lines.filter(({ kind }) => kind === "text")) {
    const level = line.level || (LABEL.test(line.text) ? LABEL_LEVEL : 0);
    if (level > 0) margin = Infinity;
    // Level 1 is the slice's title, which may well begin with "Acceptance".
    if (level > 0 && (openLevel === 0 || level <= openLevel))
      openLevel = level > 1 && HEADS_CRITERIA.test(line.text) ? level : 0;
    const indent = line.text.search(/\S/);
    if (openLevel === 0 || !LIST_ITEM.test(line.text) || indent > margin) continue;
    margin = indent;
    items.push(shortened(line.text.replace(LIST_ITEM, "").replace(BOX, ""), LONGEST));
  }
  return items.filter(fold);
}

export const listedCriteria = (slices: Slice[]): string[] => [...new Set(slices.flatMap(listedIn))].slice(0, MOST);

export const numbered = (listed: string[]): string => listed.map((text, index) => `[${index + 1}] ${text}`).join("\n");

export const withoutNumber = (text: string): string => text.replace(NUMBER, "") || text;

/** Each text of a verdict accounts for one listed criterion: that of its number, or else one whose words it quotes. */
export function omittedFrom(texts: string[], listed: string[]): string[] {
  const omitted = new Set(listed);
  for (const text of texts) {
    const number = text.match(NUMBER)?.[1];
    const quoted = [...omitted].filter((each) => fold(text).includes(fold(each)));
    const [longest] = quoted.sort((a, b) => b.length - a.length);
    omitted.delete((number ? listed[Number(number) - 1] : longest) ?? "");
  }
  return [...omitted];
}
