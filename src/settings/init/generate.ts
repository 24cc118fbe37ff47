// The text of a new selection file. Tracker text appears only in comments, and only through `shortened`.
import { count, joined, shortened } from "../../core/text.ts";
import { localTime } from "../../core/zone.ts";
import type { QueuedSlice, Todo, Wishes } from "../../generated/schemas.ts";
import { slicesToList } from "../../model/listing.ts";
import { yamlValue } from "../afk-yaml/edit.ts";
import { type GivenSettings, settle } from "../defaults.ts";
import { MAX_BYTES } from "../files.ts";
import type { Choice, ListedPrd } from "./choose.ts";
import type { Header } from "./settings.ts";

export interface Contents {
  header: Header;
  /** What afk.yaml gives, which the file does not repeat. */
  defaults: GivenSettings;
  choice: Choice;
  /** By PRD id. */
  wishes: Map<string, Wishes>;
}

const TODO_WORDS: Record<Todo, string> = {
  conflict: "resolve a conflict",
  "red-ci": "mend CI",
  doubts: "settle its doubts",
  review: "answer the review",
  slices: "build the slices that are left",
};

/** The whole list of a file that was written from an empty queue. */
export const NOTHING_QUEUEABLE = "  # Nothing is queueable. To see why: afk queue --all";

const beneath = (text: string): string => `  #     ${shortened(text, 300)}`;

function sliceLine({ id, title, verifyAfter, runs, waitsOn }: QueuedSlice): string {
  const waits = waitsOn.length > 0 ? `waits on ${waitsOn.join(", ")}` : "will not run";
  const remarks = joined("; ", [verifyAfter, !runs && waits]);
  return beneath(`${id} ${shortened(title, 80)}${remarks && ` (${remarks})`}`);
}

function details(prd: ListedPrd, timezone: string): string[] {
  const { slot, stale, warnings, todo = [], after = [] } = prd;
  return [
    ...(slot === undefined ? [] : [beneath(`booked for ${localTime(slot, timezone)}`)]),
    ...(stale && slot === undefined ? [beneath("has a stale claim, which booking it takes over")] : []),
    ...(todo.length > 0 ? [beneath(`follow-up: ${todo.map((code) => TODO_WORDS[code]).join(", ")}`)] : []),
    ...(after.length > 0 ? [beneath(`builds on ${after.join(", ")}, so it comes later in the list`)] : []),
    ...slicesToList(prd).map(sliceLine),
    ...warnings.flatMap(({ code, message, where, fix }) => [
      beneath(`warning (${code}): ${message}`),
      beneath(`fix in ${where}: ${fix}`),
    ]),
  ];
}

/** The timezone and the window are spelled out to be edited, unless afk.yaml gives them. */
function settingLines(header: Header, defaults: GivenSettings): string[] {
  const { timezone, window } = header;
  const usual = settle(defaults);
  const usualHere = { ...settle({ runner: header.runner }, defaults), runner: usual.runner, nights: usual.nights ?? 1 };
  const hasUsualWindow = window.start === usual.window.start && window.end === usual.window.end;
  const isWindowGiven = hasUsualWindow && (defaults.window?.start ?? defaults.window?.end) !== undefined;
  const unusual = (key: "nights" | "runner" | "model" | "connectors" | "claims"): string[] => {
    const value = header[key];
    return value === undefined || value === usualHere[key] ? [] : [`${key}: ${yamlValue(value)}`];
  };
  return [
    ...unusual("nights"),
    ...(timezone === defaults.timezone ? [] : [`timezone: ${timezone}`]),
    ...(isWindowGiven ? [] : [`window: { start: "${window.start}", end: "${window.end}" }`]),
    ...(["runner", "model", "connectors", "claims"] as const).flatMap(unusual),
  ];
}

function item(id: string, wishes: Wishes | undefined): string {
  if (!wishes) return JSON.stringify(id);
  const parts = Object.entries({ prd: id, ...wishes }).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `{ ${parts.join(", ")} }`;
}

function headerLines({ header, defaults }: Contents, schemaPath: string): string[] {
  return [
    `# yaml-language-server: $schema=${encodeURI(schemaPath)}`,
    "version: 1",
    ...(header.owner ? [`owner: ${yamlValue(header.owner)}`] : []),
    `night: ${header.night}   # the evening; slots after midnight belong to it`,
    ...settingLines(header, defaults),
    "",
    "# To choose a PRD, delete the # before its dash. They run in this order.",
    "# Then run: afk plan",
    "prds:",
  ];
}

export function generateSelection(contents: Contents, schemaPath: string): string {
  const { header, wishes } = contents;
  const { selected, offered } = contents.choice;
  const prds = [...selected, ...offered];
  const render = (shown: ListedPrd[], detailed: boolean) =>
    [
      ...headerLines(contents, schemaPath),
      ...shown.flatMap((prd, index) => [
        `  ${index < selected.length ? "" : "#"}- ${item(prd.id, wishes.get(prd.id))}   # ${shortened(prd.title, 80)}`,
        ...(detailed ? details(prd, header.timezone) : []),
      ]),
      ...(prds.length === 0 ? [NOTHING_QUEUEABLE] : []),
      ...(detailed ? [] : [`  # The queue has ${count(prds.length, "PRD")}, too many to show in full. See: afk queue`]),
      "",
    ].join("\n");

  // afk must be able to read what it wrote, however large the tracker is.
  let text = render(prds, true);
  for (let shown = prds.length; Buffer.byteLength(text) > MAX_BYTES && shown >= 1; shown /= 2) {
    text = render(prds.slice(0, Math.max(selected.length, shown)), false);
  }
  return text;
}
