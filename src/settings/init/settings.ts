// The night and the settings of a new selection file.
import { AfkError } from "../../core/diagnostics.ts";
import { inZone, localTime, machineZone } from "../../core/zone.ts";
import type { Selection } from "../../generated/schemas.ts";
import { hasRoom, nextNight, windowOf } from "../../model/night.ts";
import { closeFor, fits } from "../../model/slots.ts";
import { DEFAULT_WINDOW, readNight, readWindow, readZone } from "../selection/values.ts";

type Settings = Omit<Selection, "file" | "night" | "prds">;
export type Header = Settings & Pick<Selection, "night">;

type Flags = Partial<Pick<Header, "night" | "timezone" | "window">>;

export function readFlags({ night, timezone, window }: Partial<Record<keyof Flags, string>>): Flags {
  return {
    night: night === undefined ? undefined : readNight(night),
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

/** Flags win over the earlier selection, and that over the defaults. */
export function headerOf(flags: Flags, earlier: Settings | undefined, now: number): Header {
  const timezone = flags.timezone ?? (earlier ? readZone(earlier.timezone) : machineZone());
  const window =
    flags.window ?? (earlier ? readWindow(`${earlier.window.start}-${earlier.window.end}`) : DEFAULT_WINDOW);
  const header: Header = {
    night: flags.night ?? nextNight(now, timezone, window),
    timezone,
    window,
    model: earlier?.model,
    connectors: earlier?.connectors ?? "none",
    claims: earlier?.claims ?? "tracker",
  };
  refuseUnusable(header, now);
  return header;
}

/** The window stretched to hold these slots, or as it stands where no window of this night holds them. */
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
