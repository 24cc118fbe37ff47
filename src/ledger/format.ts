// The ledger's files as entries.
import { fold, oneLine } from "../core/text.ts";
import { parseInstant } from "../core/time.ts";
import type { Entry } from "../model/entry.ts";
import { type Field, fieldOf, indentOf, isStamp, opensBlock, readFields } from "./fields.ts";
import type { LedgerState } from "./ledger.ts";
import { type Row, readRows } from "./manifest.ts";

export const LEDGER_FOLDER = ".afk-runs";
export const MANIFEST = "_scheduled";
/** The fields that share an entry's second line. */
export const BOOKING_KEYS = ["trigger", "slot", "routine"];

type AuthorOf = (trigger: string) => { mine: boolean; at: number } | undefined;

export const ledgerPath = (night: string, name: string): string => `${LEDGER_FOLDER}/${night}/${name}.md`;

/** Undefined for a file that is neither an entry nor a manifest. */
export function placeOf(path: string): { night: string; name: string } | undefined {
  const [, night, name] = path.match(/^\.afk-runs\/(\d{4}-\d\d-\d\d)\/([^/]+)\.md$/) ?? [];
  return night && name ? { night, name } : undefined;
}

/** The trigger and slot that the entry itself names. */
export function bookingIn(fields: Field[]): { trigger?: string; slot?: number } {
  const lines = fields.filter(({ key }) => BOOKING_KEYS.includes(key)).map(({ key, value }) => `${key}: ${value}`);
  const text = lines.reverse().join("\n");
  return {
    trigger: text.match(/\btrigger[*` \t]*:[*`"' \t]*(?!(?:slot|routine)\b)(\w[\w-]*)/i)?.[1],
    slot: parseInstant(text.match(/\bslot[*` \t]*:(.*)/i)?.[1]),
  };
}

export const titleIn = (fields: Field[]): string =>
  oneLine(fieldOf(fields, "prd")?.value ?? "")
    .match(/(?: [—–-] |—)(.*)/)?.[1]
    ?.trim() ?? "";

export const claimIn = (field: Field | undefined): string | undefined =>
  ["scheduled", "in-progress", "done", "tracking"].find((claim) => fold(field?.value ?? "").startsWith(fold(claim)));

/** Undefined for a placeholder such as `-`. */
function filledValue(field: Field | undefined): string | undefined {
  const value = oneLine(field?.value.replace(/["'`*]/g, "") ?? "");
  return /^([-—–~]?|none|null|n\/a|pending)( [#(].*)?$/i.test(value) ? undefined : value;
}

/** The slices that one item names, without a remark after them. A slice's file name stands for its number. */
function refsInItem(item: string): string[] {
  const [named = ""] = item.trim().split(/:| [—–-] /);
  const words = named.match(/#?[\p{L}\p{N}.][\p{L}\p{N}_./-]*/gu) ?? [];
  const marked = words.filter((word) => word.startsWith("#"));
  const names = (marked.length > 0 ? marked : words).map((word) => word.split(/[#/]/).at(-1) ?? "");
  return names.flatMap(
    (name) => name.match(/^\d+[a-z]?\b/)?.[0] ?? (marked.length > 0 || words.length === 1 ? name : []),
  );
}

/** `#01, #02`, `01 02` or a list, as ids without the `#`. */
function refsIn(field: Field | undefined): string[] {
  const listed = field?.block.filter((line) => /^\s*[-*#\d]/.test(line)) ?? [];
  const lines = [filledValue(field) ?? "", ...listed].map((line) => line.split("(")[0] ?? "");
  const refs = lines.flatMap((line) => line.split(/[,;]/)).flatMap(refsInItem);
  return [...new Set(refs)].filter((ref) => ref !== "none");
}

function rcaIn(field: Field | undefined): string | undefined {
  if (!field) return undefined;
  const margin = field.block.reduce((least, line) => (line ? Math.min(least, indentOf(line)) : least), Infinity);
  const first = opensBlock(field.value) || !filledValue(field) ? [] : [field.value];
  return [...first, ...field.block.map((line) => line.slice(margin))].join("\n").trimEnd() || undefined;
}

function standingOf(text: string, fields: Field[]): Pick<Entry, "phase" | "outcome" | "problem"> {
  if (/^<{7} /m.test(text)) return { phase: "broken", problem: "It holds a merge conflict" };
  const outcome = filledValue(fieldOf(fields, "outcome"))
    ?.toLowerCase()
    .match(/\w[\w-]*/)?.[0];
  if (outcome && outcome !== "pending") return { phase: "ended", outcome };
  const claim = fieldOf(fields, "claim");
  switch (claimIn(claim)) {
    case "scheduled":
      return { phase: "scheduled" };
    case "in-progress":
      return { phase: "working" };
    case "done":
      return { phase: "ended", outcome: "success" };
    case "tracking":
      // With a run time, a worker has been here and left no outcome.
      return { phase: filledValue(fieldOf(fields, "runts")) ? "working" : "released" };
    default:
      return {
        phase: "broken",
        problem: claim ? `Its claim "${oneLine(claim.value).slice(0, 40)}" is not understood` : "It has no claim: line",
      };
  }
}

function readEntry(night: string, id: string, text: string, row: Row | undefined): Entry {
  const fields = readFields(text);
  const { trigger = row?.trigger, slot = row?.slot } = bookingIn(fields);
  const pr = fieldOf(fields, "pr");
  return {
    night,
    id,
    path: ledgerPath(night, id),
    text,
    title: titleIn(fields) || oneLine(row?.title ?? ""),
    ...standingOf(text, fields),
    trigger,
    slot,
    pr: oneLine(pr?.value ?? "").match(/https?:\/\/[^\s<>()"'`]+/)?.[0] ?? filledValue(pr),
    closed: refsIn(fieldOf(fields, "slicesclosed")),
    needsInfo: refsIn(fieldOf(fields, "slicesneedsinfo")),
    rca: rcaIn(fieldOf(fields, "rca")),
    reconciled: isStamp(fieldOf(fields, "reconciled")?.value ?? ""),
    listed: row !== undefined,
    mine: false,
  };
}

/** Never throws: a file that cannot be understood is a `broken` entry. The files name no author: see `withAuthor`. */
export function parseLedger(files: Map<string, string>): Pick<LedgerState, "entries" | "manifests"> {
  const placed = [...files.keys()].sort().flatMap((path) => {
    const place = placeOf(path);
    return place ? { ...place, text: files.get(path) ?? "" } : [];
  });
  const manifests = new Map(placed.filter(({ name }) => name === MANIFEST).map(({ night, text }) => [night, text]));
  const rows = new Map(
    [...manifests].map(([night, text]) => [night, new Map(readRows(text).map((row) => [row.id, row]))]),
  );
  const entries = placed
    .filter(({ name }) => name !== MANIFEST)
    .map(({ night, name, text }) => readEntry(night, name, text, rows.get(night)?.get(name)));
  return { entries, manifests };
}

export function withAuthor(entry: Entry, authorOf: AuthorOf): Entry {
  const author = entry.trigger ? authorOf(entry.trigger) : undefined;
  return { ...entry, mine: author?.mine ?? false, bookedAt: author?.at };
}
