// What a PR would change in its base.
import { literal, records } from "../../git/git.ts";
import type { Clone } from "../clone/clone.ts";

export interface ChangedFile {
  path: string;
  /** A for added, D for deleted, R for renamed, and so on. */
  status: string;
  /** Its path before the change. */
  was: string;
}

/** Both ends are commits or trees. */
export interface TreeChange {
  from: string;
  to: string;
  files: ChangedFile[];
}

export async function changeBetween({ git }: Clone, from: string, to: string): Promise<TreeChange> {
  const fields = records(await git.run(["diff-tree", "-r", "-z", "--name-status", "--find-renames", from, to]));
  const files: ChangedFile[] = [];
  for (let index = 0; index < fields.length; ) {
    const status = fields[index++]?.[0] ?? "";
    const was = fields[index++] ?? "";
    files.push({ status, was, path: status === "R" ? (fields[index++] ?? "") : was });
  }
  return { from, to, files };
}

/** Both paths of a file that was renamed. */
export const pathsOf = (files: ChangedFile[]): string[] => [...new Set(files.flatMap(({ path, was }) => [path, was]))];

/** By path, how many lines the change adds and removes. A binary file counts as one of each. */
export async function lineCounts({ git }: Clone, { from, to }: TreeChange) {
  const rows = records(await git.run(["diff-tree", "-r", "-z", "--numstat", from, to]));
  return new Map(
    rows.map((row) => {
      const [added, removed, ...path] = row
        .split("\t")
        .map((field, index) => (index < 2 && field === "-" ? "1" : field));
      return [path.join("\t"), { added: Number(added), removed: Number(removed) }];
    }),
  );
}

const HUNKS_BYTES = 256 * 1024;

/** Such as `test/sum.test.js:12`. It is the first line that the change replaces or removes, or else the first that it adds. */
export async function placeOf(
  { git }: Clone,
  { from, to }: TreeChange,
  { path, status }: ChangedFile,
): Promise<string> {
  if (status === "D") return `${path} (deleted)`;
  let diff = "";
  await git.stream(["diff-tree", "-r", "--patch", "--unified=0", from, to, "--", literal(path)], "", (chunk) => {
    if (diff.length < HUNKS_BYTES) diff += chunk;
  });
  const hunks = [...diff.matchAll(/^@@ -\d+(,0)?\S* \+(\d+)/gm)];
  const line = (hunks.find(([, onlyAdds]) => !onlyAdds) ?? hunks[0])?.[2];
  return line === undefined ? path : `${path}:${Math.max(1, Number(line))}`;
}
