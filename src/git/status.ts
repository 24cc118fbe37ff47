// `git status`, as data.
import { type Git, records } from "./git.ts";
import type { TreeFile } from "./objects.ts";

export interface DirtyFile {
  path: string;
  /** Both are undefined for an untracked or unmerged file. */
  head?: TreeFile;
  index?: TreeFile;
}

export interface Status {
  /** Undefined where HEAD is detached. */
  branch?: string;
  dirty: DirtyFile[];
  /** A folder ends in a slash. */
  ignored: string[];
}

/** How many words come before the path, by the kind of record. */
const WORDS: Record<string, number> = { "1": 8, u: 10, "?": 1 };

function dirtyFile(record: string): DirtyFile[] {
  const words = record.split(" ");
  const [kind = "", , , headMode = "", indexMode = "", , headOid = "", indexOid = ""] = words;
  if (WORDS[kind] === undefined) return [];
  const path = words.slice(WORDS[kind]).join(" ");
  const version = (mode: string, oid: string) => (kind === "1" && Number(mode) !== 0 ? { path, mode, oid } : undefined);
  return [{ path, head: version(headMode, headOid), index: version(indexMode, indexOid) }];
}

export async function readStatus(git: Git): Promise<Status> {
  const args = [
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--untracked-files=all",
    "--ignored=matching",
  ];
  // Without the variable, status rewrites the index, and a kill at that moment would leave its lock behind.
  const all = records(await git.run(["status", ...args], { env: { GIT_OPTIONAL_LOCKS: "0" } }));
  const after = (prefix: string) =>
    all.filter((record) => record.startsWith(prefix)).map((record) => record.slice(prefix.length));
  const [branch] = after("# branch.head ");
  return { branch: branch === "(detached)" ? undefined : branch, dirty: all.flatMap(dirtyFile), ignored: after("! ") };
}
