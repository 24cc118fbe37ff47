// The ledger's files as entries.
import common from "../../schemas/common.schema.json" with { type: "json" };
import { fold, oneLine } from "../core/text.ts";
import { parseInstant } from "../core/time.ts";
import type { Entry, Phase } from "../model/entry.ts";
import { detailsIn } from "./details.ts";
import { type EntryField, fieldOf, isStamp, readFields } from "./fields.ts";
import { inOrder, type LedgerState } from "./ledger.ts";
import { type ManifestRow, readRows } from "./manifest.ts";
import { filledValue, refsIn, reportIn, textIn } from "./values.ts";

export const LEDGER_FOLDER = ".afk-runs";
export const MANIFEST = "_scheduled";
/** The fields that share an entry's second line. */
export const BOOKING_KEYS = ["trigger", "slot", "routine"];

export interface BookingAuthor {
  mine: boolean;
  at: number;
}

export const ledgerPath = (night: string, name: string): string => `${LEDGER_FOLDER}/${night}/${name}.md`;

/** Where a PRD's earlier runs of a night are kept, counted from 1. */
export const earlierPath = (night: string, id: string, number: number): string =>
  ledgerPath(night, `earlier/${id}.${number}`);

export interface LedgerPlace {
  night: string;
  /** The PRD's id, or the manifest's name. */
  name: string;
  /** Its number, for an earlier run. */
  earlier?: number;
}

export interface LedgerFile {
  path: string;
  place: LedgerPlace;
  text: string;
}

/** Undefined for a file that is neither an entry nor a manifest. */
export function placeOf(path: string): LedgerPlace | undefined {
  const [, night, id, number, name = id] =
    path.match(/^\.afk-runs\/(\d{4}-\d\d-\d\d)\/(?:earlier\/([^/]+)\.(\d+)|([^/]+))\.md$/) ?? [];
  return night && name ? { night, name, earlier: number === undefined ? undefined : Number(number) } : undefined;
}

export const isManifest = ({ name, earlier }: LedgerPlace): boolean => name === MANIFEST && earlier === undefined;

/** The trigger and slot that the entry itself names. */
export function bookingIn(fields: EntryField[]): { trigger?: string; slot?: number } {
  const lines = fields.filter(({ key }) => BOOKING_KEYS.includes(key)).map(({ key, value }) => `${key}: ${value}`);
  const text = lines.reverse().join("\n");
  return {
    trigger: text.match(/\btrigger[*` \t]*:[*`"' \t]*(?!(?:slot|routine)\b)(\w[\w-]*)/i)?.[1],
    slot: parseInstant(text.match(/\bslot[*` \t]*:(.*)/i)?.[1]),
  };
}

export const titleIn = (fields: EntryField[]): string =>
  oneLine(fieldOf(fields, "prd")?.value ?? "")
    .match(/(?: [—–-] |—)(.*)/)?.[1]
    ?.trim() ?? "";

export const claimIn = (field: EntryField | undefined): string | undefined =>
  ["scheduled", "in-progress", "done", "tracking"].find((claim) => fold(field?.value ?? "").startsWith(fold(claim)));

/** Undefined while it is pending. */
export function outcomeIn(fields: EntryField[]): string | undefined {
  const outcome = filledValue(fieldOf(fields, "outcome"))
    ?.toLowerCase()
    .match(/\w[\w-]*/)?.[0];
  return outcome === "pending" ? undefined : outcome;
}

function standingOf(text: string, fields: EntryField[]): Pick<Entry, "phase" | "outcome" | "problem"> {
  if (/(?:^|\n)<{7} /.test(text)) return { phase: "broken", problem: "It holds a merge conflict" };
  const outcome = outcomeIn(fields);
  if (outcome) return { phase: "ended", outcome };
  const claim = fieldOf(fields, "claim");
  switch (claimIn(claim)) {
    case "scheduled":
      return { phase: "scheduled" };
    case "in-progress":
      return { phase: "working" };
    case "done":
      return { phase: "ended", outcome: "success" };
    case "tracking":
      if (textIn(fieldOf(fields, "missed"))) return { phase: "released" };
      // With a run time, a worker has been here and left no outcome.
      return { phase: filledValue(fieldOf(fields, "runts")) ? "working" : "released" };
    default:
      return {
        phase: "broken",
        problem: claim ? `Its claim "${oneLine(claim.value).slice(0, 40)}" is not understood` : "It has no claim: line",
      };
  }
}

function timesIn(fields: EntryField[], phase: Phase): Pick<Entry, "startedAt" | "endedAt"> {
  const [started, last] = ["started", "runts"].map((key) => parseInstant(fieldOf(fields, key)?.value));
  if (phase === "ended") return { startedAt: started, endedAt: last };
  return phase === "working" ? { startedAt: started ?? last } : {};
}

function readEntry({ path, place, text }: LedgerFile, row?: ManifestRow): Entry {
  const { night, name: id, earlier } = place;
  const fields = readFields(text);
  const standing = standingOf(text, fields);
  const { trigger = row?.trigger, slot = row?.slot } = bookingIn(fields);
  const pr = fieldOf(fields, "pr");
  const details = detailsIn(fields);
  return {
    night,
    id,
    path,
    earlier: earlier === undefined ? undefined : true,
    text,
    title: titleIn(fields) || oneLine(row?.title ?? ""),
    ...standing,
    ...timesIn(fields, standing.phase),
    ...details,
    hasUnknownRunner: (details.runner && !common.definitions.RunnerName.enum.includes(details.runner)) || undefined,
    trigger,
    slot,
    pr: oneLine(pr?.value ?? "").match(/https?:\/\/[^\s<>()"'`]+/)?.[0] ?? filledValue(pr),
    closed: refsIn(fieldOf(fields, "slicesclosed")),
    needsInfo: refsIn(fieldOf(fields, "slicesneedsinfo")),
    rca: reportIn(fieldOf(fields, "rca")),
    reconciled: isStamp(fieldOf(fields, "reconciled")?.value ?? ""),
    listed: row !== undefined || earlier !== undefined,
    mine: false,
  };
}

/** Never throws: a file that cannot be understood is a `broken` entry. The files name no author: see `withAuthor`. */
export function parseLedger(files: Map<string, string>): Omit<LedgerState, "windowOpens"> {
  const placed = [...files.keys()].sort().flatMap((path) => {
    const place = placeOf(path);
    return place ? { path, place, text: files.get(path) ?? "" } : [];
  });
  const manifests = new Map(
    placed.filter(({ place }) => isManifest(place)).map(({ place, text }) => [place.night, text]),
  );
  const rows = new Map(
    [...manifests].map(([night, text]) => [night, new Map(readRows(text).map((row) => [row.id, row]))]),
  );
  const entries = placed
    .filter(({ place }) => place.earlier === undefined && !isManifest(place))
    .map((file) => readEntry(file, rows.get(file.place.night)?.get(file.place.name)));
  const past = placed
    .filter(({ place }) => place.earlier !== undefined)
    .sort((a, b) => (a.place.earlier ?? 0) - (b.place.earlier ?? 0))
    .map((file) => readEntry(file));
  return { entries, past: inOrder(past), manifests };
}

export function withAuthor(entry: Entry, authorOf: (trigger: string) => BookingAuthor | undefined): Entry {
  const author = entry.trigger ? authorOf(entry.trigger) : undefined;
  return { ...entry, mine: !entry.hasUnknownRunner && (author?.mine ?? false), bookedAt: author?.at };
}
