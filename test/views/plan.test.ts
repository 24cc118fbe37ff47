import { describe, expect, test } from "vitest";
import { renderChangeset, renderPrompts } from "../../src/views/changeset.ts";
import { renderPlan } from "../../src/views/plan.ts";
import { finish } from "../../src/views/style.ts";
import { renderSummary } from "../../src/views/summary.ts";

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
  cautions: [],
  selection: {
    file: "tonight.afk.yaml",
    night: "2027-01-14",
    window: { start: "20:00", end: "08:00" },
    runner: "routines",
    timezone: ZONE,
    connectors: "none",
    claims: "tracker",
    prds: ["041"],
  },
  timetable: [],
  changes: [],
  overflow: [],
  warnings: [],
  notes: [],
  unchecked: [],
  ...more,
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
        row("-", "another repo", 5, "elsewhere", []),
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

        + 20:07  041  Search re-indexing      2 slices
        ~ 22:07  023  Billing webhooks retry  3 slices   ci:1 local-run:1
        ! 00:07  030  搜索重建索引            2 slices
          02:07  031  Audit log               frozen
          04:07  032  Dark mode               teammate
          06:07  -    another repo            elsewhere
        - 00:07  058  OAuth device flow       cancel

        20:00     22:00     00:00     02:00     04:00     06:00     08:00
        ███041███ ███023███ ███030███ ███031███ ███032███ ████-████

        058  cancel, as it is no longer in the file: switch off trig_58, release its
             claim
        041  take over its stale claim of Tue 12 Jan, and switch off trig_old
        023  move to 22:07, was 20:07
        030  its routine is switched off: arm it
             its claim is missing from the tracker: claim it again
      Each + gets a routine, a claim in the tracker and an entry on the afk-runs
      branch.
      Note: 031 is frozen.
      Not checked:
        - Open PRs

      Warning: 041: It has no user stories. (no-user-stories)
        In a/PRD.md
        Fix: Add some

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

  test("has the prompt of each new booking", () => {
    const changes = [create("1"), create("2", { request: request("2", "Do this.\nThen that.") }), cancel];
    expect(text(renderPrompts(planOf({ changes })))).toBe(
      "Prompt for 1:\n  /afk-worker 1\n\nPrompt for 2:\n  Do this.\n  Then that.",
    );
  });

  test("can cancel a claim that has no slot", () => {
    expect(text(renderChangeset({ changes: [{ ...cancel, slot: null, holds: [] }], timezone: ZONE }))).toMatch(
      /- --:-- +058[\s\S]*release its claim/,
    );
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
        https://claude.ai/code/routines/trig_41
      ✗ 20:07  023  Billing  create failed
        Refused
        Rolled back.

    Not all applied: 1 failed, 1 scheduled. To try the rest again: afk apply
    Overflow, which the next afk init selects: 060
    Record: plans/a.afk.json

    Push the claims now, or the morning's pull diverges:
      git add plans && git commit && git push

    In the morning: afk status"
  `);
});
