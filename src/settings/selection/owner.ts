import type { Selection } from "../../generated/schemas.ts";
import { literal } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import { isUncommitted } from "../uncommitted.ts";

type OwnerSources = Pick<Repo, "git" | "email">;

/** The author of a file's last commit, as written and as .mailmap gives it. Nobody where it has changed since. */
async function authorOf({ git }: OwnerSources, file: string): Promise<string[]> {
  if (await isUncommitted(git, file)) return [];
  const lastCommit = ["log", "-1", "--no-show-signature", "--no-follow", "--format=%aE%n%ae%n%D"];
  const commit = await git.attempt([...lastCommit, "--", literal(file)]);
  const [mapped, written, decorations = ""] = commit.text.toLowerCase().split("\n");
  // The oldest commit of a shallow clone seems to have added every file.
  const isKnown = commit.ok && !/\bgrafted\b/.test(decorations);
  return isKnown && mapped && written ? [mapped, written] : [];
}

/** The email address of the teammate whose file it is; undefined where it is the user's own. */
export async function ownerOf(
  repo: OwnerSources,
  { file, owner }: Pick<Selection, "file" | "owner">,
): Promise<string | undefined> {
  const theirs = owner ? [owner.toLowerCase()] : await authorOf(repo, file);
  if (theirs.length === 0) return undefined;
  const mine = await repo.email();
  return mine && theirs.includes(mine) ? undefined : theirs[0];
}
