import { idKey, type Prd, type Slice } from "../../model/prd.ts";

export function slicesNamed(prd: Prd | undefined, refs: string[]): Slice[] {
  const wanted = new Set(refs.map(idKey));
  return prd?.slices.filter((slice) => wanted.has(idKey(slice.id))) ?? [];
}

/** The number in a PR's URL, or in `#90`. Anything else that a worker reports is a branch. */
export function pullNumber(pr: string | undefined): number | undefined {
  const digits = (pr?.match(/\/pull\/(\d{1,9})\b/) ?? pr?.match(/^#?(\d{1,9})$/))?.[1];
  return digits === undefined ? undefined : Number(digits);
}
