// Talking to origin, and what this clone knows of its branches.

import { AfkError } from "../core/diagnostics.ts";
import { once } from "../core/memo.ts";
import { shellWord } from "../core/text.ts";
import {
  deepen,
  fetchBranches,
  fetchMissing,
  listRemote,
  NETWORK,
  TRACKING,
  trackingRef,
  type Wanted,
} from "./fetch.ts";
import type { Git, GitResult } from "./git.ts";

export const LEDGER_BRANCH = "afk-runs";

/** The base and the ledger are fetched when either is first asked about, unless offline. */
export interface Remote {
  defaultBranch(): Promise<string>;
  /** The branch that holds the PRDs and takes their PRs: `base` of afk.yaml, or else origin's default branch. */
  baseBranch(): Promise<string>;
  baseTip(): Promise<string>;
  /** Asks origin whether the base is still at `baseTip`, and fetches nothing. */
  hasBaseMoved(): Promise<boolean>;
  /** Of the base or the default branch. */
  tipOf(branch: string): Promise<string>;
  /** As of that fetch. Undefined where origin has no ledger yet. */
  ledgerTip(): Promise<string | undefined>;
  /** Fetches these branches anew, in one go. Returns the tips of all of origin's branches that the clone knows. */
  fetchBranches(branches: string[]): Promise<Map<string, string>>;
  /** Gives a partial clone, in one go, what it lacks of a tree or of a commit's history. Offline, a lack is refused. */
  fetchMissing(revision: string, wanted?: Wanted): Promise<void>;
  /**
   * Gives a shallow clone the whole history of this branch alone, where origin can be asked.
   * Returns the commits whose parents are still cut off.
   */
  deepen(branch: string, tip: string): Promise<Set<string>>;
}

/** For the ledger and for afk's build. It skips the user's pre-push hook, which is for their code. */
export function pushOwn(git: Git, args: string[], env?: Record<string, string>): Promise<GitResult> {
  const only = ["--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"];
  return git.attempt(["push", ...only, ...args], { ...NETWORK, env: { ...NETWORK.env, ...env } });
}

export const pushToLedger = (git: Git, target: string, commit: string, flags: string[] = []): Promise<GitResult> =>
  pushOwn(git, [...flags, target, `${commit}:refs/heads/${LEDGER_BRANCH}`]);

async function askDefaultBranch(git: Git): Promise<string> {
  const branch = (await listRemote(git, "--symref", "origin", "HEAD")).match(/^ref: refs\/heads\/(\S+)\tHEAD$/m)?.[1];
  if (branch) return branch;
  throw new AfkError({
    summary: "origin has no default branch",
    fix: "Workers clone that branch. Push it:",
    command: "git push --set-upstream origin HEAD",
  });
}

interface KnownRefs {
  /** By branch of origin. */
  tips: Map<string, string>;
  /** `origin/HEAD`, else HEAD's upstream. */
  presumed?: string;
  current?: string;
}

async function readRefs(git: Git): Promise<KnownRefs> {
  const format = "--format=%(refname)%09%(objectname)%09%(symref)%09%(upstream)%09%(HEAD)";
  const rows = (await git.run(["for-each-ref", format, "refs/heads/", TRACKING])).split("\n").map((row) => {
    const [ref = "", oid = "", symref, upstream, head] = row.split("\t");
    return { ref, oid, symref, upstream, isCurrent: head === "*" };
  });
  const onOrigin = (ref: string | undefined) => (ref?.startsWith(TRACKING) ? ref.slice(TRACKING.length) : undefined);
  const current = rows.find(({ isCurrent }) => isCurrent);
  return {
    tips: new Map(rows.filter(({ ref }) => onOrigin(ref)).map(({ ref, oid }) => [ref.slice(TRACKING.length), oid])),
    presumed: onOrigin(rows.find(({ ref }) => ref === trackingRef("HEAD"))?.symref) ?? onOrigin(current?.upstream),
    current: current?.ref.slice("refs/heads/".length),
  };
}

/** Fetches the likely default branch while origin is asked for the real one, which saves a round trip. */
async function fetchWithDefault(git: Git, { presumed, current }: KnownRefs, base: string[]): Promise<string> {
  const guess = presumed ?? current ?? "main";
  const [branch] = await Promise.all([
    askDefaultBranch(git),
    fetchBranches(git, [...new Set([guess, ...base, LEDGER_BRANCH])]),
  ]);
  if (branch !== guess) await fetchBranches(git, [branch]);
  return branch;
}

interface RemoteOptions {
  commonDir: string;
  /** Throws for an origin that afk cannot use, so that such a one is never contacted. */
  checkOrigin(): Promise<unknown>;
  /** As afk.yaml names it. */
  base(): string | undefined;
  offline: boolean;
}

export function remoteOf(git: Git, { commonDir, checkOrigin, base, offline }: RemoteOptions): Remote {
  const view = once(async (): Promise<KnownRefs> => {
    if (offline) return readRefs(git);
    const [before] = await Promise.all([readRefs(git), checkOrigin()]);
    const presumed = await fetchWithDefault(git, before, [base() ?? []].flat());
    return { ...(await readRefs(git)), presumed };
  });

  async function defaultBranch(): Promise<string> {
    const { presumed } = await view();
    if (presumed) return presumed;
    await checkOrigin();
    throw new AfkError({
      summary: "This clone does not know origin's default branch",
      fix: "Run afk without --offline, or record the branch:",
      command: "git fetch origin && git remote set-head origin --auto",
    });
  }

  async function tipOf(branch: string): Promise<string> {
    const tip = (await view()).tips.get(branch);
    if (tip) return tip;
    if (branch === base() && !offline)
      throw new AfkError({ summary: `origin has no branch ${branch}`, fix: "Push it, or correct `base` in afk.yaml." });
    throw new AfkError({
      summary: `origin/${branch} has not been fetched`,
      fix: "Fetch it:",
      command: `git fetch origin ${shellWord(branch)}`,
    });
  }
  const baseBranch = async () => base() ?? defaultBranch();
  const baseTip = async () => tipOf(await baseBranch());

  async function hasBaseMoved(): Promise<boolean> {
    const ref = base() ? `refs/heads/${base()}` : "HEAD";
    const known = `${await baseTip()}\t${ref}`;
    return !(await listRemote(git, "origin", ref)).split("\n").includes(known);
  }

  return {
    defaultBranch,
    baseBranch,
    tipOf,
    baseTip,
    hasBaseMoved,
    ledgerTip: async () => (await view()).tips.get(LEDGER_BRANCH),
    async fetchBranches(branches) {
      if (!offline && branches.length > 0) {
        await checkOrigin();
        await fetchBranches(git, branches);
      }
      return (await readRefs(git)).tips;
    },
    fetchMissing: (revision, wanted = {}) => fetchMissing({ git, commonDir, offline }, revision, wanted),
    deepen: (branch, tip) => deepen({ git, commonDir, offline }, branch, tip),
  };
}
