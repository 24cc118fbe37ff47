// The branches of origin, as a run's clone sees them.
import { AfkError } from "../../core/diagnostics.ts";
import { MINUTE } from "../../core/time.ts";
import { trackingRef } from "../../git/fetch.ts";
import type { Clone } from "./clone.ts";

const NETWORK = { patienceMs: 2 * MINUTE };

export interface OriginTips {
  /** `base` of afk.yaml, or else origin's default branch. */
  baseBranch: string;
  tips: Map<string, string>;
}

/** As last fetched. */
export async function readBranches({ git, base }: Clone): Promise<OriginTips> {
  const format = "--format=%(refname:lstrip=3) %(objectname) %(symref:lstrip=3)";
  const rows = (await git.run(["for-each-ref", format, trackingRef("")])).split("\n").map((row) => row.split(" "));
  const baseBranch = base ?? rows.find(([name]) => name === "HEAD")?.[2];
  if (!baseBranch) throw new AfkError({ summary: "origin has no default branch", fix: "Push one." });
  return { baseBranch, tips: new Map(rows.map(([name = "", tip = ""]) => [name, tip])) };
}

export async function fetchBranches(clone: Clone): Promise<OriginTips> {
  await clone.git.run(["fetch", "--verbose", "--progress", "--prune", "--no-tags", "origin"], NETWORK);
  return readBranches(clone);
}

export const hasCommit = async ({ git }: Clone, commit: string): Promise<boolean> =>
  (await git.attempt(["rev-parse", "--verify", `${commit}^{commit}`])).ok;

/** Whether the commit can be had, from origin or from another clone. */
export async function fetchCommit(clone: Clone, commit: string, from: string): Promise<boolean> {
  if (await hasCommit(clone, commit)) return true;
  return (await clone.git.attempt(["fetch", "--progress", "--no-tags", "--", from, commit], NETWORK)).ok;
}

/** Undefined where they have no history in common. */
export async function mergeBase({ git, ownCommits }: Clone, a: string, b: string): Promise<string | undefined> {
  if (a === b || ownCommits.get(a)?.parents.includes(b)) return b;
  const found = await git.attempt(["merge-base", a, b]);
  return found.ok ? found.text : undefined;
}

export const contains = async (clone: Clone, commit: string, ancestor: string): Promise<boolean> =>
  (await mergeBase(clone, commit, ancestor)) === ancestor;

export type Pushed =
  | { kind: "pushed" | "moved" }
  /** `output` is origin's words. */
  | { kind: "refused"; output: string };

const REFUSED =
  /^!\t.*\[remote rejected\] \(.*(?:declined|refusing to allow|denied)|Permission to \S+ denied|error: 403/m;
const PASSING = /try (?:again )?later|temporar|internal server error|timed? ?out/i;

/**
 * Pushes only while origin has the branch at `expected`, or lacks it where that is undefined. A plain push would bring
 * back what a person has reset or deleted. The commit must descend from `expected`, so nothing is ever overwritten.
 */
export async function push({ git }: Clone, commit: string, branch: string, expected?: string): Promise<Pushed> {
  const ref = `refs/heads/${branch}`;
  const flags = ["--porcelain", "--progress", "--no-follow-tags", "--recurse-submodules=no"];
  const lease = `--force-with-lease=${ref}:${expected ?? ""}`;
  const { ok, text, said } = await git.attempt(["push", ...flags, lease, "origin", `${commit}:${ref}`], NETWORK);
  if (ok) return { kind: "pushed" };
  if (/^!\t.*\[rejected\]/m.test(text)) return { kind: "moved" };
  if (!REFUSED.test(said) || PASSING.test(said))
    throw new AfkError({ summary: `${branch} could not be pushed`, output: said });
  const words = said.split("\n").filter((line) => /^(?:remote:|!|fatal:)/.test(line) && !/\d+% \(/.test(line));
  return {
    kind: "refused",
    output: words
      .map((line) => line.replace(/^remote: ?|^!\t\S+\t/, ""))
      .join("\n")
      .trim(),
  };
}
