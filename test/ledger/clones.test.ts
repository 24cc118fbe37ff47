// The ledger in clones as people have them.
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { gitLedger } from "../../src/ledger/branch.ts";
import { finishEntry, placeEntries, releaseEntry } from "../../src/ledger/edits.ts";
import { makeClones, refusal } from "../kit/clones.mjs";

const NIGHT = "2027-01-14";
const clock = { now: () => Date.parse("2027-01-14T23:00:00Z"), sleep: async () => {} };
const ledgerOf = async (folder, offline = false) => gitLedger(await folder.open(offline), clock);
const booking =
  (id, { night = NIGHT, trigger = `trig_${id}`, ...more } = {}) =>
  (state) => ({
    subject: `Book ${id}`,
    files: placeEntries(state, night, [{ id, title: "Title", slot: `${night}T23:07:00Z`, trigger, ...more }]),
  });
const book = async (folder, id, options) => (await ledgerOf(folder)).update(booking(id, options));
const stamping = (state) => ({
  subject: "Reconcile",
  files: releaseEntry(state, state.entries[0], { stamp: "2027-01-15", dropRow: false }),
});
const owners = ({ entries }) => Object.fromEntries(entries.map(({ id, mine }) => [id, mine]));

/** 001 is a teammate's, and 002, the last commit, is mine. */
async function team() {
  const clones = makeClones();
  const teammate = clones.clone("teammate");
  teammate.git("config", "user.email", "teammate@example.com");
  await book(teammate, "001");
  await book(clones.mine, "002");
  return { ...clones, teammate };
}

describe("whose booking it is", () => {
  test("does not depend on attributes, the mailmap or log settings", async () => {
    const { mine } = await team();
    mine.write({ ".gitattributes": "*.md -diff\n", ".git/info/attributes": "* binary\n" });
    mine.write({ ".mailmap": "<owner@example.com> <teammate@example.com>\n" });
    for (const [key, value] of Object.entries({
      "log.mailmap": true,
      "i18n.logOutputEncoding": "UTF-16",
      "diff.renames": "copies",
      "core.abbrev": 7,
      "log.decorate": "full",
    }))
      mine.git("config", key, `${value}`);
    expect(owners(await (await ledgerOf(mine)).read())).toEqual({ "001": false, "002": true });
  });

  test("is unknown in a shallow clone until the ledger, and only the ledger, is deepened", async () => {
    const { mine, clone } = await team();
    mine.publish({});
    const shallow = clone("shallow", "--depth=1", "--no-single-branch", "--no-local");
    expect(owners(await (await ledgerOf(shallow, true)).read())).toEqual({ "001": false, "002": false });
    expect(owners(await (await ledgerOf(shallow)).read())).toEqual({ "001": false, "002": true });
    expect(shallow.git("rev-list", "--count", "HEAD")).toBe("1");
  });

  test("is found behind many later commits, and for a run that was set aside", async () => {
    const { mine, teammate, origin } = await team();
    const result = { outcome: "success", closed: [], needsInfo: [], left: [], questions: [], startedAt: 0, endedAt: 0 };
    await (await ledgerOf(teammate)).update(({ entries }) => ({
      subject: "Finish",
      files: finishEntry(entries[1], result),
    }));
    await book(teammate, "002", { trigger: "trig_again" });
    let tip = "afk-runs";
    for (let n = 0; n < 90; n++) tip = origin.git("commit-tree", "-p", tip, "-m", "Later", "afk-runs^{tree}");
    origin.git("update-ref", "refs/heads/afk-runs", tip);
    expect(await (await ledgerOf(mine)).read()).toMatchObject({
      entries: [{ mine: false }, { trigger: "trig_again", mine: false }],
      past: [{ trigger: "trig_002", mine: true }],
    });
  });
});

test("of old nights, the live state keeps the runs that left something", async () => {
  const { mine, clone } = makeClones();
  await book(mine, "built", { night: "2026-03-01", assignment: { branch: "feature/built", todo: [], checks: [] } });
  await (await ledgerOf(mine)).update(stamping);
  await book(mine, "cancelled", { night: "2026-02-01" });
  await (await ledgerOf(mine)).update(stamping);
  const old = (lines) => `claim: done\n${lines}\nreconciled: 2026-01-09\n`;
  clone("worker", "--branch=afk-runs").publish({
    ".afk-runs/2026-01-01/pr.md": old("PR: https://github.com/acme/shop/pull/1"),
    ".afk-runs/2026-01-02/closed.md": old("slices-closed: #01"),
    ".afk-runs/2026-01-03/halt.md": old("outcome: halt-3d"),
    ".afk-runs/2026-01-04/nothing.md": old("outcome: success"),
    ".afk-runs/2026-01-04/earlier/nothing.1.md": "claim: done\n",
  });
  const ledger = await ledgerOf(mine);
  const [live, all] = [await ledger.read(), await ledger.read("all")];
  expect([live.entries, live.past.map(({ id }) => id)]).toEqual([[], ["pr", "closed", "halt", "nothing", "built"]]);
  expect(live.past.at(-1).listed).toBe(true);
  expect([all.past.length, owners(all)]).toMatchObject([1, { built: false, cancelled: false }]);
});

