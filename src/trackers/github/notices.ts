// With afk's own workers an issue has one comment for its state, and one for each question. Each is known by its key.
import { cutToBytes } from "../../core/text.ts";
import type { Comment } from "../../github/comments.ts";
import { keyIn, markerFor, type Notice, STATE } from "../../model/notice.ts";
import { isOwnComment, markIn } from "../comments.ts";
import type { TrackerEdit } from "../tracker.ts";

/** With its markers, it fits the 65,536 characters that GitHub takes. */
const LONGEST_TEXT = 60_000;
const HIDDEN_MARK = /\n<!-- Scheduled for .* -->$/;

/** What stands for the comment that a booking or its release would leave for `/afk-worker`. */
export function noticeFor({ state, comment }: TrackerEdit): Notice | undefined {
  const slot = markIn(comment ?? "")?.slot;
  const time = slot && new Date(slot).toISOString().slice(0, 16).replace("T", " at ");
  if (time) return { key: STATE, text: `afk is booked to work on this on ${time} UTC.` };
  // A booking that failed has lost its label already, so its comment comes with no state.
  const isFreed = comment && (state === "unscheduled" || state === "released" || comment.endsWith("claim released."));
  return isFreed ? { key: STATE, text: "afk is no longer booked to work on this." } : undefined;
}

export const findNotice = (thread: Comment[], { key }: Notice): Comment | undefined =>
  thread.findLast(({ body }) => keyIn(body) === key);

/** The latest `Scheduled for` line stays in it unseen, since that tells whose claim the label is. */
export function bodyOf({ key, text }: Notice, { comment = "" }: TrackerEdit, earlier: Comment | undefined): string {
  const mark = markIn(comment) ? `\n<!-- ${comment} -->` : earlier?.body.match(HIDDEN_MARK)?.[0];
  return `${cutToBytes(text, LONGEST_TEXT)}\n\n${markerFor(key)}${mark ?? ""}`;
}

export const isByPerson = ({ author, body }: Comment): boolean => !author.isBot && !isOwnComment(body);

/** By a question's key, what people have written after it and before the next. Questions in a row share their replies. */
export function repliesIn(thread: Comment[]): Record<string, string> {
  const replies: Record<string, string> = {};
  let asked: string[] = [];
  for (const comment of thread) {
    const { body } = comment;
    const key = keyIn(body);
    if (key && key !== STATE) asked = asked.some((each) => each in replies) ? [key] : [...asked, key];
    if (isByPerson(comment))
      for (const each of asked) replies[each] = [replies[each], body].filter(Boolean).join("\n\n");
  }
  return replies;
}
