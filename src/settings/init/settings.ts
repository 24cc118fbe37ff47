// The nights and the settings of a new selection file.
import { AfkError } from "../../core/diagnostics.ts";
import { inZone, localTime, machineZone } from "../../core/zone.ts";
import type { Selection } from "../../generated/schemas.ts";
import { hasRoom, nextNight, nightsOf, windowOf, windowsOf } from "../../model/night.ts";
import { closeFor, fits } from "../../model/slots.ts";
import { type GivenSettings, type Settings, settle } from "../defaults.ts";
import { readNightOption, readNights, readWindow, readZone } from "../selection/values.ts";
import type { Earlier } from "./earlier.ts";

export type Header = Settings & Pick<Selection, "night" | "owner">;

type Flags = GivenSettings & { night?: string };

export function readFlags(typed: Partial<Record<"night" | "nights" | "timezone" | "window", string>>): Flags {
  const { night, nights, timezone, window } = typed;
  return {
    night,
    nights: nights === undefined ? undefined : readNights(nights),
    timezone: timezone === undefined ? undefined : readZone(timezone),
    window: window === undefined ? undefined : readWindow(window),
  };
}

function refuseUnusable(header: Header, now: number): void {
  const { night, window } = header;
  if (!hasRoom(windowOf(header), 0)) {
    throw new AfkError({
      summary: `The window ${window.start}-${window.end} is too short for a slot`,
      detail: "A slot takes two hours.",
      fix: "Give a longer one, such as --window 22:00-07:00.",
    });
  }
  if (windowOf(header).closes <= now) {
    throw new AfkError({ summary: `The night of ${night} is over`, fix: "Leave out --night to get the next one." });
  }
}

/** Flags win over the user's earlier settings, and those over the defaults of afk.yaml. */
export function headerOf(flags: Flags, earlier: Earlier, defaults: GivenSettings, now: number): Header {
  const timezone = flags.timezone ?? earlier.given.timezone ?? defaults.timezone ?? machineZone();
  const { window } = settle(flags, earlier.given, defaults);
  const night =
    flags.night === undefined
      ? nextNight(now, timezone, window)
      : readNightOption(flags.night, now, { timezone, window });
  // An earlier selection of several nights passes on only those that it has left, and none once it is over.
  const span = earlier.selection ? nightsOf(earlier.selection) : [];
  const nights = span.includes(night) ? span.length - span.indexOf(night) : undefined;
  const header = { night, timezone, ...settle(flags, { ...earlier.given, nights }, defaults) };
  refuseUnusable(header, now);
  return header;
}

/** Whether each slot lies in the window of one of the nights. */
export function holdsAll(header: Header, slots: number[]): boolean {
  const windows = windowsOf(header);
  return slots.every((slot) => windows.some(({ window }) => fits(slot, window)));
}

/** The window stretched to hold the slots of one night, or as it stands where no window of that night holds them. */
export function widened(header: Header, slots: number[]): Header["window"] {
  const { timezone, window } = header;
  const { opens, closes } = windowOf(header);
  const [first, last] = [Math.min(...slots), closeFor(Math.max(...slots))];
  const wider = {
    start: first < opens ? localTime(inZone(first, timezone).startOf("hour").toMillis(), timezone) : window.start,
    end: last > closes ? localTime(last, timezone) : window.end,
  };
  return slots.every((slot) => fits(slot, windowOf({ ...header, window: wider }))) ? wider : window;
}
