// Where the checkout differs from what a worker would clone.

import { readBlobs } from "./blobs.ts";
import type { Checkout, Divergence } from "./checkout-port.ts";
import type { Git } from "./git.ts";
import { changedPaths } from "./objects.ts";
import type { Remote } from "./remote.ts";
import type { Status } from "./status.ts";

export interface Sides {
  head: string;
  origin: string;
  status: Status;
}

async function changedOnOrigin(git: Git, { head, origin }: Sides, places: string[]): Promise<string[]> {
  if (head === origin) return [];
  // A shallow clone may have no merge base, and then every difference counts as origin's.
  const base = (await git.attempt(["merge-base", head, origin])).text || head;
  return changedPaths(git, base, origin, places);
}

/** `places` maps each path that is asked about to where it leads, which differs for a symlink. */
export async function divergenceOf(
  git: Git,
  remote: Remote,
  sides: Sides,
  places: Map<string, string>,
): ReturnType<Checkout["divergence"]> {
  const { head, origin, status } = sides;
  const reals = [...places.values()];
  const asAsked = (path: string) =>
    [...places].flatMap(([asked, real]) => (`${path}/`.startsWith(`${real}/`) ? asked + path.slice(real.length) : []));
  const [committed, theirs] = await Promise.all([
    changedPaths(git, head, origin, reals),
    changedOnOrigin(git, sides, reals),
  ]);
  const paths = [...new Set([...committed, ...status.dirty.map(({ path }) => path)])].filter(
    (path) => asAsked(path).length > 0,
  );
  if (paths.length > 0) await remote.fetchMissing(`${origin}^{tree}`, { paths: reals });
  const blobs = await readBlobs(git, paths, (path) => `${origin}:${path}`);
  const behind = new Set(theirs);
  return {
    files: paths.flatMap((real, index) =>
      asAsked(real).map(
        (path): Divergence => ({
          path,
          side: behind.has(real) ? "behind" : "not-pushed",
          onOrigin: blobs[index]?.toString(),
        }),
      ),
    ),
    ignored: status.ignored.flatMap(asAsked),
  };
}
