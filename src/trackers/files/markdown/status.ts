import { groupBy } from "../../../core/group.ts";
import { memo } from "../../../core/memo.ts";
import { fold, oneLine } from "../../../core/text.ts";
import type { Warning } from "../../../generated/schemas.ts";
import { isClaim, type Labels, ROLES, type Role } from "../../../model/prd.ts";
import { type Doc, endOf, lineEnd } from "../../text/document.ts";
import { type Field, fields, key } from "../../text/fields.ts";
import { titleLine } from "../../text/sections.ts";

export interface FileStatus {
  /** The leading value as written, without markup or remark. */
  word: string;
  /** The word's offset in the document's text. */
  start: number;
  /** More than one where the repo gives several roles one label. */
  roles: (Role | "closed")[];
  /** Whether a person has closed it or set it aside. */
  isHold: boolean;
  /** Whether it has a role or is a hold. */
  isKnown: boolean;
  /** What follows the word. */
  remark: string;
  /** A second status that contradicts a ready one, in the same value or the same block of fields. */
  rival?: { word: string; line: number };
  field: Field;
}

export type StatusReader = (doc: Doc) => FileStatus | undefined;

const STATUS = key("status", "状态", "狀態");
/** `Triage:` and `State:` count only in a file with no `Status:`, and only with a known value. */
const STAND_INS = key("triage", "state");
/** The closing words that say that the work was done. */
export const BUILT = "done completed complete implemented resolved closed shipped merged 完成 已完成 已关闭".split(" ");
const CLOSED = [...BUILT, "wontfix", "superseded", "cancelled", "canceled"];
/** The words for work that is set aside, beside the two roles for it. */
const SET_ASIDE = "needs-triage on-hold hold paused blocked deferred parked postponed draft".split(" ").map(fold);
const HOLDS: FileStatus["roles"] = ["closed", "needs-info", "ready-for-human"];
/** Between two values, as in `ready-for-agent -> done`. */
const ALTERNATIVE = /^[\s*_`]*(?:[/|,→]|[-=]>|or\b)/;
/** As in `ready-for-agent (on hold until May)`. */
const HELD = /^[\s*_`]*[(（—–-] ?(on hold|held|paused|parked|deferred|postponed)\b/i;
/** A struck-out value, markup, a ticked box and emoji, also as `:short_codes:`. */
const DECORATION = /^(?:~~[^~]*~~|:\w+: |\[x\]|\p{Extended_Pictographic}|[^\p{L}\p{N}])*/u;
/** The last letter of a word. `tracking-later` is one word, so it does not read as `tracking`. */
const WORD_END = /[\p{L}\p{N}\p{M}](?![\p{L}\p{N}\p{M}]|[-_:]\p{L})/gu;
const PHRASE = /^[\p{L}\p{N}\p{M}]+(?:[-_:' ][\p{L}\p{N}\p{M}]+)*/u;
const LONGEST_VALUE = 100;
/** How many lines apart two statuses of one block may be. */
const NEARBY = 6;

export function statusReader(labels: Labels): StatusReader {
  const known = new Map<string, FileStatus["roles"]>(CLOSED.map((word) => [fold(word), ["closed"]]));
  for (const [label, roles] of groupBy(ROLES, (role) => fold(labels[role]))) known.set(label, roles);

  const leadingValue = memo((value: string) => {
    const skipped = DECORATION.exec(value)?.[0].length ?? 0;
    const text = value.slice(skipped);
    const prefixes = [...text.matchAll(WORD_END)].map((end) => text.slice(0, end.index + end[0].length));
    const word = prefixes.findLast((prefix) => known.has(fold(prefix))) ?? PHRASE.exec(text)?.[0] ?? "";
    const roles = known.get(fold(word)) ?? [];
    const isHold = roles.length > 0 ? roles.every((role) => HOLDS.includes(role)) : SET_ASIDE.includes(fold(word));
    return { word, skipped, roles, isHold, remark: text.slice(word.length) };
  });

  function statusIn(field: Field): FileStatus {
    const { word, skipped, roles, isHold, remark } = leadingValue(field.value.slice(0, LONGEST_VALUE));
    return { word, start: field.start + skipped, roles, isHold, isKnown: isHold || roles.length > 0, remark, field };
  }

  function rivalOf({ lines }: Doc, { remark, field }: FileStatus, found: Field[]): FileStatus["rival"] {
    const held = HELD.exec(remark)?.[1];
    if (held) return { word: held, line: field.line + 1 };
    const alternative = remark && ALTERNATIVE.exec(remark)?.[0];
    const second = alternative ? leadingValue(remark.slice(alternative.length)) : undefined;
    if (second?.isHold && !/^ \p{L}/u.test(second.remark)) return { word: second.word, line: field.line + 1 };
    const next = found[found.indexOf(field) + 1];
    if (!next || next.weak || next.hidden || next.line - field.line > NEARBY) return undefined;
    if (lines.slice(field.line + 1, next.line + 1).some(({ level }) => level > 1)) return undefined;
    const { word, isHold } = statusIn(next);
    return isHold && !lines[next.line]?.text.startsWith(">") ? { word, line: next.line + 1 } : undefined;
  }

  return (doc) => {
    const found = fields(doc, STATUS);
    for (const field of found) {
      const status = statusIn(field);
      if (field.weak ? !status.isKnown : !status.word) continue;
      const isReady = status.roles.length > 0 && !status.isHold && !claimIn(status);
      if (isReady) status.rival = rivalOf(doc, status, found);
      return status;
    }
    const others = fields(doc, STAND_INS).flatMap((field) => (field.weak ? [] : statusIn(field)));
    return others.find(({ isHold }) => isHold) ?? others.find(({ isKnown }) => isKnown);
  };
}

export function rivalWarnings({ word, rival }: FileStatus, where: string): Warning[] {
  if (!rival) return [];
  const message = oneLine(
    `The status on line ${rival.line} could be ${word} or ${rival.word}, so it is not taken as ready`,
  );
  return [{ code: "ambiguous", message, where, fix: "Leave one status" }];
}

export const spanOf = (status: FileStatus | undefined) =>
  status && { start: status.start, end: status.start + status.word.length };

export const claimIn = (status: FileStatus | undefined): "scheduled" | "in-progress" | undefined =>
  status?.roles.find(isClaim);

/** Changes the value alone. A file with no status gets a line for it under its title. */
export function withStatus(doc: Doc, status: FileStatus | undefined, label: string): string {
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

/** Takes out a line as `withStatus` adds it. Undefined where the status stands in any other form. */
export function withoutStatus(doc: Doc, { word, start, field }: FileStatus): string | undefined {
  const { text } = doc;
  if (doc.lines[field.line]?.text !== `Status: ${word}`) return undefined;
  const gap = lineEnd(doc).repeat(2);
  const [before, after] = [text.slice(0, start - "Status: ".length), text.slice(start + word.length)];
  if (before.endsWith(gap)) return before.slice(0, -gap.length) + after;
  return before + after.slice(after.startsWith(gap) ? gap.length : 0);
}