test.each(["blob:none", "tree:0"])("a clone with the filter %s fetches in bulk, and never offline", async (filter) => {
  const { origin, clone, home } = await team();
  origin.git("config", "uploadpack.allowFilter", "true");
  const entries = Array.from({ length: 20 }, (_, n) => [`.afk-runs/${NIGHT}/x${n}.md`, `claim: done\npr: ${n}\n`]);
  clone("worker", "--branch=afk-runs").publish(Object.fromEntries(entries));
  const partial = clone("partial", `--filter=${filter}`, "--no-local");
  const log = join(home.root, "connections");
  partial.git("config", "remote.origin.uploadpack", `printf x >>'${log}'; git-upload-pack`);
  expect(await refusal((await ledgerOf(partial, true)).read())).toContain("once without --offline");
  expect(existsSync(log)).toBe(false);
  const state = await (await ledgerOf(partial)).read();
  expect([state.entries.length, owners(state)]).toMatchObject([22, { "001": false, "002": true }]);
  expect(home.read("connections").length).toBeLessThanOrEqual(4);
  expect(await (await ledgerOf(partial, true)).read()).toEqual(state);
});

test("the last fetch can be read while origin is down", async () => {
  const { mine, origin } = await team();
  renameSync(origin.root, `${origin.root}.moved`);
  const ledger = await ledgerOf(mine);
  expect(await refusal(ledger.read())).toContain("origin cannot be reached");
  expect(owners(await ledger.lastFetched())).toEqual({ "001": false, "002": true });
});

test("processes that share a clone all get in", async () => {
  const { mine } = makeClones();
  const ids = ["001", "002", "003", "004"];
  await Promise.all(ids.map((id) => book(mine, id)));
  expect(Object.keys(owners(await (await ledgerOf(mine)).read()))).toEqual(ids);
});

test.each([
  ["of many lines", "  FAIL expected 1 to be 2\n".repeat(200_000)],
  ["of one line", `  ${"claim: scheduled ".repeat(300_000)}\n`],
])("a huge report %s is read and stamped with its start and its end", async (_name, middle) => {
  const { mine, clone, origin } = makeClones();
  await book(mine, "001");
  const worker = clone("worker", "--branch=afk-runs");
  const path = `.afk-runs/${NIGHT}/001.md`;
  const report = `outcome: halt-3d\nrca: |\n  The cause.\n${middle}  The question.\n`;
  worker.publish({ [path]: worker.read(path).replace("outcome: pending\n", report) });
  const ledger = await ledgerOf(mine);
  await ledger.update(stamping);
  const [{ rca, ...entry }] = (await ledger.read()).entries;
  expect(entry).toMatchObject({ outcome: "halt-3d", reconciled: true, mine: true });
  expect([rca.slice(0, 10), rca.slice(-13)]).toEqual(["The cause.", "The question."]);
  expect(Number(rca.match(/(\d+) bytes cut/)[1])).toBeGreaterThan(4_500_000);
  expect(Number(origin.git("cat-file", "-s", `afk-runs:${path}`))).toBeLessThan(80_000);
});

describe("a write that cannot work says why", () => {
  test("a push URL that is a fork gets nothing", async () => {
    const { mine, home } = makeClones();
    home.git("init", "--bare", "fork.git");
    mine.git("config", `url.${join(home.root, "fork.git")}.insteadOf`, "git@github.com:me/shop.git");
    mine.git("remote", "set-url", "--push", "origin", "git@github.com:me/shop.git");
    expect(await refusal(book(mine, "001"))).toContain("push URL that is another repository");
    expect(home.git("--git-dir=fork.git", "for-each-ref")).toBe("");
  });

  test("origin wants signed commits", async () => {
    const { mine, origin } = makeClones();
    origin.write({ "hooks/pre-receive": "#!/bin/sh\necho '- Commits must have verified signatures.' >&2\nexit 1\n" });
    expect(await refusal(book(mine, "001"))).toContain("git config commit.gpgsign true");
  });

  test("the temp folder is missing", async () => {
    const { mine, home } = makeClones();
    vi.stubEnv("TMPDIR", join(home.root, "gone"));
    expect(await refusal(book(mine, "001"))).toMatch(/temp folder .*gone cannot be written.*TMPDIR/s);
  });
});
