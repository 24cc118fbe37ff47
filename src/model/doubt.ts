import { shellWord } from "../core/text.ts";

/** The gravest first, which is the order in which they are shown. */
export const DOUBT_CODES = [
  "not-clean",
  "unmet",
  "not-inspected",
  "tests-changed",
  "unproven",
  "no-change",
  "flaky",
  "left-out",
  "edited",
  "base-changed",
] as const;
export type DoubtCode = (typeof DOUBT_CODES)[number];

/** A named reason to read a PR before merging it. */
export interface Doubt {
  code: DoubtCode;
  /** One line in plain words, with the file and line where there is one. */
  message: string;
  /** For `left-out`: the locked paths whose edits were taken back. */
  unlock?: string[];
}

/** How far a run vouches for the PR that it leaves. A run that afk did not check itself has none of these. */
export interface Assurance {
  /** An empty list says that the run judged the PR and has no doubt. With no list, an earlier run's doubts stand. */
  doubts?: Doubt[];
  /** An inspector judged every criterion on the commit that was checked. */
  inspected?: boolean;
  /** The run left the PR as a draft, so a person who marks it as ready accepts the doubts. */
  drafted?: boolean;
  /** The tip of the base branch that the clean check merged the branch into. */
  checkedOn?: string;
  /** By id, the `wordingOf` each slice on the branch when the run last read the tracker. */
  wordings?: Record<string, string>;
  /** The `wordingOfPrd` at that time. */
  prdWording?: string;
  /** The answers and reviews that this run and earlier ones on its branch were given, oldest first. */
  told?: string[];
}

export const byGravity = (a: Doubt, b: Doubt): number => DOUBT_CODES.indexOf(a.code) - DOUBT_CODES.indexOf(b.code);

/** The command that goes back to these doubts. It unlocks the paths whose edits were left out. */
export function runAgainCommand(prd: string, doubts: Pick<Doubt, "unlock">[]): string {
  const paths = [...new Set(doubts.flatMap(({ unlock = [] }) => unlock))];
  return [`afk run ${shellWord(prd)}`, ...paths.map((path) => `--unlock ${shellWord(path)}`)].join(" ");
}
