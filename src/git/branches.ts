// What origin's branches hold, and whether they merge. The checkout takes no part.
import pLimit from "p-limit";
import { batched } from "../core/batched.ts";
import { memo } from "../core/memo.ts";
import { isBranchName } from "../model/branch.ts";
import { fetchCommit } from "./fetch.ts";
import { type Git, records } from "./git.ts";
import type { Repo } from "./repo.ts";

const MAX_COMMITS = 1000;
const AT_ONCE = 6;
const MERGE = ["merge-tree", "--write-tree", "--name-only", "--no-messages"];

export interface BranchCommit {
  id: string;
  parents: string[];
  message: string;
  /** It was amended, rebased or squashed after it was first made. */
  isRewritten: boolean;
}

/** Calls of `conflict`, or of `commits`, that are made at the same moment share one git command. */
export interface Branches {
  tip(branch: string): string | undefined;
  /** Undefined where git cannot tell: a branch is missing, or a shallow clone lacks what the two have in common. */
  conflict(a: string, b: string): Promise<boolean | undefined>;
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

async function conflictOf(git: Git, pair: string[]): Promise<boolean | undefined> {
  const { ok, text } = await git.attempt([...MERGE, ...pair]);
  // It prints a tree for a merge that it could try, and fails where that has conflicts.
  return /^[0-9a-f]{40,}$/m.test(text) ? !ok : undefined;
}

async function conflictsOf(git: Git, pairs: string[][]): Promise<(boolean | undefined)[]> {
  const input = pairs.map((pair) => `${pair.join(" ")}\n`).join("");
  const { ok, text } = await git.attempt([...MERGE, "--stdin"], { input });
  // Each merge begins with 1 where it is clean, and ends with an empty record.
  const merges = text.split("\0\0").slice(0, -1);
  if (ok && merges.length === pairs.length) return merges.map((merge) => !merge.startsWith("1\0"));
  // git 2.38 has no --stdin, and a later one gives up at the first pair that it cannot try.
  return pLimit(AT_ONCE).map(pairs, (pair) => conflictOf(git, pair));
}

async function log(git: Git, ...range: string[]): Promise<BranchCommit[]> {
  const format = ["-z", "--format=%H %at %ct %P%n%B", "--no-show-signature", "--encoding=UTF-8", "--topo-order"];
  return records(await git.run(["log", ...format, `--max-count=${MAX_COMMITS}`, ...range, "--"])).map(commitIn);
}

/** For each tip, the commits that `base` lacks. */
async function commitsOf(git: Git, tips: string[], base: string): Promise<BranchCommit[][]> {
  const all = await log(git, ...tips, `^${base}`);
  if (all.length === MAX_COMMITS && tips.length > 1)
    return pLimit(AT_ONCE).map(tips, (tip) => log(git, tip, `^${base}`));
  return tips.map((tip) => {
    // The log has each commit before its parents.
    const reached = new Set([tip]);
    for (const { id, parents } of all) if (reached.has(id)) for (const parent of parents) reached.add(parent);
    return all.filter(({ id }) => reached.has(id));
  });
}

/** Fetches the branches in one go. Offline it goes by the last fetch. The base is always known. */
export async function fetchWork(repo: Repo, branches: string[]): Promise<Branches> {
  const { git } = repo;
  const base = await repo.baseTip();
  // A name comes from the ledger or a PR, and one that git does not allow would spoil the whole fetch.
  const tips = await repo.fetchBranches([...new Set(branches)].filter(isBranchName));

  const merge = memo(
    batched((pairs: string[][]) => conflictsOf(git, pairs)),
    (pair) => pair.join(),
  );
  const commitsUpTo = memo(batched((heads: string[]) => commitsOf(git, heads, base)));

  return {
    tip: (branch) => tips.get(branch),
    async conflict(a, b) {
      const pair = [a, b].flatMap((branch) => tips.get(branch) ?? []).sort();
      return pair.length < 2 ? undefined : merge(pair);
    },
    async commits(branch) {
      const tip = tips.get(branch);
      return tip && tip !== base ? commitsUpTo(tip) : [];
    },
    history: memo(async (commit) => ((await fetchCommit(git, commit)) ? log(git, commit) : undefined)),
    async changes(from, to) {
      return new Set(changesIn(await git.run(["diff-tree", "-r", "--patch", "--unified=0", from, to, "--"])));
    },
  };
}
