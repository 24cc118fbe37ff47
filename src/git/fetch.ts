// Fetching from origin: branches, the files that a partial clone lacks, and the history that a shallow one lacks.

import { join } from "node:path";
import { AfkError, Outage } from "../core/diagnostics.ts";
import { namesIn, textOf } from "../core/folders.ts";
import { repeat } from "../core/retry.ts";
import { type Git, type GitResult, literal } from "./git.ts";
import { lockLeftByGit } from "./git-locks.ts";

export const TRACKING = "refs/remotes/origin/";
/** In English, so that a contested lock can be told from other failures. */
export const NETWORK = { patienceMs: 30_000, env: { LC_ALL: "C" } };
const ATTEMPTS = 7;
/** What git says where an editor or a second afk is fetching the same refs. */
const CONTESTED = /cannot lock ref|unable to update local ref|\.lock'|incorrect old value|already exists/i;
/** Not `--unshallow`, which would bring the history of every other branch too. */
const WHOLE_HISTORY = "--depth=1000000000";

export const trackingRef = (branch: string): string => TRACKING + branch;

const unreachable = ({ said }: GitResult): Outage =>
  new Outage({
    summary: "origin cannot be reached",
    output: said,
    fix: "Check the network and your git credentials. queue, plan and status also work with --offline.",
    command: "git ls-remote origin",
  });

/** What `git ls-remote` prints. */
export async function listRemote(git: Git, ...args: string[]): Promise<string> {
  const result = await git.attempt(["ls-remote", ...args], NETWORK);
  if (!result.ok) throw unreachable(result);
  return result.text;
}

async function fetch(git: Git, settings: string[], args: string[], input?: string): Promise<void> {
  const config = ["fetch.pruneTags=false", "remote.origin.pruneTags=false", ...settings].flatMap((set) => ["-c", set]);
  const only = ["--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"];
  const command = [...config, "fetch", "--verbose", "--progress", ...only, ...args];
  const result = await repeat(
    () => git.attempt(command, { ...NETWORK, input }),
    ({ ok, said }, repeats) =>
      !ok && CONTESTED.test(said) && repeats + 1 < ATTEMPTS && (repeats + 1) * (25 + Math.random() * 75),
  );
  if (result.ok) return;
  const lock = result.said.match(/Unable to create '(.{1,4096}\.lock)'/)?.[1];
  throw lock ? new Outage(lockLeftByGit(lock)) : unreachable(result);
}

/** Fetching a branch that does not exist is an error, but a pattern that matches nothing is not. */
const refspecOf = (branch: string): string => `+refs/heads/${branch}*:${trackingRef(branch)}*`;

export const fetchBranches = (git: Git, branches: string[]): Promise<void> =>
  fetch(git, [], ["--prune", "origin", ...branches.map(refspecOf)]);

/** Whether the clone has the commit, or can get it. GitHub still serves one that a force-push took off its branch. */
export async function fetchCommit(git: Git, commit: string): Promise<boolean> {
  if (!/^[0-9a-f]{40,64}$/.test(commit)) return false;
  const isHere = async () => (await git.attempt(["cat-file", "-e", `${commit}^{commit}`])).ok;
  return (await isHere()) || fetch(git, [], ["origin", commit]).then(isHere, () => false);
}

interface ObjectStore {
  git: Git;
  commonDir: string;
  offline: boolean;
}

export interface Wanted {
  /** Only what is at or under these paths. */
  paths?: string[];
  /** Only these objects. */
  oids?: Set<string>;
}

const isPartial = (commonDir: string): boolean =>
  namesIn(join(commonDir, "objects/pack")).some((name) => name.endsWith(".promisor"));

/** Left to itself, git would open a connection for each file. */
export async function fetchMissing(store: ObjectStore, revision: string, { paths = [], oids }: Wanted): Promise<void> {
  const { git, commonDir, offline } = store;
  if (!isPartial(commonDir)) return;
  // Where trees are missing too, their files show only once those have come.
  for (let round = 0; round < 2; round++) {
    const walk = ["rev-list", "--objects", "--no-object-names", "--missing=print", revision];
    const listing = await git.run([...walk, "--", ...paths.map(literal)]);
    const missing = (listing.match(/(?<=^\?)\w+/gm) ?? []).filter((oid) => oids?.has(oid) ?? true);
    if (missing.length === 0) return;
    if (offline) {
      throw new AfkError({
        summary: "This partial clone has not fetched all the files that afk reads",
        fix: "Run the command once without --offline, while origin can be reached.",
      });
    }
    const request = ["--filter=blob:none", "--stdin", "origin"];
    await fetch(git, ["fetch.negotiationAlgorithm=noop"], request, `${missing.join("\n")}\n`);
  }
}

const boundaryOf = (commonDir: string): Set<string> => new Set(textOf(join(commonDir, "shallow")).match(/\w+/g));

export async function deepen({ git, commonDir, offline }: ObjectStore, branch: string, tip: string) {
  const boundary = boundaryOf(commonDir);
  if (boundary.size === 0 || offline) return boundary;
  const roots = (await git.run(["rev-list", "--max-parents=0", tip, "--"])).split("\n");
  if (!roots.some((root) => boundary.has(root))) return boundary;
  await fetch(git, [], [WHOLE_HISTORY, "origin", `+refs/heads/${branch}:${trackingRef(branch)}`]);
  return boundaryOf(commonDir);
}
