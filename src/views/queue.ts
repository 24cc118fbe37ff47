import { count } from "../core/text.ts";
import type { QueuedPrd, QueuedSlice, QueueReport, Reason, Warning } from "../generated/schemas.ts";
import { slicesToList } from "../model/listing.ts";
import { type DetailedRow, detailedRows, sections, separated, wrap } from "./layout.ts";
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
  const rows = slices.map((slice, index) => {
    const { id, title, verifyAfter, runs, waitsOn } = slice;
    const [branch, margin] = index === slices.length - 1 ? ["└", "    "] : ["├", "  │ "];
    const after = runs && waitsOn.length > 0 ? `after ${waitsOn.join(", ")}` : "";
    return {
      cells: [`${branch} ${id}`, title, paint("dim", verifyAfter ?? ""), after],
      beneath: renderWait(slice, margin),
    };
  });
  return detailedRows(rows, 1, "  ").flat();
}

function queueableRow({ id, title, stale, slices, todo, warnings, pr, after }: QueuedPrd): DetailedRow {
  const tags = slices.map(({ verifyAfter }) => verifyAfter);
  return {
    cells: [paint("bold", id), title, ...workCells(tags, todo)],
    beneath: [
      ...(pr ? [`  goes back to ${pr}`] : []),
      ...after.map((base) => `  builds on ${base}`),
      ...renderSlices(slicesToList({ id, title, slices })),
      ...(stale ? wrap("Stale claim: no worker took it up, so booking it takes the claim over.", alert()) : []),
      ...warnings.flatMap((warning) => renderWarning(warning, alert(), "    ")),
    ],
  };
}

export const renderQueueable = (prds: QueuedPrd[]): string[] => separated(detailedRows(prds.map(queueableRow), 1));

const refusedRow = ({ id, title, reasons, warnings }: QueuedPrd): DetailedRow => ({
  cells: [paint("bold", id), title],
  beneath: [
    ...reasons.flatMap((reason) => renderWarning(reason, `  ${paint("red", "✗")} `, "    ")),
    ...warnings.filter(isMisreading).flatMap((warning) => renderWarning(warning, alert(), "    ")),
  ],
});

const renderRefused = (prds: QueuedPrd[]): string[] =>
  prds.length === 0 ? [] : [paint("bold", "Not queueable:"), ...detailedRows(prds.map(refusedRow), 1).flat()];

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
    renderRefused(all ? refused : refused.filter(({ reasons }) => reasons.some(isFault))),
    [...renderNotes(notes), ...renderUnchecked(unchecked)],
    renderTotal(queueable, refused, all, looked),
  );
}
