import fc from "fast-check";
import stringWidth from "string-width";
import { afterEach, describe, expect, test, vi } from "vitest";
import { renderChecks } from "../src/views/checks.ts";
import { renderDiagnostics } from "../src/views/diagnostics.ts";
import { renderDiffs } from "../src/views/diff.ts";
import { table, widthOf, wrap } from "../src/views/layout.ts";
import { renderCancels, renderPlan, renderPrompts } from "../src/views/plan.ts";
import { progressOn } from "../src/views/progress.ts";
import { renderQueue } from "../src/views/queue.ts";
import { finish, hasColour, paint } from "../src/views/style.ts";
import { renderSummary } from "../src/views/summary.ts";
import { renderTimeline } from "../src/views/timeline.ts";

const SEEDED = { seed: 20270114, numRuns: 200 };
const HOUR = 3_600_000;
const ZONE = "America/New_York";
const OPENS = Date.parse("2027-01-15T01:00:00Z");

const text = (lines) => lines.map((line) => finish(line, false)).join("\n");
const slot = (n) => new Date(OPENS + 7 * 60_000 + n * 2 * HOUR).toISOString().replace(".000", "");
const request = (prd, content = `/afk-worker ${prd}`) => ({
  name: `afk-worker-PRD-${prd}`,
  job_config: { ccr: { events: [{ data: { message: { content } } }] } },
});
const row = (prd, title, n, status, verifyAfter = ["ci", "ci"]) => ({ prd, title, slot: slot(n), status, verifyAfter });
const create = (prd, more = {}) => ({
  action: "create",
  prd,
  state: "tracking",
  replaces: [],
  request: request(prd),
  ...more,
});
const cancel = {
  action: "cancel",
  prd: "058",
  title: "OAuth device flow",
  slot: slot(2),
  cause: "removed",
  holds: [{ night: "2027-01-14", trigger: "trig_58" }],
};
const warning = { code: "no-user-stories", message: "It has no user stories", where: "a/PRD.md", fix: "Add some" };
const planOf = (more = {}) => ({
  repo: "acme/shop",
  night: "2027-01-14",
  opens: "2027-01-15T01:00:00Z",
  closes: "2027-01-15T13:00:00Z",
  selection: { file: "tonight.afk.yaml", timezone: ZONE, connectors: "none", claims: "tracker", prds: ["041"] },
  timetable: [],
  changes: [],
  overflow: [],
  warnings: [],
  notes: [],
  unchecked: [],
  ...more,
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe("layout", () => {
  test("wrapping keeps every word, within 80 columns", () => {
    const words = fc.array(fc.stringMatching(/^[b-e漢é]{1,12}$/), { minLength: 1, maxLength: 60, size: "max" });
    fc.assert(
      fc.property(words, (words) => {
        const lines = wrap(words.join(" "), "  ");
        expect(lines.join(" ").trim().split(/ +/)).toEqual(words);
        for (const line of lines) expect(stringWidth(line)).toBeLessThanOrEqual(80);
      }),
      SEEDED,
    );
  });

  test.each([`https://example.com/${"a".repeat(90)}`, "afk setup --worker builtin", "`git pull --rebase origin main`"])(
    "wrapping never breaks %s",
    (whole) => {
      for (let n = 1; n < 45; n++) expect(text(wrap(`${"a ".repeat(n)}then: ${whole}`))).toContain(whole);
    },
  );

  test("columns line up and fit, whatever the script of a title", () => {
    const title = fc.string({
      unit: fc.constantFrom("a", " ", "é", "e\u0301", "漢", "🚀", "·", "\t"),
      maxLength: 90,
      size: "max",
    });
    fc.assert(
      fc.property(fc.array(title, { minLength: 1 }), (titles) => {
        const lines = table(
          titles.map((cell) => ["001", cell, "end"]),
          1,
        );
        const widths = lines.map((line) => stringWidth(finish(line, false)));
        expect(new Set(widths).size).toBe(1);
        expect(widths[0]).toBeLessThanOrEqual(80);
        expect(widthOf(lines[0])).toBe(widths[0]);
      }),
      SEEDED,
    );
  });
});

describe("colour", () => {
  test("afk's own styles become escape codes, and a title's never do", () => {
    const { isTTY } = process.stderr;
    process.stderr.isTTY = true;
    const line = paint("red", "a\u001b[2J\u009b\u202eb");
    process.stderr.isTTY = isTTY;
    expect(finish(line, true)).toBe("\u001b[31ma [2J  b\u001b[39m");
    expect(finish(line, false)).toBe("a [2J  b");
  });

  test("needs a terminal, and gives way to NO_COLOR", () => {
    vi.stubEnv("TERM", "xterm");
    vi.stubEnv("NO_COLOR", "");
    expect([hasColour({ isTTY: true }), hasColour({})]).toEqual([true, false]);
    vi.stubEnv("NO_COLOR", "1");
    expect(hasColour({ isTTY: true })).toBe(false);
  });
});

test("piped progress is silent for fast work, and throttled for slow work", () => {
  vi.useFakeTimers();
  const written = [];
  const progress = progressOn({ write: (line) => written.push(line) });
  progress("fast");
  vi.advanceTimersByTime(500);
  progress();
  vi.advanceTimersByTime(10_000);
  expect(written).toEqual([]);

  for (let n = 1; n <= 50; n++) {
    progress(`Reading ${n}`);
    vi.advanceTimersByTime(100);
  }
  expect(written).toEqual(["Reading 20\n", "Reading 40\n"]);
});

test("a diagnostic has its source line, the other program's words and the command", () => {
  const output = `remote: ${"refused ".repeat(20)}again`;
  const source = { file: "tonight.afk.yaml", line: 4, text: "spacing: 1h" };
  const shown = renderDiagnostics([
    { summary: "Bad", source, detail: "Why.", output, fix: "Run:", command: "afk init" },
  ]);
  expect(text(shown)).toBe(
    `Error: Bad\n  tonight.afk.yaml:4\n    4 | spacing: 1h\n  Why.\n  > ${output}\n  Run:\n    afk init`,
  );
});

test("a check says its result in a word", () => {
  const checks = [
    { name: "Origin", result: "passed", problems: [] },
    { name: "Clean tree", result: "failed", problems: [{ summary: "It is dirty", command: "git stash" }] },
  ];
  expect(text(renderChecks(checks))).toMatch(/passed +Origin\n.*failed +Clean tree\n +It is dirty\n +git stash/);
});

test("diffs are unified, and leave out a file that does not change", () => {
  const changes = [
    { path: "new.md", before: undefined, after: "a\n" },
    { path: "same.md", before: "a\n", after: "a\n" },
    { path: "old.md", before: "a\r\nb\r\n", after: "a\r\nc\r\n" },
  ];
  expect(text(renderDiffs(changes))).toBe(
    "--- /dev/null\n+++ b/new.md\n@@ -0,0 +1,1 @@\n+a\n\n--- a/old.md\n+++ b/old.md\n@@ -1,2 +1,2 @@\n a\n-b\n+c",
  );
});

describe("the timeline", () => {
  test("follows the clock through a change to summer time", () => {
    const opens = Date.parse("2027-03-14T03:00:00Z");
    const bars = [{ prd: "7", slot: opens + 4 * HOUR + 7 * 60_000, mark: "✓" }];
    expect(text(renderTimeline({ opens, closes: opens + 6 * HOUR, timezone: ZONE }, bars))).toBe(
      "  22:00     00:00     03:00     05:00\n  ··················· ████✓7███",
    );
  });

  test("fits 80 columns and shows every run, for any window up to a day", () => {
    for (let runs = 1; runs <= 12; runs++) {
      const bars = Array.from({ length: runs }, (_, n) => ({ prd: `${100 + n}`, slot: Date.parse(slot(n)) }));
      const lines = renderTimeline({ opens: OPENS, closes: OPENS + runs * 2 * HOUR, timezone: ZONE }, bars);
      for (const line of lines) expect(widthOf(line)).toBeLessThanOrEqual(80);
      for (const { prd } of bars) expect(lines[1]).toContain(prd);
    }
  });
});

describe("the plan", () => {
  test("shows everything that apply will do", () => {
    const revision = { trigger: "trig_23", slot: slot(1), from: slot(0), request: request("023") };
    const plan = planOf({
      timetable: [
        row("041", "Search re-indexing", 0, "create"),
        row("023", "Billing webhooks retry", 1, "move", ["ci", "local-run", null]),
        row("030", "搜索重建索引", 2, "repair"),
        row("031", "Audit log", 3, "frozen", []),
        row("032", "Dark mode", 4, "teammate", []),
        row("9", "acme/site", 5, "elsewhere", []),
      ],
      changes: [
        cancel,
        create("041", { replaces: [{ night: "2027-01-12", trigger: "trig_old" }] }),
        { ...revision, action: "move", prd: "023", drift: [] },
        { ...revision, action: "repair", prd: "030", drift: ["routine-off", "claim-missing"] },
      ],
      overflow: ["060", "061"],
      warnings: [{ prd: "041", warning }],
      notes: ["031 is frozen."],
      unchecked: ["Open PRs"],
    });
    expect(text(renderPlan(plan, { next: "afk apply" }))).toMatchInlineSnapshot(`
      "acme/shop · night of Thu 14 Jan · 20:00–08:00 America/New_York

        + 20:07  041  Search re-indexing      2 slices   ci:2
        ~ 22:07  023  Billing webhooks retry  3 slices   ci:1 local-run:1 untagged:1
        ! 00:07  030  搜索重建索引            2 slices   ci:2
          02:07  031  Audit log               frozen
          04:07  032  Dark mode               teammate
          06:07  9    acme/site               elsewhere
        - 00:07  058  OAuth device flow       cancel

        058  cancel, as it is no longer in the file: disarm trig_58, release the entry
             of 2027-01-14, release the claim
        041  take over a stale claim: disarm trig_old, release the entry of 2027-01-12
             claim tracking → scheduled · routine afk-worker-PRD-041
             ledger .afk-runs/2027-01-14/041.md
        023  move trig_23 to 22:07, was 20:07
        030  its routine is switched off: arm it
             its claim is missing from the tracker: claim it again

        20:00     22:00     00:00     02:00     04:00     06:00     08:00
        ███041███ ███023███ ███030███ ███031███ ███032███ ████9████

      Warning: 041: It has no user stories. (no-user-stories)
        In a/PRD.md
        Fix: Add some

      Note: 031 is frozen.
      Not checked:
        - Open PRs

      Overflow (not scheduled): 060, 061
      Plan: 1 to schedule, 1 to move, 1 to repair, 1 to cancel. Next: afk apply"
    `);
  });

  test("with nothing selected says how to select", () => {
    const { selection } = planOf();
    const shown = text(renderPlan(planOf({ selection: { ...selection, prds: [] } }), { next: "afk apply" }));
    expect(shown).toMatch(/No changes\. tonight\.afk\.yaml selects no PRD/);
    expect(shown).not.toContain("afk apply");
  });

  test("has prompts only where they are more than a skill's name", () => {
    const changes = [create("1"), create("2", { request: request("2", "Do this.\nThen that.") }), cancel];
    expect(text(renderPrompts(planOf({ changes })))).toBe("Prompt for 2:\n  Do this.\n  Then that.");
  });

  test("can cancel a claim that has no slot", () => {
    expect(text(renderCancels([{ ...cancel, slot: null, holds: [] }], ZONE))).toMatch(
      /- --:-- +058[\s\S]*release the claim/,
    );
  });
});

describe("the queue", () => {
  const slice = (id, more = {}) => ({ id, title: `Slice ${id}`, verifyAfter: "ci", runs: true, waitsOn: [], ...more });
  const prd = (id, more = {}) => ({
    id,
    title: `Title ${id}`,
    queueable: true,
    reasons: [],
    warnings: [],
    slices: [],
    ...more,
  });
  const refused = (id, code) =>
    prd(id, { queueable: false, reasons: [{ code, message: `Why ${id}`, fix: `Mend ${id}` }] });
  const shown = (prds, all = false) => text(renderQueue({ prds, notes: [], unchecked: [] }, { all }));

  test("is a tree, with what waits on what", () => {
    const slices = [
      slice("01"),
      slice("02", { runs: false, waitsOn: ["04"], verifyAfter: null }),
      slice("03", { waitsOn: ["01"] }),
    ];
    expect(
      shown([prd("023", { slices, stale: true, warnings: [warning] }), refused("024", "claimed")], true),
    ).toMatchInlineSnapshot(`
      "023  Title 023  3 slices  ci:2 untagged:1
        ├ 01  Slice 01  ci
        ├ 02  Slice 02  untagged
        │ ! will not run: waits on 04
        └ 03  Slice 03  ci        after 01
        ! Stale claim: no worker took it up, so booking it takes the claim over.
        ! It has no user stories. (no-user-stories)
          In a/PRD.md
          Fix: Add some

      Not queueable:
      024  Title 024
        ✗ Why 024. (claimed)
          Fix: Mend 024

      1 PRD queueable, 1 not. Next: afk init"
    `);
  });

  test("when empty gives the most common reason", () => {
    const prds = [refused("1", "claimed"), refused("2", "open-pr"), refused("3", "open-pr")];
    expect(shown(prds)).toMatch(/2 of 3 PRDs[\s\S]*open-pr[\s\S]*afk queue --all/);
    expect(shown([])).toContain("no open PRDs");
  });

  test("names a broken folder even without --all", () => {
    const lines = shown([refused("1", "unreadable"), refused("2", "claimed")]);
    expect(lines).toContain("Why 1");
    expect(lines).not.toContain("Why 2");
  });
});

test("the summary has the bookings, then failures, overflow, the audit trail and the morning", () => {
  const outcome = { action: "create", notes: [] };
  const outcomes = [
    {
      ...outcome,
      prd: "023",
      title: "Billing",
      slot: slot(0),
      result: "failed",
      error: { summary: "Refused" },
      notes: ["Rolled back."],
    },
    { ...outcome, prd: "041", title: "Search", slot: slot(1), result: "done", trigger: "trig_41", nextRunAt: slot(1) },
  ];
  const trail = { recordFile: "plans/a.afk.json", auditCommand: "git add plans && git commit && git push" };
  expect(text(renderSummary({ plan: planOf({ overflow: ["060"] }), outcomes }, trail))).toMatchInlineSnapshot(`
    "
      ✓ 22:07  041  Search   scheduled
        next_run_at 2027-01-15T03:07:00Z
        https://claude.ai/code/routines/trig_41
      ✗ 20:07  023  Billing  create failed
        Refused
        Rolled back.

    Overflow (not scheduled): 060
    Not all applied: 1 failed, 1 scheduled. To try the rest again: afk apply
    Record: plans/a.afk.json

    Commit and push the audit trail now. Claims left unpushed make the morning's
    pull diverge.
      git add plans && git commit && git push

    In the morning:
      afk status
      git pull && afk reconcile"
  `);
});
