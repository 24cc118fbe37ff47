// A PRD that says in prose, and not in a `Blocked by` field, that it comes after another.
import type { Warning } from "../../generated/schemas.ts";
import type { Prd } from "../../model/prd.ts";
import type { Doc } from "./document.ts";
import { isCommentsHeading, sectionHeadings } from "./sections.ts";

/** `name` is a folder's name, a PRD's number, or an issue's number with its `#`. */
interface Mention {
  name: string;
  line: number;
}

/** Every match of the next three has one of these, so a text with none is not searched. */
const ANY_CUE = /after|once|until|depend|requi|buil[dt]|follow|wait|block|needs|first|依[赖賴]|前置|之[后後]/i;
/** The other PRD is named after one of these. */
const LEADS =
  /\b(?:after|once|until|depend(?:s|ing|ent)? (?:up)?on|dependenc(?:y|ies)|prerequisites?|requires?|needs|buil(?:ds?|t) on|follows|follow-up to|waits? (?:for|on)|blocked (?:by|on))\b|依[赖賴]|前置/i;
/** The other PRD is named before one of these. */
const TRAILS = /\b(?:land|merge|ship|finish|complete|done|built)\w{0,3} first\b|之[后後]/i;
const SECTION = /^\W*(?:depend|prerequisite|依[赖賴]|前置)/i;
/** It denies the order, or gives the opposite one. */
const DENIES =
  /(?:\bnot|n['’]t|\bno|\bnever) (?:\w+ )?(?:depend|requi|need|wait|block|prereq)|\bindependent|\b(?:un)?blocks\b|\b(?:after|once|until|on) this\b|不依[赖賴]/i;
const NAME =
  /(?:\.scratch|\.\.)\/([^\s/`)\]]+)|\bPRD[ -]?(#?\d+)|(?<![\w/])(#\d+)|`([^`\s/]+)\/?`|(?<![\p{L}\p{N}])([\p{L}\p{N}]+(?:(?:[-_][\p{L}\p{N}]+)+|(?= (?:PRD|spec)\b)))/gu;
const LONGEST_SENTENCE = 400;

function namingPart(sentence: string, isInSection: boolean): string {
  if (DENIES.test(sentence)) return "";
  if (isInSection) return sentence;
  const from = sentence.search(LEADS);
  return from >= 0 ? sentence.slice(from) : sentence.slice(0, Math.max(0, sentence.search(TRAILS)));
}

/** The names that a parent's text says it comes after. Most are no PRD's. */
function mentionsIn(doc: Doc): Mention[] {
  if (!ANY_CUE.test(doc.text)) return [];
  const headingOver = sectionHeadings(doc);
  return doc.lines.flatMap(({ text, kind }, index) => {
    const heading = headingOver[index];
    if (kind === "code" || !text || isCommentsHeading(heading)) return [];
    const isInSection = SECTION.test(heading?.text.slice(0, LONGEST_SENTENCE) ?? "");
    if (!isInSection && !ANY_CUE.test(text)) return [];
    return text
      .split(/[.;!?] |[。；]/)
      .flatMap((sentence) => [...namingPart(sentence.slice(0, LONGEST_SENTENCE), isInSection).matchAll(NAME)])
      .map((match) => ({ name: (match.slice(1).find(Boolean) ?? "").replace(/[.,]$/, ""), line: index + 1 }));
  });
}

/** `openPrd` gives the id of the open PRD of that name. One that blocks this PRD outright needs no warning. */
export function mentionWarnings(
  { id, where, blockers }: Pick<Prd, "id" | "where" | "blockers">,
  doc: Doc,
  openPrd: (name: string) => string | undefined,
): Warning[] {
  const told = new Set([id, ...blockers.flatMap((blocker) => (blocker.kind === "prd" ? blocker.id : []))]);
  return mentionsIn(doc).flatMap(({ name, line }): Warning[] => {
    const other = openPrd(name);
    if (other === undefined || told.has(other)) return [];
    told.add(other);
    const message = `Line ${line} says that it comes after PRD ${other}, which is open`;
    return [
      { code: "mentions-open-prd", message, where, fix: `If it has to wait, add the line "Blocked by: ${name}"` },
    ];
  });
}
