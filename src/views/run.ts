// How a local run ended.
import { shellWord } from "../core/text.ts";
import type { LocalBooking } from "../runners/local/booking.ts";
import { renderExplanation } from "./diagnostics.ts";
import { wrap } from "./layout.ts";
import { paint } from "./style.ts";

function verdictOf({ request, complete, asks, doubts = [] }: LocalBooking): { mark: string; next?: string } {
  const prd = shellWord(request.prd);
  if (asks) return { mark: paint("yellow", "?"), next: `To answer: afk answer ${prd} "…"` };
  if (doubts.length > 0) return { mark: paint("yellow", "!"), next: `Its doubts: afk status ${prd}` };
  return complete ? { mark: paint("green", "✓") } : { mark: paint("red", "✗"), next: `What it did: afk logs ${prd}` };
}

export function renderRunEnd(booking: LocalBooking, log: string): string[] {
  const { request, summary, kept, state, explanation } = booking;
  const { mark, next } = verdictOf(booking);
  return [
    ...wrap(summary ?? `The booking of ${request.prd} was cancelled.`, `${mark} `),
    ...(explanation ? renderExplanation({ summary: "", ...explanation }) : []),
    ...(explanation ? [`  The whole log: ${log}`] : []),
    ...(kept ? wrap(`Its work is kept in ${kept}`, "  ") : []),
    ...(state === "ended" && next ? [`  ${next}`] : []),
  ];
}
