import type { Selection } from "../../generated/schemas.ts";
import type { Repo } from "../../git/repo.ts";
import { isUncommitted } from "../uncommitted.ts";

type Clone = Pick<Repo, "git" | "email">;

/** The author of a file's last commit, as written and as .mailmap gives it. Nobody where it has changed since. */
async function authorOf({ git }: Clone, file: string): Promise<string[]> {
  const path = `:(literal)${file}`;
  const [isChanged, commit] = await Promise.all([
    isUncommitted(git, file),
    git.attempt(["log", "-1", "--no-show-signature", "--no-follow", "--format=%aE%n%ae%n%D", "--", path]),
  ]);
  const [mapped, written, decorations = ""] = commit.text.toLowerCase().split("\n");
  // The oldest commit of a shallow clone seems to have added every file.
  const isKnown = !isChanged && commit.ok && !/\bgrafted\b/.test(decorations);
  return isKnown && mapped && written ? [mapped, written] : [];
}

/** The email address of the teammate whose file it is; undefined where it is the user's own. */
export async function ownerOf(
  repo: Clone,
  { file, owner }: Pick<Selection, "file" | "owner">,
): Promise<string | undefined> {
  const [mine, theirs] = await Promise.all([repo.email(), owner ? [owner.toLowerCase()] : authorOf(repo, file)]);
  return mine && theirs.includes(mine) ? undefined : theirs[0];
}
