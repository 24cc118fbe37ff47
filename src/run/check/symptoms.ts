// What a failed check's output says about the kind of failure.
import { FAILED_TEST } from "../../core/failures.ts";

const STATIC_ERROR =
  /\berror TS\d+|\berror\[E\d+\]|: undefined: |\[build failed\]|cannot find symbol|✖ \d+ problems?|\blint\/\w+\/\w+|^Found \d+ errors?|: error: .*\[[a-z-]+\]$|:\d+:\d+: [A-Z]{1,4}\d{3,4}\b/m;
const LOW_COVERAGE = /coverage.{0,80}(?:threshold|not (?:met|meet|reached)|less than|below)|threshold.{0,80}not met/i;

/** `static` is a lint, type or compile error. Whatever is not clearly one of the other two counts as a failed test. */
export function symptomOf(output: string): "test" | "static" | "coverage" {
  if (FAILED_TEST.test(output)) return "test";
  if (STATIC_ERROR.test(output)) return "static";
  return LOW_COVERAGE.test(output) ? "coverage" : "test";
}

/** The line of the output that tells most about the failure, such as the first failed test. Empty where there is none. */
export function tellingLine(output: string): string {
  const lines = output.split("\n").filter((line) => line.trim());
  const signs = [FAILED_TEST, STATIC_ERROR, /\b\w*Error\b.*:|\berror\b:? \S/];
  const found = signs.flatMap((sign) => lines.find((line) => sign.test(line)) ?? []);
  return (found[0] ?? lines.at(-1) ?? "").trim();
}
