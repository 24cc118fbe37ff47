import { describe, expect, test } from "vitest";
import { widthOf } from "../../src/views/layout.ts";
import { finish } from "../../src/views/style.ts";
import { renderTimeline } from "../../src/views/timeline.ts";

const HOUR = 3_600_000;
const ZONE = "America/New_York";
const OPENS = Date.parse("2027-01-15T01:00:00Z");

const text = (lines) => lines.map((line) => finish(line, false)).join("\n");
const slot = (n) => new Date(OPENS + 7 * 60_000 + n * 2 * HOUR).toISOString().replace(".000", "");

describe("the timeline", () => {
  test("follows the clock through a change to summer time", () => {
    const opens = Date.parse("2027-03-14T03:00:00Z");
    const bars = [{ prd: "7", slot: opens + 4 * HOUR + 7 * 60_000 }];
    expect(text(renderTimeline({ opens, closes: opens + 6 * HOUR, timezone: ZONE }, bars))).toBe(
      "  22:00     00:00     03:00     05:00\n  ··················· ████7████",
    );
  });

  test("fits 80 columns and shows every run, for any window up to a day", () => {
    for (let runs = 1; runs <= 12; runs++) {
      const bars = Array.from({ length: runs }, (_, n) => ({ prd: `${100 + n}`, slot: Date.parse(slot(n)) }));
      const lines = renderTimeline({ opens: OPENS, closes: OPENS + runs * 2 * HOUR, timezone: ZONE }, bars);
      for (const line of lines) expect(widthOf(line)).toBeLessThanOrEqual(80);
      for (const { prd } of bars) expect(lines[1]).toContain(prd);
    }
  });
});
