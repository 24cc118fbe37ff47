import type { Git } from "../git/git.ts";

/** Whether a file differs from HEAD, or has never been committed, also where git ignores it. */
export async function isUncommitted(git: Git, path: string): Promise<boolean> {
  const status = ["--no-optional-locks", "status", "--porcelain", "--ignored", "--untracked-files=all"];
  return (await git.attempt([...status, "--", `:(literal)${path}`])).text.trim() !== "";
}
