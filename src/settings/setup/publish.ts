// A worker clones origin, so set-up is not done until its files are pushed.
import { shellWord } from "../../core/text.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import type { Git } from "../../git/git.ts";
import { isUncommitted } from "../uncommitted.ts";

/** Those of the paths that git ignores and does not track. */
export async function ignoredAmong(git: Git, paths: string[]): Promise<string[]> {
  const answers = await Promise.all(paths.map((path) => git.attempt(["check-ignore", "--", path])));
  return paths.filter((_, index) => answers[index]?.text.trim());
}

/** Those of the files that differ from HEAD, whichever run of setup wrote them. */
export async function uncommittedAmong(git: Git, paths: string[]): Promise<string[]> {
  const answers = await Promise.all(paths.map((path) => isUncommitted(git, path)));
  return paths.filter((_, index) => answers[index]);
}

export const ignoredWarning = (paths: string[]): Diagnostic => ({
  summary: `git ignores ${paths.join(", ")}`,
  detail: "A run sees only what is pushed.",
  fix: "Take the rule out of .gitignore, then commit and push. This shows where the rule is:",
  command: `git check-ignore -v ${paths.map(shellWord).join(" ")}`,
});

/** A line that works from any folder of the repo. */
export function publishCommand(paths: string[], { force, atRoot }: { force: boolean; atRoot: boolean }): string {
  const words = paths.map((path) => shellWord(atRoot ? path : `:/${path}`)).join(" ");
  return `git add ${force ? "-f " : ""}${words} && git commit -m "chore: set up afk" && git push`;
}
