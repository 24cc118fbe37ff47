// Where the checkout differs from what a worker would clone.
import type { Checkout } from "./checkout-port.ts";
import { type Git, literal, records } from "./git.ts";
import { readBlobs } from "./objects.ts";
import type { Status } from "./status.ts";

export interface Sides {
  head: string;
  origin: string;
  status: Status;
}

async function changedFiles(git: Git, from: string, to: string, folder: string): Promise<string[]> {
  if (from === to) return [];
  return records(
    await git.run(["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to, "--", literal(folder)]),
  );
}

async function changedOnOrigin(git: Git, { head, origin }: Sides, folder: string): Promise<string[]> {
  if (head === origin) return [];
  // A shallow clone may have no merge base, and then every difference counts as origin's.
  const base = (await git.attempt(["merge-base", head, origin])).text || head;
  return changedFiles(git, base, origin, folder);
}

/** `real` is where `folder` leads, should it be a symlink. The result speaks of `folder`. */
export async function divergenceOf(
  git: Git,
  sides: Sides,
  folder: string,
  real: string,
): ReturnType<Checkout["divergence"]> {
  const { head, origin, status } = sides;
  const inside = (path: string) => path.startsWith(`${real}/`);
  const asAsked = (path: string) => folder + path.slice(real.length);
  const [committed, theirs] = await Promise.all([
    changedFiles(git, head, origin, real),
    changedOnOrigin(git, sides, real),
  ]);
  const paths = [...new Set([...committed, ...status.dirty.map(({ path }) => path)])].filter(inside);
  const blobs = await readBlobs(
    git,
    paths.map((path) => `${origin}:${path}`),
  );
  const behind = new Set(theirs);
  return {
    files: paths.map((path, index) => ({
      path: asAsked(path),
      side: behind.has(path) ? "behind" : "not-pushed",
      onOrigin: blobs[index]?.toString(),
    })),
    ignored: status.ignored.filter(inside).map(asAsked),
  };
}
