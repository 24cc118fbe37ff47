import type { Prd, Slice } from "../../model/prd.ts";

/** Workers write `#02`, `2` or `02-palette.md` for one slice. */
const key = (ref: string): string => ref.match(/^#?0{0,9}(\d{1,9})\b/)?.[1] ?? ref.replace(/^#/, "");

export function slicesNamed(prd: Prd | undefined, refs: string[]): Slice[] {
  const wanted = new Set(refs.map(key));
  return prd?.slices.filter((slice) => wanted.has(key(slice.id))) ?? [];
}

/** The number in a PR's URL, or in `#90`. Anything else that a worker reports is a branch. */
export function pullNumber(pr: string | undefined): number | undefined {
  const digits = (pr?.match(/\/pull\/(\d{1,9})\b/) ?? pr?.match(/^#?(\d{1,9})$/))?.[1];
  return digits === undefined ? undefined : Number(digits);
}
