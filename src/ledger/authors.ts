// What the ledger's commits say: who made each booking, when, and for which window.
import { DAY, iso, parseInstant } from "../core/time.ts";
import type { Git } from "../git/git.ts";
import { LEDGER_FOLDER } from "./format.ts";

export const WINDOW_TRAILER = "Afk-Window";
/** Bookings are mostly made on the day, so a log that starts this long before the night seldom needs a second one. */
const LOOK_BACK = 7 * DAY;

export interface Authorship {
  authors: Map<string, { mine: boolean; at: number }>;
  windowOpens: Map<string, number>;
}

interface Question {
  tip: string;
  /** Oldest first. */
  nights: string[];
  email: string | undefined;
}

interface Commit {
  mine: boolean;
  at: number;
  trailer: string;
  /** The words that it brings. One that it also removes was only on a rewritten line. */
  added: Set<string>;
}

function wordsOn(sign: string, diff: string[]): string[] {
  return diff.filter((line) => line.startsWith(sign)).flatMap((line) => line.match(/\w[\w-]*/g) ?? []);
}

async function readCommits(git: Git, { tip, nights, email }: Question, since?: number): Promise<Commit[]> {
  const log = await git.run([
    "log",
    `--format=%x00%ae%x09%at%x09%(trailers:key=${WINDOW_TRAILER},valueonly,separator=%x20)`,
    ...["--patch", "--unified=0", "--root", "--full-history"],
    // The user's settings for reading logs must not change this one.
    ...["--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-follow", "--no-show-signature"],
    ...(since ? [`--since=${iso(since)}`] : []),
    tip,
    "--",
    ...nights.map((night) => `${LEDGER_FOLDER}/${night}`),
  ]);
  return `\n${log}`
    .split("\n\0")
    .slice(1)
    .map((commit) => {
      const [header = "", ...diff] = commit.split("\n");
      const [author, seconds, trailer = ""] = header.split("\t");
      const added = new Set(wordsOn("+", diff));
      for (const word of wordsOn("-", diff)) added.delete(word);
      return { mine: author?.toLowerCase() === email, at: Number(seconds) * 1000, trailer, added };
    });
}

function authorshipOf(newestFirst: Commit[], triggers: Set<string>): Authorship {
  const found: Authorship = { authors: new Map(), windowOpens: new Map() };
  for (const { mine, at, trailer, added } of newestFirst) {
    for (const word of added) if (triggers.has(word)) found.authors.set(word, { mine, at });
    const [night = "", time] = trailer.split(" ");
    const opens = parseInstant(time);
    if (mine && opens && !found.windowOpens.has(night)) found.windowOpens.set(night, opens);
  }
  return found;
}

/** A booking belongs to the oldest commit that adds its trigger id. The log starts before the triggers are known. */
export async function readAuthorship(
  git: Git,
  question: Question,
  triggers: Promise<Set<string>>,
): Promise<Authorship> {
  const [oldest] = question.nights;
  const since = Date.parse(oldest ?? "") - LOOK_BACK;
  const [recent, wanted] = await Promise.all([oldest ? readCommits(git, question, since) : [], triggers]);
  const found = authorshipOf(recent, wanted);
  return found.authors.size === wanted.size ? found : authorshipOf(await readCommits(git, question), wanted);
}
