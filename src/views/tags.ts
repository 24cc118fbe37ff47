import { count } from "../core/text.ts";
import type { Todo, VerifyAfter } from "../generated/schemas.ts";

const TAGS: VerifyAfter[] = ["ci", "local-run", "staging"];

const TODO: Record<Todo, string> = {
  conflict: "conflict",
  "red-ci": "red CI",
  doubts: "doubts",
  review: "review",
  slices: "slices left",
};

/** Such as `ci:2 local-run:1`. */
const tagMix = (tags: VerifyAfter[]): string =>
  TAGS.flatMap((tag) => {
    const n = tags.filter((other) => other === tag).length;
    return n === 0 ? [] : `${tag}:${n}`;
  }).join(" ");

/** The two cells of a table that say how much work a PRD is. */
export function workCells(tags: VerifyAfter[], todo: Todo[] = []): string[] {
  if (todo.length > 0) return ["follow-up", todo.map((code) => TODO[code]).join(", ")];
  if (tags.length === 0) return ["", ""];
  // Where CI verifies every slice, the tags would only repeat the count.
  return [count(tags.length, "slice"), tags.every((tag) => tag === "ci") ? "" : tagMix(tags)];
}
