// The inspector's prompt. It has what was asked and what was changed, and none of the builder's words.
import { fenced } from "../../core/text.ts";
import type { Slice } from "../../model/prd.ts";
import type { SortedChange } from "../change/sorted.ts";
import { hasSlice } from "../clone/commits.ts";
import type { Run } from "../context.ts";
import type { Finding } from "../doubts.ts";
import { type DiffStart, WHOLE } from "../inspector/checkout.ts";
import { listedCriteria } from "../inspector/criteria.ts";
import { roundsOf } from "../rounds.ts";
import { code } from "../words.ts";
import { withEarlierNotes } from "./earlier-notes.ts";
import { blocks, data, filled, guidance, headed, prdPart, prdText, SIZES, sliceText } from "./fill.ts";
import inspect from "./inspect.md?raw";
import listedPart from "./listed.md?raw";
import { findingText, reviewText } from "./prompts.ts";

export function wholeRequest({ progress }: Run): string {
  const { prd } = progress.work;
  return [prdText(prd, prd.text), ...prd.slices.map(sliceText)].join("\n\n---\n\n");
}

/** A branch that holds no slice was made by hand or for a PRD that has changed, and is held against all of them. */
export const inspectedSlices = ({ progress, built }: Run): Slice[] =>
  progress.work.prd.slices.filter((slice) => built.length === 0 || hasSlice(built, slice));

export function inspectPrompt(run: Run, change: SortedChange, diff: DiffStart, doubts: Finding[]): string {
  const work = withEarlierNotes(run);
  const { prd } = work;
  const reviews = roundsOf(run.progress).flatMap((round) => round.reviews);
  const own = inspectedSlices(run);
  const listed = listedCriteria(prd, own).map((text, index) => `[${index + 1}] ${text}`);
  const others = prd.slices.filter((slice) => !own.includes(slice));
  const files = change.work.map(({ status, path, was }) => `${status} ${was === path ? "" : `${was} -> `}${path}`);
  return filled(inspect, {
    prd: prdPart(prd),
    slices: blocks(own.map(sliceText), SIZES.slices),
    listed: listed.length > 0 ? filled(listedPart, { criteria: data(listed.join("\n"), SIZES.slices) }) : "",
    others: headed(
      "## Other slices\n\nThese were merged earlier or are still to come. Their criteria are not this change's.",
      blocks(others.map(sliceText), SIZES.tracker),
    ),
    guidance: guidance(work),
    reviews: headed("## What reviewers have asked for since", blocks(reviews.map(reviewText), SIZES.reviews)),
    files: data(files.join("\n") || "None.", SIZES.list),
    diff: diff.text && fenced(diff.text),
    cut: diff.cutFrom
      ? `That is only a part of ${diff.cutFrom} bytes, with the shortest files first. Read the rest in ${code(WHOLE.diff)}.`
      : "",
    request: code(WHOLE.request),
    doubts: blocks(doubts.map(findingText), SIZES.output) || "None.",
  });
}
