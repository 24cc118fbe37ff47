import { DateTime, IANAZone } from "luxon";

/** UTC where `TZ` names no zone, which is also what the machine's clock then shows. */
export function machineZone(): string {
  const { timeZone = "" } = new Intl.DateTimeFormat().resolvedOptions();
  return IANAZone.isValidZone(timeZone) ? timeZone : "UTC";
}

/** The locale is fixed, so that names and digits are the same on every machine. */
export const inZone = (ms: number, zone: string): DateTime => DateTime.fromMillis(ms, { zone, locale: "en-US" });

export const localDate = (ms: number, zone: string): string => inZone(ms, zone).toFormat("yyyy-MM-dd");

export const localTime = (ms: number, zone: string): string => inZone(ms, zone).toFormat("HH:mm");

/** When the zone's clocks first show this date and time. A time that they skip falls that much later. */
export function instantOf(date: string, time: string, zone: string): number {
  // Left alone, luxon settles a repeated hour by today's offset, so the answer would change with the season.
  const readings = DateTime.fromISO(`${date}T${time}`, { zone, locale: "en-US" }).getPossibleOffsets();
  return Math.min(...readings.map((reading) => reading.toMillis()));
}
