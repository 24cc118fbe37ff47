// Whether a person has rewritten or closed the PRD or a slice since the agent read it.
import type { Doubt } from "../model/doubt.ts";
import { isOwnSlice, type Slice } from "../model/prd.ts";
import { wordingOf, wordingOfPrd } from "../model/wording.ts";
import { hasSlice } from "./clone/commits.ts";
import type { Run } from "./context.ts";

/** Fingerprints of the texts as the agent was first given them. */
export interface Reading {
  prd: string;
  slices: Record<string, string>;
}

export function noteReading({ progress }: Run, slice: Slice | undefined): void {
  progress.read ??= { prd: wordingOfPrd(progress.work.prd), slices: {} };
  if (slice) progress.read.slices[slice.id] = wordingOf(slice);
}

/** A follow-up gives the agent no slice that an earlier run has built, but its PR still answers for them. */
export function noteBuilt({ progress, built }: Run): void {
  const slices = progress.work.prd.slices.filter((slice) => slice.text && hasSlice(built, slice));
  progress.builtEarlier ??= Object.fromEntries(slices.map((slice) => [slice.id, wordingOf(slice)]));
}

function doubtOn(name: string, where: string, isClosed: boolean): Doubt {
  const message = `${name} was ${isClosed ? "closed" : "rewritten"} after the agent had read it: ${where}`;
  return { code: "edited", message };
}

function editsOfBuilt({ progress: { builtEarlier = {}, read, work } }: Run): Doubt[] {
  const isRewritten = (slice: Slice) =>
    slice.text && Object.hasOwn(builtEarlier, slice.id) && builtEarlier[slice.id] !== wordingOf(slice);
  // `editsOfRead` has a slice that this run built again, and a PRD that is its own slice.
  const others = work.prd.slices.filter(({ id }) => !read || !(isOwnSlice(work.prd) || Object.hasOwn(read.slices, id)));
  return others.filter(isRewritten).map(({ id, where }) => doubtOn(`Slice ${id}`, where, false));
}

export const editsSinceRead = (run: Run): Doubt[] => [...editsOfRead(run), ...editsOfBuilt(run)];

function editsOfRead({ progress: { read, work }, built }: Run): Doubt[] {
  if (!read) return [];
  const { prd } = work;
  const [problem] = prd.problems;
  if (problem) return [{ code: "edited", message: `The PRD changed after the agent had read it. ${problem.message}` }];
  if (prd.role === "closed") return [doubtOn("The PRD", prd.where, true)];
  const doubts = wordingOfPrd(prd) === read.prd ? [] : [doubtOn("The PRD", prd.where, false)];
  for (const [id, wording] of isOwnSlice(prd) ? [] : Object.entries(read.slices)) {
    const slice = prd.slices.find((each) => each.id === id);
    const isAsRead = slice?.open && wordingOf(slice) === wording;
    if (hasSlice(built, { id }) && !isAsRead) doubts.push(doubtOn(`Slice ${id}`, (slice ?? prd).where, !slice?.open));
  }
  return doubts;
}
