import { expect, test } from "vitest";
import { MORNING, SLOTS } from "../../kit/fixtures.mjs";
import { withLocalWorld } from "../../kit/local.mjs";
import { deliver, LOCAL, mixedNight, nightFiles, pastNights, QUESTION, SHOP, success } from "../../kit/morning.mjs";
import { withWorld } from "../../kit/world.mjs";

const inShop = (use) => withWorld({ prds: SHOP, files: LOCAL, now: MORNING }, use);
const standings = ({ runs }) => runs.map(({ prd, standing }) => `${prd} ${standing}`);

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
       https://github.com/acme/shop/pull/504
· 028  Saved carts             missed its slot of 06:07
       The machine slept from 05:10.
       afk run 028
✓ 021  Export orders as CSV    #503, 2 slices, checked  12 min  $0.80
       gh pr merge https://github.com/acme/shop/pull/503
✓ 012  Gift cards at checkout  #500, 5 slices, checked  41 min  $3.10
       It conflicts with the PR of 024.
       gh pr merge https://github.com/acme/shop/pull/500

Merge in this order: #503, #500, #504
`;
    expect((await w.ok("status")).stdout).toBe(`${screen}To record 6 results and clear the claims: afk reconcile\n`);
    expect(w.snapshot()).toEqual(before);
    await w.ok("reconcile", "-y");
    expect((await w.ok("status")).stdout).toBe(screen);
    expect((await w.ok("status", "24")).stdout).toMatch(/conflicts with #500.*feature\/024-work/s);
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
    const files = Object.entries(pastNights(w, 20)).map(([path, text]) => [
      path,
      text.replace(/reconciled: .*/, "reconciled: -"),
    ]);
    w.writeLedger(Object.fromEntries(files));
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

test("--watch announces each routine's end and then the night's", () =>
  withLocalWorld({ prds: 2 }, async (w) => {
    const cloud = { branch: "feature/001-work", trigger: "trig_1" };
    const night = (first, second) =>
      w.writeLedger(
        nightFiles([
          { ...cloud, id: "001", ...first },
          { id: "002", ...second },
        ]),
      );
    w.configure({ notify: "cat >> told.txt" });
    night({});
    const watching = w.ok("status", "--watch");
    await w.until("it has read the night", () => w.git("branch", "-r").includes("afk-runs"));
    night({ ...success(), ...deliver(w, "001", 500) }, { outcome: "halt-3a", cause: "budget" });
    let minutes = 0;
    await w.until("the night is summed up", () => {
      w.now = new Date(Date.parse(SLOTS[1]) + 60_000 * minutes++).toISOString();
      return w.has("told.txt") && w.read("told.txt").includes("is over");
    });
    expect((await watching).stdout).toMatch(/starts .*\d\d:\d\d ✓ 001 Feature 1: #500.*gh pr merge/s);
    expect(w.read("told.txt").split("\n")).toEqual([
      "acme/shop: 001 Feature 1: #500, 1 slice, checked. https://github.com/acme/shop/pull/500",
      "acme/shop: the night of 2027-01-14 is over: 1 to merge, 1 needs you.",
      "",
    ]);
    expect((await w.ok("status", "--watch")).stderr).toContain("nothing to follow");
  }));
