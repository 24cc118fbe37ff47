import type { Score, Standing } from "../generated/schemas.ts";

export type Tone = "asks" | "bad" | "warn" | "good" | "live" | "quiet";

const row = (mark: string, tone: Tone, score: keyof Score, label: string) => ({ mark, tone, score, label });

/** Most urgent first: how each standing is shown, and where it counts in a night's score. Only `ready` has a tick. */
export const STANDINGS: Record<Standing, ReturnType<typeof row>> = {
  unattended: row("✗", "bad", "needYou", "Not running"),
  question: row("?", "asks", "needYou", "Question"),
  halted: row("✗", "bad", "needYou", "Halted"),
  stuck: row("✗", "bad", "needYou", "Stuck"),
  lost: row("✗", "bad", "needYou", "Lost"),
  conflict: row("✗", "bad", "needYou", "Conflict"),
  "red-ci": row("✗", "bad", "needYou", "CI failed"),
  review: row("!", "warn", "needYou", "Review"),
  answered: row("!", "warn", "needYou", "Answered"),
  partial: row("!", "warn", "needYou", "Partial"),
  doubtful: row("!", "warn", "needYou", "In doubt"),
  "no-pr": row("!", "warn", "needYou", "No PR"),
  verify: row("!", "warn", "needYou", "Check by hand"),
  unverified: row("!", "warn", "needYou", "Unverified"),
  blocked: row("!", "warn", "needYou", "Blocked by a rule"),
  behind: row("!", "warn", "needYou", "Waits for another PR"),
  missed: row("·", "warn", "missed", "Missed"),
  "ci-pending": row(">", "live", "underWay", "CI is running"),
  ready: row("✓", "good", "toMerge", "Ready to merge"),
  paused: row(">", "live", "underWay", "Paused"),
  late: row("…", "quiet", "booked", "Late"),
  running: row(">", "live", "underWay", "Running"),
  booked: row("…", "quiet", "booked", "Booked"),
  merged: row("=", "quiet", "over", "Merged"),
  closed: row("=", "quiet", "over", "Closed"),
  settled: row("=", "quiet", "over", "Dealt with"),
  unknown: row("…", "quiet", "unknown", "Unknown"),
};

export const needsNothing = ({ standing }: { standing: Standing }): boolean => STANDINGS[standing].score === "over";
