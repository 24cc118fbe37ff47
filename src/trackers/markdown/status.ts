import { fold, oneLine } from "../../core/text.ts";
import { isClaim, type Labels, ROLES, type Role } from "../../model/prd.ts";
import { type Doc, endOf, lineEnd } from "../text/document.ts";
import { type Field, fields, key } from "../text/fields.ts";
import { titleLine } from "../text/sections.ts";

export interface Status {
  /** The leading value as written, without markup or remark. */
  word: string;
  /** The word's offset in the document's text. */
  start: number;
  /** More than one where the repo gives several roles one label. */
  roles: (Role | "closed")[];
  field: Field;
}

export type StatusReader = (doc: Doc) => Status | undefined;

const STATUS = key("status", "状态", "狀態");
/** The closing words that say that the work was done. */
export const BUILT = [
  "done",
  "completed",
  "complete",
  "implemented",
  "resolved",
  "closed",
  "shipped",
  "merged",
  "完成",
  "已完成",
  "已关闭",
];
const CLOSED = [...BUILT, "wontfix", "superseded", "cancelled", "canceled"];
/** A struck-out value, markup, a ticked box and emoji, also as `:short_codes:`. */
const DECORATION = /^(?:~~[^~]*~~|:\w+: |\[x\]|\p{Extended_Pictographic}|[^\p{L}\p{N}])*/u;
/** A word that goes on, as in `tracking-later`, has not ended. */
const WORD_END = /[\p{L}\p{N}\p{M}](?![\p{L}\p{N}\p{M}]|[-_:]\p{L})/gu;
const PHRASE = /^[\p{L}\p{N}\p{M}]+(?:[-_:' ][\p{L}\p{N}\p{M}]+)*/u;
const LONGEST_VALUE = 100;

export function statusReader(labels: Labels): StatusReader {
  const known = new Map<string, Status["roles"]>(CLOSED.map((word) => [fold(word), ["closed"]]));
  for (const label of Object.values(labels).map(fold)) {
    known.set(
      label,
      ROLES.filter((role) => fold(labels[role]) === label),
    );
  }

  function leadingValue(value: string) {
    const skipped = DECORATION.exec(value)?.[0].length ?? 0;
    const text = value.slice(skipped);
    const prefixes = [...text.matchAll(WORD_END)].map((end) => text.slice(0, end.index + end[0].length));
    const word = prefixes.findLast((prefix) => known.has(fold(prefix))) ?? PHRASE.exec(text)?.[0] ?? "";
    return { word, skipped, roles: known.get(fold(word)) ?? [] };
  }

  // A tracker has thousands of files and a handful of values.
  const seen = new Map<string, ReturnType<typeof leadingValue>>();
  function statusIn(field: Field): Status {
    const value = field.value.slice(0, LONGEST_VALUE);
    const leading = seen.get(value) ?? leadingValue(value);
    seen.set(value, leading);
    return { word: leading.word, start: field.start + leading.skipped, roles: leading.roles, field };
  }

  return (doc) => {
    for (const field of fields(doc, STATUS)) {
      const status = statusIn(field);
      if (field.weak ? status.roles.length > 0 : status.word) return status;
    }
    return undefined;
  };
}

export const claimIn = (status: Status | undefined): "scheduled" | "in-progress" | undefined =>
  status?.roles.find(isClaim);

/** Changes the value alone. A file with no status gets a line for it under its title. */
export function withStatus(doc: Doc, status: Status | undefined, label: string): string {
  const { text, lines } = doc;
  const word = oneLine(label);
  if (status) return text.slice(0, status.start) + word + text.slice(status.start + status.word.length);
  const eol = lineEnd(doc);
  const title = titleLine(doc);
  const above = title?.text.includes("#") ? title : lines.findLast((line) => line.kind === "meta");
  const at = above ? endOf(above) : (lines[0]?.start ?? 0);
  const added = above ? `${eol}${eol}Status: ${word}` : `Status: ${word}${eol}${eol}`;
  return text.slice(0, at) + added + text.slice(at);
}
