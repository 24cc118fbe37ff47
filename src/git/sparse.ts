// The settings of a repo whose sparse checkout leaves them out. They are read from git, as if they were there.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readBlobs } from "./blobs.ts";
import type { UsersClone } from "./clone.ts";
import { decodeLeniently } from "./files.ts";
import { literal, records } from "./git.ts";
import type { Remote } from "./remote.ts";

const SETTINGS = ["afk.yaml", "docs/agents", ".claude/settings.json", ".claude/hooks", ".claude/afk"];

export const isSparse = (gitDir: string): boolean => existsSync(join(gitDir, "info/sparse-checkout"));

/** A reader for each settings file that is left out. It throws where a partial clone cannot get the file. */
export async function leftOutSettings(
  { git, root }: Pick<UsersClone, "git" | "root">,
  remote: Remote,
): Promise<Map<string, () => string | undefined>> {
  const listed = records(await git.run(["ls-files", "-z", "-t", "--", ...SETTINGS.map(literal)]));
  const paths = listed
    .flatMap((record) => (record.startsWith("S") ? record.slice(2) : []))
    .filter((path) => !existsSync(join(root, path)));
  if (paths.length === 0) return new Map();
  try {
    await remote.fetchMissing("HEAD^{tree}", { paths });
    const blobs = await readBlobs(git, paths, (path) => `HEAD:${path}`);
    return new Map(paths.map((path, index) => [path, () => blobs[index] && decodeLeniently(blobs[index])]));
  } catch (error) {
    const refuse = () => {
      throw error;
    };
    return new Map(paths.map((path) => [path, refuse]));
  }
}
