import type { Doubt } from "./doubt.ts";

/** A PR at one commit. */
export interface PullAt {
  prd: string;
  number: number;
  head: string;
}

/** What `afk check` found about one PR. It holds until the PR's branch moves on from `head`. */
export interface JointCheck {
  head: string;
  /** The tip of the base. */
  base: string;
  /** Where it passed: the other PRs that were merged with it. */
  passesWith?: PullAt[];
  /** Each passes alone, and conflicts or fails together with this one. */
  clashes: PullAt[];
  /** Where the PR was also judged by itself. `on` is the tip of the branch that it targets. */
  alone?: { on: string; passes: boolean; inspected: boolean; doubts: Doubt[]; at: number };
}
