import { indexBy } from "../../core/group.ts";
import { fold, oneLine } from "../../core/text.ts";
import { LIST_ITEM } from "./document.ts";
import { range } from "./stories.ts";
import { sliceHeading } from "./titles.ts";

/** A blocker as it is written. `text` is for messages, and for matching by title. `line` is that of its field. */
export type BlockerRef = { text: string; line?: number } & (
  | {
      /** `01`, `#12`, `Issue 05a`. */
      kind: "number";
      /** As written, without the `#`. */
      id: string;
      hash: boolean;
      /** Set for `PRD 12`. */
      isPrd?: boolean;
      /** Set for `T12`, which numbers a slice within its PRD and is no issue. */
      isTicket?: boolean;
      /** The `01` of `#21 01 Title`, which gives one slice by its issue and by its own number. */
      slice?: string;
    }
  | /** `owner/name#12`, or an issue's URL. */ { kind: "issue"; repo: string; number: number }
  | { kind: "path"; path: string }
  | /** Anything else. It is unclear unless it is a slice's title. */ { kind: "title" }
);

const NONE =
  /^[(（[]?(?:(?:none|nothing)\b(?! (?:but|except|other than|apart from|besides|beyond|until)\b)|n\/a\b|no (?:\w+ )?(?:blockers?|dependenc)|not blocked|can start|(?:no|nil|null|nenhuma?|ningun[oa]|nada|aucune?|rien|keine[rs]?|nessun[oa]|geen|brak|нет|không(?: có)?) ?(?:$|[-—–.,;()])|暂?无|無|没有|なし|없음|[^\p{L}\p{N}]*$)/iu;
const LEAD = /^(?:\[[ x]\] )?(?:(?:blocked by|depends on|requires|needs|after):? (?=[#\d[`]|issue|slice))?/i;
const LINK = /\[([^[\]]*)\]\(([^()]*)\)/g;
const BRACKETS = /[(（][^()（）]*[)）]|(?<=\w) ?[[【]\p{L}[^[\]【】]*[\]】]/gu;
const PRD_NOUN = /^PRDs?[ -]?(?=#?\d)/i;
/** An arrow, a bar or another language's "and" separates blockers only where a number follows, as in `01 → 02`. */
const SEPARATOR = /[,;，、；]| (?:and|&|\+|\/) |(?: (?:y|e|et|und|и|then|plus|->|[→·•|]) |[和与與及] ?)(?=#\d|\d\d\b)/i;
/** A further sentence that is only one more blocker, as in `01 — Schema. 02 — API`. */
const NEXT_SENTENCE = /\. (?:(?:also|and|plus) )?(?=(?:#|0)\d+(?:\.?$|\. |:| [—–-] ))/gi;
const TICKET = /^T-?(?=\d)/;
const ISSUE = /^(?:https?:\/\/[^/]+\/)?([\w.-]+\/[\w.-]+)(?:#|\/(?:issues|pull)\/)(\d+)(?:[/#?]|$)/;
const NUMBER = /^(#?)(\d{1,9}[a-z]?)(?:-\p{L}[\p{L}\p{N}_-]*|[—:：].*)?$/iu;
const RANGE = /^(#?)(\d{1,9})(?:[-–~]|\.{2,3})#?(\d{1,9})$/;
const NOUN = /^(?:issues?|slices?|tickets?|tasks?)(?: |-(?=\d)|(?=#))/i;
const ELSEWHERE = /^(?:of|from|or|in(?! (?:particular|progress|review|part)))(?: |$)/;
const REMARK = /^(?:which|because|since|so|both|all|but|must)\b/i;
const LONGEST_TEXT = 200;

const titleRef = (text: string): BlockerRef => ({ kind: "title", text: text.slice(0, LONGEST_TEXT) });

function refsOfWord(word: string): BlockerRef[] {
  const text = word.replace(/^[[<"']{1,2}|[\]>"'.:。]{1,3}$/g, "");
  if (text.length > LONGEST_TEXT) return [];
  const [, sign, first, last] = RANGE.exec(text) ?? [];
  if (first) {
    const ids = range(Number(first), Number(last)).map((number) => String(number).padStart(first.length, "0"));
    return ids.map((id) => ({ kind: "number", id, hash: sign === "#", text: sign + id }));
  }
  const [, hash, id] = NUMBER.exec(text.replace(TICKET, "")) ?? [];
  if (id) return [{ kind: "number", id, hash: hash === "#", text, ...(TICKET.test(text) && { isTicket: true }) }];
  const [, repo, number] = ISSUE.exec(text) ?? [];
  if (repo && /#|^http/.test(text)) return [{ kind: "issue", repo, number: Number(number), text }];
  const path = text.split("#", 1)[0] ?? "";
  const isPath = /\.md$|^\.{1,2}\/|^\.scratch\/|\p{L}\/\d/iu.test(path);
  return isPath ? [{ kind: "path", path, text }] : [];
}

/** `#21 01` is one slice, given by the number of its issue and by its own. */
function paired(refs: BlockerRef[]): BlockerRef[] {
  const [first, second] = refs;
  if (refs.length !== 2 || first?.kind !== "number" || second?.kind !== "number") return refs;
  const [issue, slice] = first.hash ? [first, second] : [second, first];
  return issue.hash && !slice.hash && !issue.id.startsWith("0") ? [{ ...issue, slice: slice.id }] : refs;
}

/** The references that a phrase begins with, and whether a remark follows them. */
function leadingRefs(phrase: string): { refs: BlockerRef[]; remark: boolean } {
  const words = phrase
    .replace(NOUN, "")
    .replace(PRD_NOUN, "")
    .replace(/(?<=\d) (?:to|through|–|\.\.) (?=#?\d+\.?$)/, "-")
    .replace(/(?<![^ ])(#?\d\d?)\/(?=#?\d\d?\b)/g, "$1 ")
    .split(" ");
  const found: BlockerRef[][] = [];
  for (const word of words) {
    const refs = refsOfWord(word);
    if (refs.length === 0) break;
    found.push(refs);
    if (word.endsWith(":")) break;
  }
  const next = words[found.length];
  // "2 reviewers" is a count, and "#01 of billing" is some other PRD's slice.
  const isCount = /^[1-9]\d* \p{Ll}/u.test(phrase) && found.length === 1;
  if (isCount || ELSEWHERE.test(words.slice(found.length, found.length + 2).join(" ")))
    return { refs: [], remark: true };
  return { refs: paired(found.flat()), remark: next !== undefined };
}

function refsOfItem(item: string): BlockerRef[] {
  const linked = item.replace(LINK, (_, label: string, target: string) => (refsOfWord(target).length ? target : label));
  // Twice, for a remark with brackets of its own.
  const [sentence = ""] = linked
    .replace(BRACKETS, " ")
    .replace(BRACKETS, " ")
    .replace(NEXT_SENTENCE, "; ")
    .split(/\. |。/, 1);
  const found: BlockerRef[][] = [];
  let inRemark = false;
  for (const phrase of sentence.split(SEPARATOR).map(oneLine).filter(Boolean)) {
    const { refs, remark } = leadingRefs(phrase);
    if (refs.length === 0 && found.length === 0) break;
    inRemark ||= REMARK.test(phrase);
    if (PRD_NOUN.test(phrase) || /^PRDs/i.test(sentence))
      for (const ref of refs) if (ref.kind === "number") ref.isPrd = true;
    found.push(refs.length > 0 || inRemark ? refs : [titleRef(phrase)]);
    inRemark ||= remark && refs.length > 0;
  }
  const refs = found.flat();
  const [only] = refs;
  // The number in `2 — Text` may be a wave, so the whole item is kept for matching by title.
  if (only && refs.length === 1 && /^[1-9]\d*[a-z]? /.test(linked)) return [{ ...only, text: titleRef(linked).text }];
  if (only) return refs;
  const cited = refsOfWord(/\((?:issue )?((?:#|0)\d+[a-z]?|[^()\s]+\.md)\)\.?$/i.exec(linked)?.[1] ?? "");
  return cited.length > 0 ? cited : [titleRef(linked)];
}

/** The blockers in the lines of a `Blocked by` field. */
export function parseBlockers(lines: string[]): BlockerRef[] {
  if (lines.length === 1 && lines[0] === "None") return [];
  const found: BlockerRef[][] = [];
  let saidNone = false;
  for (const line of lines) {
    const plain = line.replace(LIST_ITEM, "").replace(/~~[^~]*~~|[*`]|(?<![\w/])_(?!done|archive)|_(?!\w)/g, "");
    const item = oneLine(plain).replace(LEAD, "");
    if (NONE.test(item)) saidNone ||= item !== "";
    else if (!saidNone || LIST_ITEM.test(line)) {
      const refs = refsOfItem(item);
      const continues = /^(?:\s\s|\p{Ll})/u.test(line) || /^[(（].*[)）]\.?$/.test(item);
      if (!(continues && found.length > 0 && refs[0]?.kind === "title")) found.push(refs);
    }
  }
  return found.flat();
}

/** Looks up the items whose title a blocker's text gives, with or without a remark after it. */
export function titleMatcher<T>(items: T[], titleOf: (item: T) => string): (text: string) => T[] {
  const titled = indexBy(items, (item) => fold(titleOf(item)) || undefined);
  return (text) => {
    const { title } = sliceHeading(text);
    const whole = titled(fold(title));
    return whole.length > 0 ? whole : titled(fold(title.split(/[(（]| [—–-] /, 1)[0] ?? ""));
  };
}
