import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { Outage } from "../../src/core/diagnostics.ts";
import { SIGNING_PATIENCE_MS } from "../../src/git/commit-words.ts";
import { gitLedger } from "../../src/ledger/branch.ts";
import { placeEntries } from "../../src/ledger/edits.ts";
import { makeClones, refusal } from "../kit/clones.mjs";

const NIGHT = "2027-01-14";
const NOW = Date.parse("2027-01-14T23:00:00Z");
const clock = { now: () => NOW, sleep: async () => {} };
const ledgerOf = async (folder, offline = false) => gitLedger(await folder.open(offline), clock);
const booking =
  (id, { slot = "2027-01-15T01:07:00Z", opens = NOW } = {}) =>
  (state) => ({
    subject: `Book ${id}`,
    files: placeEntries(state, NIGHT, [{ id, title: "Title", slot, trigger: `trig_${id}` }]),
    window: { night: NIGHT, opens },
  });
const ids = ({ entries }) => entries.map(({ id }) => id);

test("the first booking makes an orphan branch, and leaves the checkout alone", async () => {
  const { mine, origin } = makeClones({ "a.txt": "a\n" });
  mine.write({ "a.txt": "edited\n", ".git/hooks/pre-push": "#!/bin/sh\nexit 1\n" });
  const ledger = await ledgerOf(mine);
  expect(ids(await ledger.read())).toEqual([]);
  await ledger.update(booking("001"));
  await ledger.update(booking("001"));
  expect(origin.git("log", "--format=%s|%P", "afk-runs")).toBe("chore(afk): book 001|");
  expect(origin.git("ls-tree", "--name-only", "afk-runs")).toBe(".afk-runs");
  expect(mine.git("status", "--porcelain")).toBe(" M a.txt");
  expect((await ledger.read()).entries).toMatchObject([{ id: "001", mine: true, listed: true }]);
});

test("a push that meets the lock of a rival's push is made again", async () => {
  const { mine, origin, clone } = makeClones();
  const theirs = await ledgerOf(clone("teammate"));
  origin.write({ "refs/heads/afk-runs.lock": "" });
  async function finishRival() {
    rmSync(join(origin.root, "refs/heads/afk-runs.lock"), { force: true });
    await theirs.update(booking("002", { slot: "2027-01-15T03:07:00Z" }));
  }
  const ledger = gitLedger(await mine.open(), { ...clock, sleep: finishRival });
  await ledger.update(booking("001"));
  expect(ids(await ledger.read())).toEqual(["001", "002"]);
});

test("a push starts no deployment, and a vercel.json that somebody put there stays", async () => {
  const { mine, origin, clone } = makeClones({ "apps/web/next.config.mjs": "" });
  await (await ledgerOf(mine)).update(booking("001"));
  expect(origin.git("log", "--format=%b", "afk-runs")).toMatch(/^\[skip ci\]\n\nAfk-Window: /);
  for (const path of ["vercel.json", "apps/web/vercel.json"])
    expect(JSON.parse(origin.git("show", `afk-runs:${path}`))).toEqual({ git: { deploymentEnabled: false } });
  clone("other", "--branch=afk-runs").publish({ "vercel.json": "{}" });
  await (await ledgerOf(mine)).update(booking("002"));
  expect(origin.git("show", "afk-runs:vercel.json")).toBe("{}");
});

test("a single-branch clone sees its own booking offline", async () => {
  const narrow = makeClones().clone("narrow", "--single-branch");
  await (await ledgerOf(narrow)).update(booking("001"));
  expect(ids(await (await ledgerOf(narrow, true)).read())).toEqual(["001"]);
});

test("a commit is built again on what a worker pushed meanwhile", async () => {
  const { mine, origin, clone } = makeClones();
  const ledger = await ledgerOf(mine);
  await ledger.update(booking("001"));
  const worker = clone("worker", "--branch=afk-runs");
  let builds = 0;
  await ledger.update((state) => {
    if (builds++ === 0) worker.publish({ ".afk-runs/note": "kept" });
    return booking("002")(state);
  });
  expect([builds, origin.git("show", "afk-runs:.afk-runs/note"), ids(await ledger.read())]).toEqual([
    2,
    "kept",
    ["001", "002"],
  ]);
});

test("clones that book at once all get in", async () => {
  const { mine, clone } = makeClones();
  const ledgers = await Promise.all([mine, clone("second"), clone("third")].map((folder) => ledgerOf(folder)));
  await Promise.all(ledgers.map((ledger, index) => ledger.update(booking(`00${index}`))));
  expect(ids(await ledgers[0].refresh())).toEqual(["000", "001", "002"]);
});

test("a refused push is an outage in git's words", async () => {
  const { mine, origin } = makeClones();
  origin.write({ "hooks/pre-receive": "#!/bin/sh\necho 'no pushes today' >&2\nexit 1\n" });
  const update = (await ledgerOf(mine)).update(booking("001"));
  expect(await refusal(update)).toContain("no pushes today");
  await expect(update).rejects.toBeInstanceOf(Outage);
});

test("commit.gpgsign is honoured", async () => {
  const { mine } = makeClones();
  mine.git("config", "commit.gpgsign", "true");
  mine.git("config", "gpg.program", "false");
  expect(await refusal((await ledgerOf(mine)).update(booking("001")))).toMatch(/sign/);
});

