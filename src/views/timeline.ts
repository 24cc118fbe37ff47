import { MINUTE } from "../core/time.ts";
import { localTime } from "../core/zone.ts";
import { SPACING, type WindowTimes } from "../model/slots.ts";
import { pad, screenWidth, truncate, widthOf } from "./layout.ts";
import { paint } from "./style.ts";

/** Slots start at 7 past, so the last run may end a little after the window. */
const OVERHANG = 10 * MINUTE;
const MARGIN = "  ";
const CELLS_PER_RUN = { fewest: 6, most: 10 };

interface TimelineBar {
  prd: string;
  slot: number;
}

function renderBar({ prd }: TimelineBar, width: number): string {
  const label = truncate(prd, width - 1);
  const fill = width - widthOf(label);
  return paint("cyan", "█".repeat(Math.ceil(fill / 2))) + label + paint("cyan", "█".repeat(Math.floor(fill / 2)));
}

/** A scale of local times, and under it a bar for each run that reaches into the window. */
export function renderTimeline({ opens, closes, timezone }: WindowTimes, bars: TimelineBar[]): string[] {
  const shown = bars.filter(({ slot }) => slot > opens - SPACING && slot < closes).sort((a, b) => a.slot - b.slot);
  const from = shown.some(({ slot }) => slot < opens) ? opens - SPACING : opens;
  const to = Math.max(closes, ...shown.map(({ slot }) => slot + SPACING - OVERHANG));
  const runs = (to - from) / SPACING;
  const fitting = Math.floor((screenWidth() - MARGIN.length - "00:00".length) / runs);
  const step = Math.min(Math.max(fitting, CELLS_PER_RUN.fewest), CELLS_PER_RUN.most);
  const cellOf = (time: number) => Math.floor(((time - from) * step) / SPACING);

  const scale = Array.from({ length: Math.floor(runs) + 1 }, (_, tick) =>
    pad(localTime(from + tick * SPACING, timezone), step),
  );
  const idle = (cells: number) => (cells > 0 ? `${paint("dim", "·".repeat(cells - 1))} ` : "");
  let track = "";
  let used = 0;
  for (const bar of shown) {
    const start = Math.max(used, cellOf(bar.slot));
    track += `${idle(start - used)}${renderBar(bar, step - 1)} `;
    used = start + step;
  }
  return [paint("dim", MARGIN + scale.join("").trimEnd()), (MARGIN + track + idle(cellOf(to) - used)).trimEnd()];
}
