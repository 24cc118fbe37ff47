// The ledger as a branch on origin, written with plumbing so that the user's checkout is never involved.

import { Outage } from "../core/diagnostics.ts";
import { quietly } from "../core/quietly.ts";
import { repeat } from "../core/retry.ts";
import { type Clock, iso } from "../core/time.ts";
import { conventional, writeCommit } from "../git/commit-words.ts";
import { trackingRef } from "../git/fetch.ts";
import type { GitResult } from "../git/git.ts";
import { stage, withSpareIndex, writeBlob } from "../git/objects.ts";
import { LEDGER_BRANCH, pushToLedger } from "../git/remote.ts";
import type { Repo } from "../git/repo.ts";
import { WINDOW_TRAILER } from "./authors.ts";
import { SKIP_CI, vercelFiles } from "./deployments.ts";
import type { Ledger, LedgerCommit, LedgerScope, LedgerState } from "./ledger.ts";
import { type LedgerSource, readSnapshot } from "./snapshot.ts";

type Build = (state: LedgerState) => LedgerCommit;

const ATTEMPTS = 10;
/** A rival's push that holds the branch's lock fails ours before it shows on origin. It gets this long to show. */
const RIVAL_PUSH_MS = 100;

/** The pause is random, so that clones which lost to the same push do not meet again. */
const pauseAfter = (lost: GitResult | undefined, repeats: number) =>
  lost && repeats + 1 < ATTEMPTS && Math.random() * 100 * (repeats + 1);

async function makeCommit(
  { git, signs }: Repo,
  parent: string | undefined,
  { subject, files, window }: LedgerCommit,
): Promise<string> {
  // Looking once for each booking is enough, since the files stay.
  const all = [...files, ...(window || !parent ? await vercelFiles(git, parent) : [])];
  const blobs = await Promise.all(
    all.map(async ({ path, after }) => ({ path, mode: "100644", oid: await writeBlob(git, after) })),
  );
  const tree = await withSpareIndex(async (env) => {
    if (parent) await git.run(["read-tree", parent], { env });
    await stage(git, blobs, env);
    return git.run(["write-tree"], { env });
  });
  const trailer = window ? `\n${WINDOW_TRAILER}: ${window.night} ${iso(window.opens)}\n` : "";
  const message = `${conventional(subject)}\n${SKIP_CI}\n${trailer}`;
  const commit = { tree, parents: parent ? [parent] : [], message, signs: await signs() };
  return writeCommit(git, commit, {
    summary: "git could not make the ledger commit",
    fix: "Mend what git reports, then run afk again.",
  });
}

function pushFailure({ said }: GitResult): Outage {
  const failure = { summary: `The ledger branch ${LEDGER_BRANCH} could not be pushed`, output: said };
  if (/verified signatures|must be signed|signed commits|unsigned commit/i.test(said)) {
    return new Outage({
      ...failure,
      detail: "origin takes only signed commits.",
      fix: `Exempt ${LEDGER_BRANCH} from that rule, or sign with a key that GitHub knows:`,
      command: "git config commit.gpgsign true",
    });
  }
  return new Outage({
    ...failure,
    fix: `Make sure that origin is reachable and lets you push to ${LEDGER_BRANCH}, then run afk again.`,
  });
}

export function gitLedger(repo: Repo, clock: Clock): Ledger {
  const { git } = repo;
  const source: LedgerSource = { git, remote: repo };

  async function readAt(from: LedgerSource, tip: string | undefined, scope: LedgerScope): Promise<LedgerState> {
    if (!tip) return { entries: [], past: [], manifests: new Map(), windowOpens: new Map() };
    return readSnapshot(from, tip, { scope, now: clock.now(), email: repo.email() });
  }

  /** Only the newest is kept for each scope, since a process may follow the ledger for a week. */
  const snapshots = new Map<LedgerScope, { tip: string | undefined; state: Promise<LedgerState> }>();

  function stateAt(tip: string | undefined, scope: LedgerScope = "live"): Promise<LedgerState> {
    const known = snapshots.get(scope);
    if (known && known.tip === tip) return known.state;
    const state = readAt(source, tip, scope);
    snapshots.set(scope, { tip, state });
    state.catch(() => snapshots.delete(scope));
    return state;
  }

  /** The latest tip that this process fetched or pushed. */
  let latest: { tip: string | undefined } | undefined;

  async function fetchTip(): Promise<string | undefined> {
    latest = { tip: (await repo.fetchBranches([LEDGER_BRANCH])).get(LEDGER_BRANCH) };
    return latest.tip;
  }

  /** A push moves this ref only in a clone that tracks every branch. Another process may have moved it further. */
  async function track(commit: string, base: string | undefined): Promise<void> {
    const ref = trackingRef(LEDGER_BRANCH);
    const move = base ? `update ${ref} ${commit} ${base}` : `create ${ref} ${commit}`;
    latest = { tip: commit };
    await git.attempt(["update-ref", "--stdin"], { input: `start\n${move}\ncommit\n` });
  }

  /**
   * A change to the tip that this process has `seen` needs no fetch, since its push fails where origin has moved.
   * That there is nothing to change, or that `build` refuses, is believed only of a tip that has just been fetched.
   */
  async function buildChange(build: Build, seen: typeof latest) {
    const known = seen && (await stateAt(seen.tip));
    const change = known && quietly(() => build(known));
    if (change?.files.length) return { base: seen?.tip, change };
    const base = await fetchTip();
    return { base, change: build(await stateAt(base)) };
  }

  /** Returns the failed push where somebody else's came first. Any other failure is thrown. */
  async function tryToPush(build: Build, seen: typeof latest): Promise<GitResult | undefined> {
    const { base, change } = await buildChange(build, seen);
    if (change.files.length === 0) return undefined;
    const [commit, target] = await Promise.all([makeCommit(repo, base, change), repo.pushTarget()]);
    // The lease forces nothing, since the commit is a child of `base`. Without it, git would also push where a person
    // has deleted the branch or taken commits off it, and so bring those back.
    const pushed = await pushToLedger(git, target, commit, [`--force-with-lease=${LEDGER_BRANCH}:${base ?? ""}`]);
    if (pushed.ok) return void (await track(commit, base));
    await clock.sleep(RIVAL_PUSH_MS);
    const tip = await fetchTip();
    // The push went through and only its answer was lost.
    if (tip && (await git.attempt(["merge-base", commit, tip])).text === commit) return undefined;
    if (tip === base) throw pushFailure(pushed);
    return pushed;
  }

  return {
    read: async (scope) => stateAt(latest ? latest.tip : await repo.ledgerTip(), scope),
    refresh: async () => stateAt(await fetchTip()),
    async lastFetched() {
      const tips = await repo.asFetched.remote.fetchBranches([]);
      return readAt(repo.asFetched, tips.get(LEDGER_BRANCH), "live");
    },
    async update(build) {
      const lost = await repeat((repeats) => tryToPush(build, repeats === 0 ? latest : undefined), pauseAfter, clock);
      if (lost) throw pushFailure(lost);
    },
  };
}