test("a key that waits at its prompt is given up on", async () => {
  const { mine } = makeClones();
  const { gitDir } = await mine.open();
  const asking = join(gitDir, "asking");
  mine.write({ ".git/signer": `#!/bin/sh\ntouch '${asking}'\nwhile [ -e '${asking}' ]; do sleep 0.05; done\n` });
  mine.git("config", "commit.gpgsign", "true");
  mine.git("config", "gpg.program", join(gitDir, "signer"));
  const ledger = await ledgerOf(mine);
  const timers = vi.spyOn(globalThis, "setTimeout");
  try {
    const refused = refusal(ledger.update(booking("001")));
    while (!existsSync(asking)) await sleep(20);
    const [giveUp] = timers.mock.calls.findLast(([, ms]) => ms === SIGNING_PATIENCE_MS);
    giveUp();
    expect(await refused).toMatch(/could not sign.*sign: false/s);
  } finally {
    timers.mockRestore();
    rmSync(asking, { force: true });
  }
});

test("a booking stays with who made it, however long ago and whoever edits it", async () => {
  const { mine, clone } = makeClones();
  const at = (date) => ["AUTHOR", "COMMITTER"].map((role) => vi.stubEnv(`GIT_${role}_DATE`, date));
  at("2026-11-01T00:00:00Z");
  await (await ledgerOf(mine)).update(booking("001"));
  at("2027-01-14T22:00:00Z");
  const teammate = clone("teammate");
  teammate.git("config", "user.email", "teammate@example.com");
  const theirs = await ledgerOf(teammate);
  await theirs.update(booking("001", { slot: "2027-01-15T05:07:00Z", opens: NOW + 1000 }));
  await theirs.update(booking("002", { opens: NOW + 1000 }));
  mine.write({
    ".git/config": `${mine.read(".git/config")}[user]\nemail = OWNER@example.com\n[color]\nui = always\n[log]\nfollow = true\nshowRoot = false\n[grep]\nlineNumber = true\n`,
  });
  const { entries, windowOpens } = await (await ledgerOf(mine)).read();
  expect(entries).toMatchObject([{ mine: true, bookedAt: Date.parse("2026-11-01T00:00:00Z") }, { mine: false }]);
  expect(windowOpens.get(NIGHT)).toBe(NOW);
});

test("live nights are the recent and the unreconciled, at a fixed number of git commands", async () => {
  const { mine, clone } = makeClones();
  await (await ledgerOf(mine)).update(booking("001"));
  const worker = clone("worker", "--branch=afk-runs");
  const done = "claim: done\nreconciled: 2025-06-01\n";
  async function readLive() {
    const repo = await mine.open();
    await repo.ledgerTip();
    const spies = [vi.spyOn(repo.git, "run"), vi.spyOn(repo.git, "attempt"), vi.spyOn(repo.git, "stream")];
    const state = await gitLedger(repo, clock).read();
    return { ids: ids(state), commands: spies.flatMap((spy) => spy.mock.calls).length };
  }
  worker.publish({
    ".afk-runs/2025-01-01/open.md": "claim: done\nrca: |\n  reconciled: 2025-01-02\n",
    ".afk-runs/2027-01-12/recent.md": done,
  });
  const few = await readLive();
  expect(few.ids).toEqual(["open", "recent", "001"]);
  worker.publish(
    Object.fromEntries(Array.from({ length: 20 }, (_, day) => [`.afk-runs/2025-02-${day + 10}/old.md`, done])),
  );
  expect(await readLive()).toEqual(few);
  expect(ids(await (await ledgerOf(mine)).read("all"))).toHaveLength(23);
});

test("a ledger that was deleted on origin reads as empty", async () => {
  const { mine, origin } = makeClones();
  await (await ledgerOf(mine)).update(booking("001"));
  origin.git("branch", "--delete", "--force", "afk-runs");
  expect(ids(await (await ledgerOf(mine)).read())).toEqual([]);
});

test("a write that follows another one needs no fetch", async () => {
  const repo = await makeClones().mine.open();
  const ledger = gitLedger(repo, clock);
  await ledger.update(booking("001"));
  const fetches = vi.spyOn(repo, "fetchBranches");
  await ledger.update(booking("002"));
  expect(fetches).not.toHaveBeenCalled();
  expect(ids(await ledger.refresh())).toEqual(["001", "002"]);
});

test.each([
  ["deleted", ["branch", "--delete", "--force", "afk-runs"], ["003"]],
  ["set back", ["update-ref", "refs/heads/afk-runs", "afk-runs~"], ["001", "003"]],
])("a write brings nothing back to a ledger that was %s since the last", async (_, command, left) => {
  const { mine, origin } = makeClones();
  const ledger = await ledgerOf(mine);
  for (const id of ["001", "002"]) await ledger.update(booking(id));
  origin.git(...command);
  await ledger.update(booking("003"));
  expect(ids(await ledger.refresh())).toEqual(left);
});

test.each([
  ["finds nothing to do", () => ({ subject: "Nothing", files: [] })],
  ["refuses", () => expect.unreachable()],
])("a write that %s on the ledger as it was is made on the ledger as it is", async (_, without) => {
  const { mine, clone } = makeClones();
  const ledger = await ledgerOf(mine);
  await ledger.update(booking("001"));
  await (await ledgerOf(clone("teammate"))).update(booking("002"));
  await ledger.update((state) => (ids(state).includes("002") ? booking("003")(state) : without()));
  expect(ids(await ledger.refresh())).toEqual(["001", "002", "003"]);
});

test("a write says so where origin has gone since the last", async () => {
  const { mine, origin } = makeClones();
  const ledger = await ledgerOf(mine);
  await ledger.update(booking("001"));
  rmSync(origin.root, { recursive: true });
  expect(await refusal(ledger.update(booking("002")))).toContain("origin cannot be reached");
});
