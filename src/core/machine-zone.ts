// Apart from zone.ts, so that a command that shows no time does not load luxon.

/** UTC where `TZ` names no zone, which is also what the machine's clock then shows. */
export function machineZone(): string {
  const { timeZone = "" } = new Intl.DateTimeFormat().resolvedOptions();
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return "UTC";
  }
}
