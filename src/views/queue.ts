import { count, sentence } from "../core/text.ts";
import type { QueuedPrd, QueuedSlice, QueueReport, Reason, Warning } from "../generated/schemas.ts";
import { slicesToList } from "../model/listing.ts";
import { sections, separated, table, wrap } from "./layout.ts";
import { renderNotes, renderUnchecked, renderWarning } from "./notes.ts";
import { paint } from "./style.ts";
import { workCells } from "./tags.ts";

const REASONS: Record<Reason["code"], string> = {
  "not-tracking": "the parent is not in the tracking state",
  "no-ready-slices": "no slice is ready for an agent",
  blocked: "the PRD is blocked",
  finished: "it is finished",
  claimed: "already claimed",
  "open-pr": "an integration PR is open",
  "not-pushed": "not pushed to origin",
  behind: "the checkout is behind origin",
  unreadable: "a file cannot be read",
  "duplicate-id": "two folders share a number",
  "no-parent": "the folder has no parent file",
  "only-on-branch": "it is only on a branch",
  "wrong-layout": "a layout that this worker cannot take",
};

/** A fault in the tracker's files, which is worth a line even without --all. */
const isFault = ({ code }: Reason): boolean => ["unreadable", "duplicate-id", "only-on-branch"].includes(code);

/** These tell why a file that looks ready to its author is not. */
const isMisreading = ({ code }: Warning): boolean => code === "unknown-status" || code === "ambiguous";

const alert = (): string => `  ${paint("yellow", "!")} `;

function renderWait({ runs, waitsOn }: QueuedSlice, margin: string): string[] {
  if (runs) return [];
  const cause = waitsOn.length > 0 ? `: waits on ${waitsOn.join(", ")}` : "";
  return wrap(`will not run${cause}`, `${margin}${paint("yellow", "!")} `);
}

function renderSlices(slices: QueuedSlice[]): string[] {
  const isLast = (index: number) => index === slices.length - 1;
  const rows = slices.map(({ id, title, verifyAfter, runs, waitsOn }, index) => [
    `${isLast(index) ? "└" : "├"} ${id}`,
    title,
    paint("dim", verifyAfter ?? ""),
    runs && waitsOn.length > 0 ? `after ${waitsOn.join(", ")}` : "",
  ]);
  const lines = table(rows, 1, "  ");
  if (slices.every(({ runs }) => runs)) return lines;
  return slices.flatMap((slice, index) => [lines[index] ?? "", ...renderWait(slice, isLast(index) ? "    " : "  │ ")]);
}

export function renderQueueable(prds: QueuedPrd[]): string[] {
  const rows = prds.map(({ id, title, slices, todo }) => [
    paint("bold", id),
    title,
    ...workCells(
      slices.map(({ verifyAfter }) => verifyAfter),
      todo,
    ),
  ]);
  const headings = table(rows, 1);
  return separated(
    prds.map(({ id, title, stale, slices, warnings, pr, after }, index) => [
      headings[index] ?? "",
      ...(pr ? [`  goes back to ${pr}`] : []),
      ...after.map((base) => `  builds on ${base}`),
      ...renderSlices(slicesToList({ id, title, slices })),
      ...(stale ? wrap("Stale claim: no worker took it up, so booking it takes the claim over.", alert()) : []),
      ...warnings.flatMap((warning) => renderWarning(warning, alert(), "    ")),
    ]),
  );
}

function renderRefused(heading: string, prds: QueuedPrd[]): string[] {
  if (prds.length === 0) return [];
  const headings = table(
    prds.map(({ id, title }) => [paint("bold", id), title]),
    1,
  );
  const renderReason = ({ code, message, fix }: Reason) => [
    ...wrap(`${sentence(message)} (${code})`, `  ${paint("red", "✗")} `),
    ...wrap(fix, "    Fix: "),
  ];
  return [
    paint("bold", heading),
    ...prds.flatMap(({ reasons, warnings }, index) => [
      headings[index] ?? "",
      ...reasons.flatMap(renderReason),
      ...warnings.filter(isMisreading).flatMap((warning) => renderWarning(warning, alert(), "    ")),
    ]),
  ];
}

function commonestReason(prds: QueuedPrd[]): string {
  const [code, n] = (Object.keys(REASONS) as Reason["code"][])
    .map((code) => [code, prds.filter(({ reasons }) => reasons.some((reason) => reason.code === code)).length] as const)
    .reduce((most, next) => (next[1] > most[1] ? next : most));
  if (n === prds.length) return `The reason${n > 1 ? ` for all ${n}` : ""}: ${REASONS[code]} (${code}).`;
  return `The most common reason, for ${n} of ${count(prds.length, "PRD")}: ${REASONS[code]} (${code}).`;
}

function renderTotal(queueable: QueuedPrd[], refused: QueuedPrd[], all: boolean, looked = ""): string[] {
  if (queueable.length + refused.length === 0) return wrap(`No PRD is queueable. ${looked}`);
  if (queueable.length === 0) {
    return wrap(`No PRD is queueable. ${commonestReason(refused)}${all ? "" : " For what to do: afk queue --all"}`);
  }
  const rest = refused.length === 0 ? "" : `, ${refused.length} not${all ? "" : " (afk queue --all says why)"}`;
  return wrap(`${count(queueable.length, "PRD")} queueable${rest}. Next: afk init`);
}

export function renderQueue({ prds, notes, unchecked, looked }: QueueReport, { all }: { all: boolean }): string[] {
  const queueable = prds.filter((prd) => prd.queueable);
  const refused = prds.filter((prd) => !prd.queueable);
  return sections(
    renderQueueable(queueable),
    renderRefused("Not queueable:", all ? refused : refused.filter(({ reasons }) => reasons.some(isFault))),
    [...renderNotes(notes), ...renderUnchecked(unchecked)],
    renderTotal(queueable, refused, all, looked),
  );
}
