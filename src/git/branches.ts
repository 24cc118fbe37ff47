// What origin's branches hold, and whether they merge. The checkout takes no part.
import { records } from "./git.ts";
import type { Repo } from "./repo.ts";

const MAX_COMMITS = 1000;
/** What git allows in no branch's name. A name comes from the ledger or a PR, and one such would spoil the whole fetch. */
const NO_BRANCH = /^$|^[-/]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|[./]$/u;

interface BranchCommit {
  trailers: [key: string, value: string][];
}

export interface Branches {
  /** Undefined where git cannot tell: a branch is missing, or a shallow clone lacks what the two have in common. */
  conflict(a: string, b: string): Promise<boolean | undefined>;
  /** Those that the default branch lacks, newest first. */
  commits(branch: string): Promise<BranchCommit[]>;
}

function commitIn(record: string): BranchCommit {
  const trailers = record.split("\n").flatMap((line): BranchCommit["trailers"] => {
    const [, key, value = ""] = line.match(/^([\w-]+): *(.*)/) ?? [];
    return key ? [[key, value]] : [];
  });
  return { trailers };
}

/** Fetches the branches in one go. Offline it goes by the last fetch. The default branch is always known. */
export async function fetchWork(repo: Repo, branches: string[]): Promise<Branches> {
  const { git } = repo;
  const base = await repo.defaultTip();
  const tips = await repo.fetchBranches([...new Set(branches)].filter((branch) => !NO_BRANCH.test(branch)));
  const merges = new Map<string, Promise<boolean | undefined>>();

  async function merge(pair: string[]): Promise<boolean | undefined> {
    const { ok, text } = await git.attempt(["merge-tree", "--write-tree", "--name-only", "--no-messages", ...pair]);
    // It prints a tree for a merge that it could try, and fails where that has conflicts.
    return /^[0-9a-f]{40,}$/m.test(text) ? !ok : undefined;
  }

  return {
    async conflict(a, b) {
      const pair = [a, b].flatMap((branch) => tips.get(branch) ?? []).sort();
      if (pair.length < 2) return undefined;
      const result = merges.get(pair.join()) ?? merge(pair);
      merges.set(pair.join(), result);
      return result;
    },
    async commits(branch) {
      const tip = tips.get(branch);
      if (!tip || tip === base) return [];
      // With its id, a commit that has no trailer still makes a record.
      const format = ["-z", "--format=%H%n%(trailers:only,unfold)", "--no-show-signature", "--encoding=UTF-8"];
      return records(await git.run(["log", ...format, `--max-count=${MAX_COMMITS}`, tip, `^${base}`, "--"])).map(
        commitIn,
      );
    },
  };
}
