// The text of a new selection file. Tracker text appears only in comments, and only through `shortened`.
import { count } from "../../core/text.ts";
import { shortened } from "../../core/typed.ts";
import { localTime } from "../../core/zone.ts";
import type { QueuedSlice } from "../../generated/schemas.ts";
import { MAX_BYTES } from "../files.ts";
import type { Candidate, Choice } from "./choose.ts";
import type { Header } from "./settings.ts";

const beneath = (text: string): string => `  #     ${shortened(text, 300)}`;

function sliceLine({ id, title, verifyAfter, runs, waitsOn }: QueuedSlice): string {
  const waits = waitsOn.length > 0 ? `waits on ${waitsOn.join(", ")}` : "will not run";
  return beneath(`${id} ${shortened(title, 80)} (${verifyAfter ?? "no verify-after"}${runs ? "" : `; ${waits}`})`);
}

function details({ slot, stale, slices, warnings }: Candidate, timezone: string): string[] {
  return [
    ...(slot === undefined ? [] : [beneath(`booked for ${localTime(slot, timezone)}`)]),
    ...(stale && slot === undefined ? [beneath("has a stale claim, which booking it takes over")] : []),
    ...slices.map(sliceLine),
    ...warnings.flatMap(({ code, message, where, fix }) => [
      beneath(`warning (${code}): ${message}`),
      beneath(`fix in ${where}: ${fix}`),
    ]),
  ];
}

function headerLines({ night, timezone, window, model, connectors, claims }: Header, schemaPath: string): string[] {
  return [
    `# yaml-language-server: $schema=${encodeURI(schemaPath)}`,
    "version: 1",
    `night: ${night}   # the evening; slots after midnight belong to it`,
    `timezone: ${timezone}`,
    `window: { start: "${window.start}", end: "${window.end}" }`,
    ...(model === undefined ? [] : [`model: ${JSON.stringify(model)}`]),
    ...(connectors === "none" ? [] : [`connectors: ${connectors}`]),
    ...(claims === "tracker" ? [] : [`claims: ${claims}`]),
    "",
    "# To choose a PRD, delete the # before its dash. The first in the list runs first.",
    "# Then run: afk plan",
    "prds:",
  ];
}

export function generateSelection(header: Header, { selected, offered }: Choice, schemaPath: string): string {
  const prds = [...selected, ...offered];
  const render = (shown: Candidate[], detailed: boolean) =>
    [
      ...headerLines(header, schemaPath),
      ...shown.flatMap((prd, index) => [
        `  ${index < selected.length ? "" : "#"}- ${JSON.stringify(prd.id)}   # ${shortened(prd.title, 80)}`,
        ...(detailed ? details(prd, header.timezone) : []),
      ]),
      ...(prds.length === 0 ? ["  # Nothing is queueable. To see why: afk queue --all"] : []),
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
