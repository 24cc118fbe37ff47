import type { WorkingTree } from "./files.ts";
import type { Git } from "./git.ts";

/** The user's clone, as the code that reads and edits it needs it. */
export interface UsersClone {
  root: string;
  gitDir: string;
  git: Git;
  tree: WorkingTree;
}
