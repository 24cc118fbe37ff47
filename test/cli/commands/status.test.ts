import { describe, expect, test } from "vitest";
import { MORNING } from "../../kit/fixtures.mjs";
import { withLocalWorld } from "../../kit/local.mjs";
import { settingsFile } from "../../kit/local-files.mjs";
import { deliver, LOCAL, mixedNight, nightFiles, pastNights, QUESTION, SHOP, success } from "../../kit/morning.mjs";
import { withWorld } from "../../kit/world.mjs";

const inShop = (use) => withWorld({ prds: SHOP, files: LOCAL, now: MORNING }, use);
const standings = ({ runs }) => runs.map(({ prd, standing }) => `${prd} ${standing}`);
const unreconciled = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text.replace(/reconciled: .*/, "reconciled: -")]),
  );

test("a mixed night is one screen, before and after reconcile", () =>
  inShop(async (w) => {
    w.writeLedger({ ...pastNights(w, 20), ...mixedNight(w) });
    const before = w.snapshot();
    const screen = `acme/shop · night of Thu 14 Jan · 2 to merge, 3 need you, 1 missed

? 017  VAT on invoices         asks about slice 03; 2 of 4 done in draft #502
       ${QUESTION}
       Left: slices 03, 04.
       https://github.com/acme/shop/pull/502
       afk answer 017 "…"
✗ 015  Back-in-stock alerts    #501: CI failed (e2e)
       https://github.com/acme/shop/pull/501
       afk run 015
! 024  Serve images from CDN   #504 conflicts with #500; merge that first
       gh pr view https://github.com/acme/shop/pull/504
· 028  Saved carts             missed its slot of 06:07
       The machine slept from 05:10.
       afk run 028
✓ 021  Export orders as CSV    #503, checked, CI passed  12 min  $0.80
       gh pr merge https://github.com/acme/shop/pull/503
✓ 012  Gift cards at checkout  #500, checked, CI passed  41 min  $3.10
       Once it is in, the PR of 024 will conflict.
       gh pr merge https://github.com/acme/shop/pull/500

Merge in this order: #503, #500, #504 (after a new run)
`;
    expect((await w.ok("status")).stdout).toBe(screen);
    expect(w.snapshot()).toEqual(before);
    await w.ok("reconcile", "-y");
    expect((await w.ok("status")).stdout).toBe(screen);
    expect((await w.ok("status", "24")).stdout).toMatch(/conflicts with #500.*feature\/024-work/s);
    await w.ok("release", "028", "-y");
    expect((await w.ok("status")).stdout).toContain("2 to merge, 3 need you, 1 missed");
    expect((await w.fails("status", "99")).stderr).toContain('no run of "99"');

    w.github.merge(500);
    w.now = "2027-02-15T14:00:00Z";
    const later = await w.json("status");
    expect(standings(later)).toEqual(["017 question", "024 conflict", "015 red-ci", "021 ready"]);
    expect(later.nights[0].score).toMatchObject({ toMerge: 1, needYou: 3, missed: 1, over: 1 });
    await w.ok("answer", "017", "Billing.");
    const answered = (await w.json("status", "017")).runs[0];
    expect([answered.standing, answered.question, answered.next]).toEqual(["answered", undefined, "afk run 017"]);
  }));

test("weeks that were never reconciled do not crowd the screen", () =>
  inShop(async (w) => {
    w.writeLedger(unreconciled(pastNights(w, 20)));
    w.advance(48);
    expect((await w.ok("status")).stdout).toBe(
      "120 runs need nothing more.\n\nTo record 120 results and clear the claims: afk reconcile\n",
    );
    expect(w.github.requests.length).toBeLessThan(5);
  }));

test("a follow-up, a stack, a dead worker and an empty success", () =>
  inShop(async (w) => {
    const first = deliver(w, "021", 500);
    const stacked = deliver(w, "024", 501, { base: "feature/021-work" });
    deliver(w, "015");
    w.writeLedger({
      ...nightFiles(
        [
          {
            id: "021",
            ...first,
            outcome: "halt-3a",
            cause: "budget",
            "slices-closed": "#01",
            reconciled: "2027-01-14",
          },
        ],
        1,
      ),
      ...nightFiles([
        { id: "015", claim: "in-progress" },
        { id: "021", ...first, ...success(), "slices-closed": "#02", todo: "slices" },
        { id: "024", ...stacked, ...success(2), after: "021" },
        { id: "028", ...success(3), pr: "https://github.com/acme/shop/compare/feature/028-work" },
      ]),
    });
    const report = await w.json("status");
    expect([standings(report), report.mergeOrder]).toEqual([
      ["028 halted", "015 stuck", "024 behind", "021 ready"],
      ["021", "024"],
    ]);
    expect([report.runs[1].branch, report.runs[3].earlier.length]).toEqual(["feature/015-work", 1]);

    w.github.merge(500, { squash: true });
    expect((await w.json("status", "024")).runs[0]).toMatchObject({ standing: "conflict", next: "afk run 024" });
    Object.assign(w.github.get(500), { merged: false, mergedAt: undefined });
    expect((await w.ok("status")).stdout).toContain("#501 builds on #500, which was closed");

    w.github.fail(/pulls/, { status: 404, times: 100 });
    const { stdout } = await w.ok("status");
    expect(stdout).toContain("pull requests and their CI results");
    expect(stdout).not.toContain("✓");
  }));

test("a PR that went into another is merged only while that one can be", () =>
  inShop(async (w) => {
    const base = deliver(w, "021", 500);
    const stacked = deliver(w, "024", 501, { base: "feature/021-work" });
    w.writeLedger(
      nightFiles([
        { id: "021", ...base, ...success(2) },
        { id: "024", ...stacked, ...success(2), after: "021" },
      ]),
    );
    w.github.merge(501);
    expect((await w.ok("status")).stdout).toContain("#501 is merged into #500, which is still open");
    w.github.get(500).state = "closed";
    expect((await w.ok("status")).stdout).toMatch(
      /✗ 024.*#501 went into a branch that will not be merged\s+afk run 024/s,
    );
    expect((await w.json("report")).totals).toMatchObject({ merged: 0, closed: 2 });
  }));

test("--offline does not guess what it has not read", () =>
  inShop(async (w) => {
    w.writeLedger(nightFiles([{ id: "012", ...success(5), ...deliver(w, "012", 500) }, { id: "015" }]));
    w.git("fetch");
    const { runs } = await w.json("status", "--offline");
    expect(runs.map(({ next }) => next)).toEqual(["gh pr view 500", "afk status"]);
    expect(standings({ runs })).toEqual(["012 unknown", "015 unknown"]);
    expect((await w.ok("report", "--offline")).stdout).toMatch(/^PRs +1 not checked$/m);
  }));

describe("on a GitHub tracker", () => {
  const onGitHub = (prds, use) =>
    withWorld(
      { tracker: "github", prds, files: { "afk.yaml": settingsFile({ tracker: "github" }) }, now: MORNING },
      use,
    );

  test("six open PRs among 2,000 issues take at most 60 requests", () =>
    onGitHub(6, async (w) => {
      for (const { number } of w.github.issues.values()) w.github.comment(number, "verify-after: ci");
      for (let number = 5000; number < 7000; number++) w.github.issue(number, "Other work");
      const done = (id) => ({ ...success(), "slices-closed": `#${w.sliceId(id, 1)}` });
      w.writeLedger(nightFiles(w.ids.map((id, index) => ({ id, ...done(id), ...deliver(w, id, 500 + index) }))));
      expect((await w.json("status")).mergeOrder).toEqual(w.ids);
      expect(w.github.requests.length).toBeLessThanOrEqual(60);
    }));

  test("months that were never reconciled cost a bounded number of requests, and hide no question", () =>
    onGitHub([{ number: 9 }], async (w) => {
      const asks = { outcome: "halt-3d", "slices-needs-info": `#${w.sliceId(9, 1)}`, rca: QUESTION };
      w.writeLedger({ ...unreconciled(pastNights(w, 60)), ...nightFiles([{ id: "9", ...asks }], 90) });
      w.advance(48);
      const { stdout } = await w.ok("status");
      expect(stdout).toContain(QUESTION);
      expect(stdout).toContain("336 older runs that afk reconcile has yet to record");
      expect(w.github.requests.length).toBeLessThanOrEqual(60);
    }));
});

test("the command that a halt offers goes on with it", () =>
  withLocalWorld(
    {
      prds: 1,
      steps: {
        "001-01": `grep -q Billing calls/* && implement || answer '{"result":"blocked","summary":"Which rate?"}'`,
      },
    },
    async (w) => {
      const next = async () => (await w.json("status")).runs[0].next;
      await w.fails("run", "001", "-y");
      expect(await next()).toBe('afk answer 001 "…"');
      await w.ok("answer", "001", "Billing.");
      expect(await next()).toBe("afk run 001");
      await w.ok("run", "001", "-y");
      expect(await next()).toMatch(/^gh pr merge https:/);
    },
  ));

test("a PRD that is rewritten after its run loses its tick, and the next run goes back to it", () =>
  withLocalWorld({ prds: 1, steps: { "001-doubts": "answer already-done" } }, async (w) => {
    const shown = async () => (await w.json("status")).runs[0];
    await w.ok("run", "001", "-y");
    expect((await shown()).standing).toBe("ready");
    const path = w.git("ls-files", "*/PRD.md");
    w.publish({ [path]: `${w.read(path)}\nAmounts are rounded down.\n` });
    expect(await shown()).toMatchObject({ standing: "doubtful", doubts: [{ code: "edited" }], next: "afk run 001" });
    await w.ok("run", "001", "-y");
    expect((await shown()).standing).toBe("ready");
    // That follow-up built no slice, and a rewrite of one must still show.
    const [slice] = w.git("ls-files", "*/issues/01-*").split("\n");
    w.publish({ [slice]: `${w.read(slice)}\nTax is left out.\n` });
    expect((await shown()).doubts).toMatchObject([{ code: "edited", message: expect.stringMatching(/^Slice 01/) }]);
  }));

test("a built slice that is rewritten while a follow-up runs is a doubt", () =>
  withLocalWorld({ prds: 1, steps: { "001-review": "pause; implement" } }, async (w) => {
    await w.ok("run", "001", "-y");
    w.advance(1);
    w.github.comment(w.pullOf("001").number, "Call it total.", "colleague");
    const followUp = w.fails("run", "001", "-y");
    await w.agentPaused();
    const [slice] = w.git("ls-files", "*/issues/01-*").split("\n");
    w.publish({ [slice]: `${w.read(slice)}\nTax is left out.\n` });
    w.resumeAgent();
    await followUp;
    const [{ doubts }] = (await w.json("status")).runs;
    expect(doubts).toMatchObject([{ code: "edited", message: expect.stringMatching(/^Slice 01 was rewritten/) }]);
  }));

test("a mistake in afk.yaml is a warning, and an agent that reports no usage shows no tokens", () =>
  inShop(async (w) => {
    w.writeLedger(nightFiles([{ id: "012", minutes: 2, tokens: 0, ...success(5), ...deliver(w, "012", 500) }]));
    w.write({ "afk.yaml": `${LOCAL["afk.yaml"]}chek: x\n` });
    for (const command of [["status", "12"], ["report"]]) {
      const { stdout, stderr } = await w.ok(...command);
      expect(stderr).toContain("chek");
      expect(stdout).toMatch(/(Used|Recorded) +2 min$/m);
    }
  }));
