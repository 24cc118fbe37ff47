import fc from "fast-check";
import { expect, test } from "vitest";
import { cutToBytes } from "../../src/core/text.ts";

test("a text that is cut keeps its start and its end, and says how much is gone", () => {
  const text = `start ${"x".repeat(1000)} end`;
  const [head, notice, tail] = cutToBytes(text, 100).split("\n");
  expect([head.slice(0, 6), tail.slice(-4)]).toEqual(["start ", " end"]);
  expect(notice).toBe(`[... ${text.length - head.length - tail.length} bytes cut ...]`);
  expect(cutToBytes(text, text.length)).toBe(text);
});

test("a cut fits its limit, splits no character, and is not cut again", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "é", "重", "😀", "\n"), maxLength: 80, size: "max" });
  fc.assert(
    fc.property(text, fc.nat(150), (whole, limit) => {
      const cut = cutToBytes(whole, limit);
      expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(limit);
      expect(cut).not.toContain("\uFFFD");
      expect(cutToBytes(cut, limit)).toBe(cut);
    }),
    { seed: 3, numRuns: 500 },
  );
});
