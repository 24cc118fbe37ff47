// Whether a person has rewritten or closed the PRD or a slice since the agent read it.
import type { Doubt } from "../model/doubt.ts";
import { isOwnSlice, type Slice } from "../model/prd.ts";
import { wordingOf } from "../model/wording.ts";
import { hasSlice } from "./clone/commits.ts";
import type { Run } from "./context.ts";

/** Fingerprints of the texts as the agent was first given them. */
export interface Reading {
  prd: string;
  slices: Record<string, string>;
}

export function noteReading({ progress }: Run, slice: Slice | undefined): void {
  progress.read ??= { prd: wordingOf(progress.work.prd), slices: {} };
  if (slice) progress.read.slices[slice.id] = wordingOf(slice);
}

export function editsSinceRead({ progress: { read, work }, built }: Run): Doubt[] {
  if (!read) return [];
  const { prd } = work;
  const [problem] = prd.problems;
  if (problem) return [{ code: "edited", message: `The PRD changed after the agent had read it. ${problem.message}` }];
  const doubt = (name: string, where: string, isClosed: boolean, isRewritten: boolean): Doubt[] => {
    const message = `${name} was ${isClosed ? "closed" : "rewritten"} after the agent had read it: ${where}`;
    return isClosed || isRewritten ? [{ code: "edited", message }] : [];
  };
  const ofPrd = doubt("The PRD", prd.where, prd.role === "closed", wordingOf(prd) !== read.prd);
  if (prd.role === "closed" || isOwnSlice(prd)) return ofPrd;
  const ofSlices = Object.entries(read.slices).flatMap(([id, wording]) => {
    const slice = prd.slices.find((each) => each.id === id);
    if (!hasSlice(built, { id })) return [];
    return doubt(
      `Slice ${id}`,
      (slice ?? prd).where,
      !slice?.open,
      slice !== undefined && wordingOf(slice) !== wording,
    );
  });
  return [...ofPrd, ...ofSlices];
}
