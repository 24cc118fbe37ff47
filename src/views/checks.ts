import type { Check } from "../generated/schemas.ts";
import { renderExplanation } from "./diagnostics.ts";
import { wrap } from "./layout.ts";
import { paint } from "./style.ts";

const MARGIN = " ".repeat(11);

const LABELS = {
  passed: ["green", "✓ passed "],
  failed: ["red", "✗ failed "],
  skipped: ["dim", "- skipped"],
} as const;

export function renderChecks(checks: Check[]): string[] {
  return checks.flatMap(({ name, result, problems }) => {
    const [style, label] = LABELS[result];
    return [
      ...wrap(name, `${paint(style, label)}  `),
      ...problems.flatMap((problem) => [
        ...wrap(problem.summary, MARGIN),
        ...renderExplanation(problem, `${MARGIN}  `),
      ]),
    ];
  });
}
