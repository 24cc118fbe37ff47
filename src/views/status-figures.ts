// Times and amounts, as the morning writes them.
import { count } from "../core/text.ts";
import { MINUTE } from "../core/time.ts";
import { inZone, localDate, localTime } from "../core/zone.ts";
import type { Run, StatusReport } from "../generated/schemas.ts";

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

export const money = (dollars: number): string => `$${dollars.toFixed(dollars < 1000 ? 2 : 0)}`;

export function tokenWords(tokens: number): string {
  if (tokens < 1000) return count(tokens, "token");
  return tokens < 999_500 ? `${Math.round(tokens / 1000)}k tokens` : `${(tokens / 1e6).toFixed(1)}M tokens`;
}

/** Its time and cost, where it recorded them. */
export const usageOf = ({ startedAt, endedAt, dollars }: Run): string[] => [
  ...(startedAt && endedAt ? [duration(Date.parse(endedAt) - Date.parse(startedAt))] : []),
  ...(dollars === undefined ? [] : [money(dollars)]),
];
