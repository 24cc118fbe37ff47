// The settings that the files and the flags give. Each reader returns the plain form, or throws.
import { DateTime, IANAZone } from "luxon";
import { AfkError } from "../../core/diagnostics.ts";
import { nearest } from "../../core/nearest.ts";
import { fold, quoted, unquoted } from "../../core/text.ts";
import { localDate, machineZone } from "../../core/zone.ts";
import type { Selection } from "../../generated/schemas.ts";
import { addDays, MAX_NIGHTS, nextNight } from "../../model/night.ts";

const twoDigits = (value: string | number): string => String(value).padStart(2, "0");

export function readNight(text: string): string {
  const [, year, month = "", day = ""] = unquoted(text).match(/^(2\d{3})[-/.](\d\d?)[-/.](\d\d?)$/) ?? [];
  const date = `${year}-${twoDigits(month)}-${twoDigits(day)}`;
  if (DateTime.fromISO(date, { zone: "utc", locale: "en-US" }).isValid) return date;
  throw new AfkError({
    summary: `The night ${quoted(text)} is not a date in the form YYYY-MM-DD`,
    fix: "Give the date of the evening, year first, such as 2027-01-14.",
  });
}

const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
const DAYS_AHEAD = new Map([
  ["yesterday", -1],
  ["today", 0],
  ["tonight", 0],
  ["tomorrow", 1],
]);

/** `--night`: a date, a word such as `tomorrow`, or a weekday, which is the next one or, looking back, the latest. */
export function readNightOption(
  text: string,
  now: number,
  { timezone, window }: Pick<Selection, "timezone" | "window">,
  looking: "ahead" | "back" = "ahead",
): string {
  if (/\d/.test(text)) return readNight(text);
  const word = fold(text);
  // In the small hours, tonight is still the night that began yesterday.
  const [tonight = ""] = [nextNight(now, timezone, window), localDate(now, timezone)].sort();
  const days = DAYS_AHEAD.get(word);
  if (days !== undefined) return addDays(tonight, days);

  const weekday = WEEKDAYS.findIndex((name) => word.length >= 3 && name.startsWith(word));
  const ahead = (weekday - new Date(tonight).getUTCDay() + 7) % 7;
  if (weekday >= 0) return addDays(tonight, looking === "back" && ahead > 0 ? ahead - 7 : ahead);
  const meant = nearest(text, [...DAYS_AHEAD.keys(), ...WEEKDAYS]);
  throw new AfkError({
    summary: `The night ${quoted(text)} is not a date or a weekday`,
    fix: meant ? `Did you mean ${meant}?` : "Write it like 2027-01-14, tomorrow or friday.",
  });
}

export function readNights(text: string): number {
  const nights = /^\d+(\.0+)?$/.test(text.trim()) ? Number(text) : 0;
  if (nights >= 1 && nights <= MAX_NIGHTS) return nights;
  throw new AfkError({
    summary: `${quoted(text)} is not a number of nights that afk can book`,
    fix: `Give a whole number from 1 to ${MAX_NIGHTS}.`,
  });
}

/** The reader of a setting that is on or off. */
export const switchReader = (key: string, fix: string) => (text: string) => {
  if (/^(on|true|yes|off|false|no)$/i.test(text)) return /^(on|true|yes)$/i.test(text);
  throw new AfkError({ summary: `Unknown value ${quoted(text)} for ${key}`, fix });
};

const TIME_WORDS = new Map([
  ["noon", "12:00"],
  ["midnight", "00:00"],
  ["24:00", "00:00"],
]);

export function readTime(text: string): string {
  const typed = unquoted(text).toLowerCase().replace(/\s/g, "");
  const match = (TIME_WORDS.get(typed) ?? typed).match(/^(\d\d?)(?:[:.h]([0-5]\d)(?::00)?)?(?:([ap])\.?m\.?)?$/);
  const [, digits, minutes, half] = match ?? [];
  const hour = Number(digits);
  if (half && hour >= 1 && hour <= 12) return `${twoDigits((hour % 12) + (half === "p" ? 12 : 0))}:${minutes ?? "00"}`;
  if (!half && minutes && hour < 24) return `${twoDigits(hour)}:${minutes}`;
  if (!half && hour >= 1 && hour <= 12) {
    throw new AfkError({
      summary: `The time ${quoted(text)} could be morning or evening`,
      fix: `Write ${hour}am or ${hour}pm, or use the 24-hour clock with minutes, such as 20:00.`,
    });
  }
  throw new AfkError({ summary: `${quoted(text)} is not a time`, fix: "Write it like 20:00, 8:00 or 8pm." });
}

export function readWindow(text: string): Selection["window"] {
  const [start, end, ...more] = unquoted(text).split(/[-–—]| to /i);
  if (start && end && more.length === 0) return { start: readTime(start.trim()), end: readTime(end.trim()) };
  throw new AfkError({ summary: `The window ${quoted(text)} is not two times`, fix: "Write it like 22:00-07:00." });
}

function unknownZone(text: string): AfkError {
  const zones = Intl.supportedValuesOf("timeZone");
  const city = fold(text);
  const meant = zones.find((zone) => fold(zone.split("/").at(-1) ?? "") === city) ?? nearest(text, zones);
  return new AfkError({
    summary: `Unknown timezone ${quoted(text)}`,
    fix: meant ? `Did you mean ${meant}?` : "Use an IANA name, such as America/New_York or Europe/Berlin.",
  });
}

export function readZone(text: string): string {
  const name = unquoted(text).replaceAll(" ", "_");
  // Intl is very slow to turn down a very long name.
  if (name.length > 100 || !IANAZone.create(name).isValid) throw unknownZone(text);
  // Intl takes BST for Dhaka, and EST for a zone with no summer time.
  if (/^(?!utc|gmt)[a-z]{3}$/i.test(name) && name !== machineZone()) {
    throw new AfkError({
      summary: `The timezone ${quoted(text)} is an abbreviation`,
      detail: "An abbreviation can stand for several zones, and need not follow summer time.",
      fix: "Use an IANA name, such as America/New_York or Europe/London.",
    });
  }
  // Only the letter case is taken from Intl, which would also turn Kolkata into Calcutta.
  const { timeZone } = new Intl.DateTimeFormat("en-US", { timeZone: name }).resolvedOptions();
  return timeZone.toLowerCase() === name.toLowerCase() ? timeZone : name;
}
