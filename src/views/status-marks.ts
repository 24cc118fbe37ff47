// A run as one mark, and a night as one phrase.
import type { Run, Score, Standing } from "../generated/schemas.ts";
import { paint, type Style } from "./style.ts";

type Tone = "asks" | "bad" | "warn" | "good" | "live" | "quiet";

/** A tick is for a PR that is ready to merge, and for nothing else. */
const MARKS: [mark: string, tone: Tone, ...Standing[]][] = [
  ["?", "asks", "question"],
  ["✗", "bad", "unattended", "halted", "stuck", "lost", "conflict", "red-ci"],
  ["!", "warn", "review", "answered", "partial", "doubtful", "no-pr", "verify", "unverified", "blocked", "behind"],
  ["·", "warn", "missed"],
  ["✓", "good", "ready"],
  [">", "live", "running", "paused", "ci-pending"],
  ["…", "quiet", "booked", "late", "unknown"],
];

export function markOf({ standing }: Run): { mark: string; tone: Tone } {
  const [mark, tone] = MARKS.find(([, , ...standings]) => standings.includes(standing)) ?? ["=", "quiet"];
  return { mark, tone };
}

const STYLES: Record<Tone, Style> = {
  asks: "yellow",
  bad: "red",
  warn: "yellow",
  good: "green",
  live: "cyan",
  quiet: "dim",
};

export function signOf(run: Run): string {
  const { mark, tone } = markOf(run);
  return paint(STYLES[tone], mark);
}

const SCORE: [keyof Score, (n: number) => string][] = [
  ["toMerge", () => "to merge"],
  ["needYou", (n) => (n === 1 ? "needs you" : "need you")],
  ["halted", () => "halted"],
  ["missed", () => "missed"],
  ["underWay", () => "under way"],
  ["booked", () => "booked"],
  ["over", () => "done"],
  ["unknown", () => "unknown"],
];

export const scoreWords = (score: Score): string =>
  SCORE.flatMap(([key, words]) => (score[key] > 0 ? `${score[key]} ${words(score[key])}` : [])).join(", ");
