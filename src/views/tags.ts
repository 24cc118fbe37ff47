import { count } from "../core/text.ts";
import type { VerifyAfter } from "../generated/schemas.ts";

const TAGS: VerifyAfter[] = ["ci", "local-run", "staging", null];

export const tagName = (tag: VerifyAfter): string => tag ?? "untagged";

/** Such as `ci:2 local-run:1`. */
export const tagMix = (tags: VerifyAfter[]): string =>
  TAGS.flatMap((tag) => {
    const n = tags.filter((other) => other === tag).length;
    return n === 0 ? [] : `${tagName(tag)}:${n}`;
  }).join(" ");

/** The two cells of a table that say how much work a PRD is. */
export const workCells = (tags: VerifyAfter[]): string[] =>
  tags.length === 0 ? ["", ""] : [count(tags.length, "slice"), tagMix(tags)];
