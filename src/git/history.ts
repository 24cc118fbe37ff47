import { readBlobs } from "./blobs.ts";
import { type Git, literal } from "./git.ts";
import type { Remote } from "./remote.ts";

/** The file's committed texts up to `tip`, newest first. */
export async function historyOf(git: Git, remote: Remote, tip: string, path: string): Promise<string[]> {
  await remote.fetchMissing(tip, { paths: [path] });
  const commits = (await git.run(["rev-list", tip, "--", literal(path)])).split("\n").filter(Boolean);
  const blobs = await readBlobs(git, commits, (commit) => `${commit}:${path}`);
  return blobs.flatMap((blob) => blob?.toString() ?? []);
}
