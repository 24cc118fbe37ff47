// What origin's branches hold, and whether they merge. The checkout takes no part.
import { memo } from "../core/memo.ts";
import { isBranchName } from "../model/branch.ts";
import { fetchCommit } from "./fetch.ts";
import { records } from "./git.ts";
import type { Repo } from "./repo.ts";

const MAX_COMMITS = 1000;

export interface BranchCommit {
  id: string;
  parents: string[];
  message: string;
  /** It was amended, rebased or squashed after it was first made. */
  isRewritten: boolean;
}

export interface Branches {
  tip(branch: string): string | undefined;
  /** Undefined where git cannot tell: a branch is missing, or a shallow clone lacks what the two have in common. */
  conflict(a: string, b: string): Promise<boolean | undefined>;
  /** False where the two have plainly changed different files since they left the base. It takes no merge. */
  overlap(a: string, b: string): Promise<boolean>;
  /** Those that the base lacks, newest first. */
  commits(branch: string): Promise<BranchCommit[]>;
  /** The newest commits up to this one, which need be on no branch. Undefined where origin no longer has it. */
  history(commit: string): Promise<BranchCommit[] | undefined>;
  /** Each line that is added or removed between two commits, with its file. A file with no such line stands alone. */
  changes(from: string, to: string): Promise<Set<string>>;
}

function commitIn(record: string): BranchCommit {
  const [head = "", ...message] = record.split("\n");
  const [id = "", authored, committed, ...parents] = head.trim().split(" ");
  return { id, parents, message: message.join("\n"), isRewritten: authored !== committed };
}

function changesIn(patch: string): string[] {
  const files = patch.split(/^diff --git /m).slice(1);
  return files.flatMap((text) => {
    const [header = "", ...hunks] = text.split(/^@@.*/m);
    const file = header.slice(0, header.indexOf("\n"));
    // Blank lines and lone brackets are in every change, so they tell none from another.
    const changed = hunks.join("").match(/^[+-].*[\p{L}\p{N}].*/gmu) ?? [];
    return changed.length > 0 ? changed.map((line) => `${file} ${line.replace(/\s/g, "")}`) : file;
  });
}

/** Whether one of `files` is among `paths`, or is a folder there. */
function holdsAny(paths: string[], files: string[]): boolean {
  const wanted = new Set(files);
  return paths.some((path) => path.split("/").some((_, end, parts) => wanted.has(parts.slice(0, end + 1).join("/"))));
}

/** Fetches the branches in one go. Offline it goes by the last fetch. The base is always known. */
export async function fetchWork(repo: Repo, branches: string[]): Promise<Branches> {
  const { git } = repo;
  const base = await repo.baseTip();
  // A name comes from the ledger or a PR, and one that git does not allow would spoil the whole fetch.
  const tips = await repo.fetchBranches([...new Set(branches)].filter(isBranchName));

  const merge = memo(
    async (pair: string[]) => {
      const { ok, text } = await git.attempt(["merge-tree", "--write-tree", "--name-only", "--no-messages", ...pair]);
      // It prints a tree for a merge that it could try, and fails where that has conflicts.
      return /^[0-9a-f]{40,}$/m.test(text) ? !ok : undefined;
    },
    (pair) => pair.join(),
  );

  async function log(...range: string[]): Promise<BranchCommit[]> {
    const format = ["-z", "--format=%H %at %ct %P%n%B", "--no-show-signature", "--encoding=UTF-8", "--topo-order"];
    return records(await git.run(["log", ...format, `--max-count=${MAX_COMMITS}`, ...range, "--"])).map(commitIn);
  }

  /** Undefined where it deletes a file: git may take that for a folder's move, which then concerns other files too. */
  const pathsOf = memo(async (branch: string) => {
    const flags = ["-r", "-z", "--name-status", "--merge-base"];
    const { ok, text } = await git.attempt(["diff-tree", ...flags, base, tips.get(branch) ?? base, "--"]);
    const fields = records(text);
    return ok && !fields.includes("D") ? fields.filter((_, index) => index % 2 === 1) : undefined;
  });

  return {
    async overlap(a, b) {
      const [ours, theirs] = await Promise.all([pathsOf(a), pathsOf(b)]);
      return !ours || !theirs || holdsAny(ours, theirs) || holdsAny(theirs, ours);
    },
    tip: (branch) => tips.get(branch),
    async conflict(a, b) {
      const pair = [a, b].flatMap((branch) => tips.get(branch) ?? []).sort();
      return pair.length < 2 ? undefined : merge(pair);
    },
    commits: memo(async (branch) => {
      const tip = tips.get(branch);
      return tip && tip !== base ? log(tip, `^${base}`) : [];
    }),
    history: memo(async (commit) => ((await fetchCommit(git, commit)) ? log(commit) : undefined)),
    async changes(from, to) {
      return new Set(changesIn(await git.run(["diff-tree", "-r", "--patch", "--unified=0", from, to, "--"])));
    },
  };
}
