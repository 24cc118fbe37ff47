// Fills in a prompt's template. Whatever afk did not write goes into a fence, cut to its share of SIZES.
import { cutToBytes, fenced, joined } from "../../core/text.ts";
import type { Answer } from "../../model/entry.ts";
import type { Work } from "../../model/job.ts";
import { isOwnSlice, type Prd, type Slice, sameId } from "../../model/prd.ts";

const KB = 1024;
export const SIZES = {
  tracker: 64 * KB,
  slices: 128 * KB,
  list: 16 * KB,
  output: 16 * KB,
  checks: 64 * KB,
  reviews: 64 * KB,
  answers: 32 * KB,
};

/** In one pass, so that a placeholder within a value stays text. An empty value takes its paragraph with it. */
export const filled = (template: string, values: Record<string, string>): string =>
  template
    .replace(/\{\{(\w+)\}\}(\n\n)?/g, (_whole, name: string, gap = "") => (values[name] ? values[name] + gap : ""))
    .trim();

export const data = (text: string, size: number): string => fenced(cutToBytes(text, size));

/** A block for each. Short ones stay whole, and the long ones share what is left of the size. */
export function blocks(texts: string[], size: number): string {
  const lengths = texts.map((text) => Buffer.byteLength(text)).sort((a, b) => a - b);
  let [room, share] = [size, size];
  for (const [index, length] of lengths.entries()) {
    share = Math.floor(room / (lengths.length - index));
    if (length > share) break;
    room -= length;
  }
  return texts.map((text) => data(text, share)).join("\n\n");
}

export const headed = (heading: string, text: string): string => text && `${heading}\n\n${text}`;

export const prdText = ({ title, where }: Prd, text = ""): string => `${title}\n${where}\n\n${text}`;
export const sliceText = ({ id, title, where, text = "" }: Slice): string => `${id} ${title}\n${where}\n\n${text}`;

/** A PRD that is its own slice is quoted once, as the slice, in a prompt that `showsSlices`. */
export const prdPart = (prd: Prd, showsSlices = true): string =>
  data(prdText(prd, showsSlices && isOwnSlice(prd) ? "" : prd.text), SIZES.tracker);

export const answerText = ({ question, answer }: Answer): string => `Question: ${question}\n\nAnswer: ${answer}`;

const TOLD = `## What people told earlier runs of this PRD

They may have acted on it. It still holds, and outranks any older text that it corrects.`;

/** What people have said beside the PRD. Of the new answers, a slice gets those about itself or the whole PRD. */
export function guidance({ note, answers, told = [] }: Work, about?: Slice): string {
  const given = answers.filter(({ slice }) => slice === undefined || !about || sameId(slice, about.id)).map(answerText);
  const earlier = told.filter((text) => text !== note && !given.includes(text));
  return joined("\n\n", [
    headed(TOLD, blocks(earlier, SIZES.answers)),
    headed("## A note from the person who booked this run", note ? data(note, SIZES.list) : ""),
    headed("## What an earlier run asked, and a person's answer", blocks(given, SIZES.answers)),
  ]);
}
