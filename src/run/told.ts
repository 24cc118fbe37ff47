// The answers and reviews that the ledger keeps for the branch's later runs. A thread that drops a criterion is resolved
// by then, but the next inspection must still know of it.
import { cutToBytes } from "../core/text.ts";
import type { Context } from "./context.ts";
import { answerText } from "./prompts/fill.ts";
import { reviewText } from "./prompts/prompts.ts";
import { roundsOf } from "./rounds.ts";

const MOST = { texts: 30, bytes: 2000 };

/** The newest, each once. A bot's finding that no person took up changes nothing that was asked. */
export function toldOf({ progress, forOthers }: Context): string[] {
  const { told = [], answers } = progress.work;
  const reviews = roundsOf(progress)
    .flatMap((round) => round.reviews)
    .filter(({ byBot }) => !byBot)
    .map((review) => reviewText({ ...review, thread: review.thread && { ...review.thread, hunk: "" } }));
  const given = [...answers.map(answerText), ...reviews];
  return [...new Set([...told, ...given.map((text) => cutToBytes(forOthers(text), MOST.bytes))])].slice(-MOST.texts);
}
