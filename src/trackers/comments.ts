import { cutToBytes, fencedForGitHub } from "../core/text.ts";
import { parseInstant } from "../core/time.ts";
import { hasOwnMarker } from "../model/notice.ts";
import type { Prd } from "../model/prd.ts";
import { withoutOwnComments } from "../model/wording.ts";
import type { TrackerEdit } from "./tracker.ts";

export const scheduledComment = (slot: string, trigger: string): string =>
  `Scheduled for ${slot} via /afk-fanout (routine ${trigger}).`;

const MARK = /Scheduled for (\S{1,40}) via \/afk-fanout \(routine ([^\s)]{1,80})\)/g;

const lastMark = (comments: string) => [...comments.matchAll(MARK)].at(-1);

export function markIn(comments: string): Prd["mark"] {
  const [, time, trigger] = lastMark(comments) ?? [];
  const slot = parseInstant(time);
  return slot && trigger ? { slot, trigger } : undefined;
}

/** Whether this comment is afk's: by its marker, or as one of the fixed lines that have none. */
export const isOwnComment = (body: string): boolean => hasOwnMarker(body) || withoutOwnComments(body).trim() === "";

/** Whether the comment stands in the current booking's part of the thread, so that a retry does not repeat it. */
export const alreadySaid = (comments: string, comment: string): boolean =>
  comments.includes(comment, lastMark(comments)?.index);

/** With its comment and its fence, it fits the 65,536 characters that GitHub takes. */
const LONGEST_QUOTE = 60_000;

const quoteLines = (quote: string): string[] => fencedForGitHub(cutToBytes(quote, LONGEST_QUOTE)).split(/\r\n|\r|\n/);

export const commentLines = ({ comment = "", quote }: TrackerEdit): string[] =>
  quote ? [comment, "", ...quoteLines(quote)] : [comment];
