// A local run as it goes, and its end.
import { shellWord } from "../core/text.ts";
import type { Booking } from "../runners/local/booking.ts";
import { wrap } from "./layout.ts";
import { paint } from "./style.ts";

/** By the machine's own clock, which needs no time zone library in the process that waits all night. */
export const timed = (now: number, line: string): string[] =>
  wrap(line, `${paint("dim", new Date(now).toTimeString().slice(0, 5))} `);

export function renderRunEnd({ request, summary, complete, asks, kept, state }: Booking): string[] {
  const prd = shellWord(request.prd);
  const unfinished = asks ? paint("yellow", "?") : paint("red", "✗");
  const next = asks ? `To answer: afk answer ${prd} "…"` : `What it did: afk logs ${prd}`;
  return [
    ...wrap(
      summary ?? `The booking of ${request.prd} was cancelled.`,
      `${complete ? paint("green", "✓") : unfinished} `,
    ),
    ...(kept ? wrap(`Its work is kept in ${kept}`, "  ") : []),
    ...(state === "ended" && !complete ? [`  ${next}`] : []),
  ];
}
