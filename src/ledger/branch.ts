// The ledger as a branch on origin, written with plumbing so that the user's checkout is never involved.
import { Outage } from "../core/diagnostics.ts";
import { type Clock, iso } from "../core/time.ts";
import type { Git } from "../git/git.ts";
import { stage, withSpareIndex, writeBlob } from "../git/objects.ts";
import { LEDGER_BRANCH, pushToLedger, trackingRef } from "../git/remote.ts";
import type { Repo } from "../git/repo.ts";
import { WINDOW_TRAILER } from "./authors.ts";
import type { Ledger, LedgerCommit, LedgerState } from "./ledger.ts";
import { readSnapshot } from "./snapshot.ts";

const ATTEMPTS = 10;

async function makeCommit(
  git: Git,
  parent: string | undefined,
  { subject, files, window }: LedgerCommit,
): Promise<string> {
  const [blobs, signs] = await Promise.all([
    Promise.all(files.map(async ({ path, after }) => ({ path, mode: "100644", oid: await writeBlob(git, after) }))),
    // Unlike `git commit`, commit-tree does not look at this setting.
    git.run(["config", "--type=bool", "--default=false", "--get", "commit.gpgsign"]),
  ]);
  const tree = await withSpareIndex(async (env) => {
    if (parent) await git.run(["read-tree", parent], { env });
    await stage(git, blobs, env);
    return git.run(["write-tree"], { env });
  });
  const trailer = window ? `\n${WINDOW_TRAILER}: ${window.night} ${iso(window.opens)}\n` : "";
  const flags = [...(parent ? ["-p", parent] : []), ...(signs === "true" ? ["-S"] : [])];
  const made = await git.attempt(["commit-tree", ...flags, tree], { input: `${subject}\n${trailer}` });
  if (made.ok) return made.text;
  throw new Outage({
    summary: "git could not make the ledger commit",
    output: made.said,
    fix: "Mend what git reports, then run afk again.",
  });
}

export function gitLedger(repo: Repo, clock: Clock): Ledger {
  const { git } = repo;
  const snapshots = new Map<string, Promise<LedgerState>>();

  function stateAt(tip: string | undefined, scope: "live" | "all" = "live"): Promise<LedgerState> {
    if (!tip) return Promise.resolve({ entries: [], past: [], manifests: new Map(), windowOpens: new Map() });
    const key = `${scope} ${tip}`;
    const state = snapshots.get(key) ?? readSnapshot(git, tip, { scope, now: clock.now(), email: repo.email() });
    snapshots.set(key, state);
    return state;
  }

  /** The latest tip that this process fetched or pushed. */
  let latest: { tip: string | undefined } | undefined;

  async function fetchTip(): Promise<string | undefined> {
    latest = { tip: await repo.fetchLedger() };
    return latest.tip;
  }

  async function update(build: (state: LedgerState) => LedgerCommit): Promise<void> {
    let tip = await fetchTip();
    for (let attempt = 1; ; attempt++) {
      const change = build(await stateAt(tip));
      if (change.files.length === 0) return;
      const commit = await makeCommit(git, tip, change);
      const pushed = await pushToLedger(git, commit);
      if (pushed.ok) {
        latest = { tip: commit };
        // A push moves this ref only in a clone that tracks every branch, and --offline reads it.
        await git.attempt(["update-ref", "--stdin"], {
          input: `start\nupdate ${trackingRef(LEDGER_BRANCH)} ${commit}\ncommit\n`,
        });
        return;
      }
      await clock.sleep(Math.random() * 100 * attempt);
      const base = tip;
      tip = await fetchTip().catch(() => base);
      // The push went through and only its answer was lost.
      if (tip === commit) return;
      if (tip !== base && attempt < ATTEMPTS) continue;
      throw new Outage({
        summary: `The ledger branch ${LEDGER_BRANCH} could not be pushed`,
        output: pushed.said,
        fix: `Make sure that origin is reachable and lets you push to ${LEDGER_BRANCH}, then run afk again.`,
      });
    }
  }

  return {
    read: async (scope) => stateAt(latest ? latest.tip : await repo.ledgerTip(), scope),
    refresh: async () => stateAt(await fetchTip()),
    update,
  };
}
