// What matters in the output of tests that have failed.

/** A line that names a failed test, in the words of the common test runners. */
export const FAILED_TEST =
  /^\s*(?:not ok |(?:--- )?FAIL(?:ED|URE)?\b(?!.*(?:\[(?:build|setup) failed\]|coverage|$(?<=FAIL)))|✖ .*\([\d.]+ ?m?s\)|[×●] )|\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?)\b|AssertionError|panicked at/m;
/** Also what TAP and Go print around every test. */
const PASSED_TEST =
  /^\s*(?:ok\s|[✓✔√] |(?:--- )?PASS\b|=== RUN |# Subtest: |duration_ms: |type: '(?:test|suite)'$|(?:---|\.\.\.)$)| \.\.\. ok$| PASSED(?: +\[ *\d+%\])?$/;
/** The last lines stay whatever they say, since they show how far a check that hangs has come. */
const LAST_LINES = 10;
const LINES_AFTER_A_FAILURE = 25;

/**
 * At most `size` characters, without the tests that passed. Where the rest is still too long, half of the room goes to the
 * first failed tests and what each printed, and the other half to the end.
 */
export function failuresIn(output: string[], size: number): string {
  const lines = output.filter((line, index) => index >= output.length - LAST_LINES || !PASSED_TEST.test(line));
  const whole = lines.join("\n").trimEnd();
  if (whole.length <= size) return whole;
  let failedAt = -Infinity;
  const beforeTheEnd = whole.slice(0, -size / 2).split("\n");
  const failures = beforeTheEnd.filter((line, index) => {
    if (FAILED_TEST.test(line)) failedAt = index;
    return index - failedAt <= LINES_AFTER_A_FAILURE;
  });
  const start = failures.length > 0 ? `${failures.join("\n").slice(0, size / 2 - 3)}\n…\n` : "";
  return start + whole.slice(-(start ? size / 2 : size));
}
