// Times and amounts, as the morning writes them.
import { MINUTE } from "../core/time.ts";
import { inZone, localDate, localTime } from "../core/zone.ts";
import type { ShownRun, StatusReport } from "../generated/schemas.ts";

export type Moment = Pick<StatusReport, "at" | "timezone">;

/** A time of today stands alone. Any other has its own date, which after midnight is not its night's. */
export function when(instant: string, { at, timezone }: Moment): string {
  const time = Date.parse(instant);
  const isToday = localDate(time, timezone) === localDate(Date.parse(at), timezone);
  return isToday ? localTime(time, timezone) : inZone(time, timezone).toFormat("ccc d LLL HH:mm");
}

export function duration(ms: number): string {
  const minutes = Math.max(1, Math.round(ms / MINUTE));
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A whole number, with its thousands set apart. */
export const figure = (value: number): string => value.toFixed(0).replace(/\B(?=(?:\d{3})+$)/g, ",");

export const money = (dollars: number): string => `$${dollars < 1000 ? dollars.toFixed(2) : figure(dollars)}`;

export const hoursFigure = (hours: number): string => (hours < 100 ? hours.toFixed(1) : figure(hours));

export function tokensFigure(tokens: number): string {
  if (tokens < 1000) return `${tokens}`;
  if (tokens < 999_500) return `${Math.round(tokens / 1e3)}k`;
  return tokens < 999_950_000 ? `${(tokens / 1e6).toFixed(1)}M` : `${(tokens / 1e9).toFixed(1)}B`;
}

export const tokenWords = (tokens: number): string => `${tokensFigure(tokens)} tokens`;

/** The cost, or else the tokens. Empty where neither is known. */
export const spentWords = ({ dollars, tokens }: { dollars?: number; tokens?: number }): string =>
  dollars ? money(dollars) : tokens ? tokenWords(tokens) : "";

/** A run's time and cost, where it recorded them. */
export const usageOf = ({ startedAt, endedAt, dollars }: ShownRun): string[] => [
  ...(startedAt && endedAt ? [duration(Date.parse(endedAt) - Date.parse(startedAt))] : []),
  ...(dollars === undefined ? [] : [money(dollars)]),
];

export const usageWithTokens = (run: ShownRun): string[] =>
  run.tokens === undefined ? usageOf(run) : [...usageOf(run), tokenWords(run.tokens)];
