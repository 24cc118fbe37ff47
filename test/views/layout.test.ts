import fc from "fast-check";
import stringWidth from "string-width";
import { afterEach, describe, expect, test, vi } from "vitest";
import { renderChecks } from "../../src/views/checks.ts";
import { renderDiagnostics } from "../../src/views/diagnostics.ts";
import { renderDiffs } from "../../src/views/diff.ts";
import { table, widthOf, wrap } from "../../src/views/layout.ts";
import { progressOn } from "../../src/views/progress.ts";
import { finish, hasColour, paint } from "../../src/views/style.ts";

const SEEDED = { seed: 20270114, numRuns: 200 };

const text = (lines) => lines.map((line) => finish(line, false)).join("\n");

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe("layout", () => {
  test("a setting to copy stays on one line", () => {
    const setting = "sandbox: { env: [NAME], hosts: [api.example.com], read: [~/data] }";
    expect(wrap(`Write it like ${setting}`, "  ")).toEqual(["  Write it like", `  ${setting}`]);
  });

  test("wrapping keeps every word, within 80 columns", () => {
    const words = fc.array(fc.stringMatching(/^[b-e漢é]{1,12}$/), { minLength: 1, maxLength: 60, size: "max" });
    fc.assert(
      fc.property(words, (words) => {
        const lines = wrap(words.join(" "), "  ");
        expect(lines.join(" ").trim().split(/ +/)).toEqual(words);
        for (const line of lines) expect(stringWidth(line)).toBeLessThanOrEqual(80);
      }),
      SEEDED,
    );
  });

  test.each([`https://example.com/${"a".repeat(90)}`, "afk setup --worker builtin", "`git pull --rebase origin main`"])(
    "wrapping never breaks %s",
    (whole) => {
      for (let n = 1; n < 45; n++) expect(text(wrap(`${"a ".repeat(n)}then: ${whole}`))).toContain(whole);
    },
  );

  test("columns line up and fit, whatever the script of a title", () => {
    const title = fc.string({
      unit: fc.constantFrom("a", " ", "é", "e\u0301", "漢", "🚀", "·", "\t"),
      maxLength: 90,
      size: "max",
    });
    fc.assert(
      fc.property(fc.array(title, { minLength: 1 }), (titles) => {
        const lines = table(
          titles.map((cell) => ["001", cell, "end"]),
          1,
        );
        const widths = lines.map((line) => stringWidth(finish(line, false)));
        expect(new Set(widths).size).toBe(1);
        expect(widths[0]).toBeLessThanOrEqual(80);
        expect(widthOf(lines[0])).toBe(widths[0]);
      }),
      SEEDED,
    );
  });
});

describe("colour", () => {
  test("afk's own styles become escape codes, and a title's never do", () => {
    const { isTTY } = process.stderr;
    process.stderr.isTTY = true;
    const line = paint("red", "a\u001b[2J\u009b\u202eb");
    process.stderr.isTTY = isTTY;
    expect(finish(line, true)).toBe("\u001b[31ma [2J  b\u001b[39m");
    expect(finish(line, false)).toBe("a [2J  b");
  });

  test("needs a terminal, and gives way to NO_COLOR", () => {
    vi.stubEnv("TERM", "xterm");
    vi.stubEnv("NO_COLOR", "");
    expect([hasColour({ isTTY: true }), hasColour({})]).toEqual([true, false]);
    vi.stubEnv("NO_COLOR", "1");
    expect(hasColour({ isTTY: true })).toBe(false);
  });
});

test("piped progress is silent for fast work, and throttled for slow work", () => {
  vi.useFakeTimers();
  const written = [];
  const progress = progressOn({ write: (line) => written.push(line) });
  progress("fast");
  vi.advanceTimersByTime(500);
  progress();
  vi.advanceTimersByTime(10_000);
  expect(written).toEqual([]);

  for (let n = 1; n <= 50; n++) {
    progress(`Reading ${n}`);
    vi.advanceTimersByTime(100);
  }
  expect(written).toEqual(["Reading 20\n", "Reading 40\n"]);
});

test("a diagnostic has its source line, the other program's words and the command", () => {
  const output = `remote: ${"refused ".repeat(20)}again`;
  const source = { file: "tonight.afk.yaml", line: 4, text: "spacing: 1h" };
  const shown = renderDiagnostics([
    { summary: "Bad", source, detail: "Why.", output, fix: "Run:", command: "afk init" },
  ]);
  expect(text(shown)).toBe(
    `Error: Bad\n  tonight.afk.yaml:4\n    4 | spacing: 1h\n  Why.\n  > ${output}\n  Run:\n    afk init`,
  );
});

test("a check says its result in a word", () => {
  const checks = [
    { name: "Origin", result: "passed", problems: [] },
    { name: "Clean tree", result: "failed", problems: [{ summary: "It is dirty", command: "git stash" }] },
  ];
  expect(text(renderChecks(checks))).toMatch(/passed +Origin\n.*failed +Clean tree\n +It is dirty\n +git stash/);
});

test("diffs are unified, and leave out a file that does not change", () => {
  const changes = [
    { path: "new.md", before: undefined, after: "a\n" },
    { path: "same.md", before: "a\n", after: "a\n" },
    { path: "old.md", before: "a\r\nb\r\n", after: "a\r\nc\r\n" },
  ];
  expect(text(renderDiffs(changes))).toBe(
    "--- /dev/null\n+++ b/new.md\n@@ -0,0 +1,1 @@\n+a\n\n--- a/old.md\n+++ b/old.md\n@@ -1,2 +1,2 @@\n a\n-b\n+c",
  );
});
