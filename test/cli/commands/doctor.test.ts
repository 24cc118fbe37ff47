import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadSchemas } from "../../../scripts/schemas.mjs";
import { ENVIRONMENT } from "../../kit/fixtures.mjs";
import { TRACKER_KINDS, withWorld } from "../../kit/world.mjs";

const isReport = loadSchemas().getSchema("doctor.schema.json");

async function doctor(w, ...flags) {
  const { code, stdout } = await w.run("doctor", "--json", ...flags);
  const report = JSON.parse(stdout);
  expect([isReport(report), code]).toEqual([true, report.ok ? 0 : 1]);
  const failed = report.checks.filter(({ result }) => result === "failed");
  const live = report.checks.filter(({ name }) => name.startsWith("Live")).map(({ result }) => result);
  return { ok: report.ok, advice: report.advice, failed: JSON.stringify(failed), live: live.join(" ") };
}

describe("doctor", () => {
  test.each(TRACKER_KINDS)("passes a sound %s repo with one call, and leaves nothing behind", (tracker) =>
    withWorld({ tracker, prds: 1 }, async (w) => {
      const before = w.snapshot();
      expect((await w.ok("doctor")).stdout).toMatch(/^afk \d.*afk-worker may not.*All checks passed/s);
      expect([w.snapshot(), w.service.calls, readdirSync(w.env.TMPDIR)]).toEqual([before, [{ action: "list" }], []]);
    }),
  );

  test("shows every failure at once, with its fix", () =>
    withWorld({ files: { "docs/agents/ship-style.md": null } }, async (w) => {
      w.write({ "README.md": "unsaved work\n" });
      w.claude.behave({ signedOut: true });
      const { stdout } = await w.fails("doctor");
      for (const words of ["ship-style.md", "README.md", "claude auth login", "passed"])
        expect(stdout).toContain(words);
    }));

  test("refuses a ledger.sh that is damaged on origin alone", () =>
    withWorld({ prds: 1, files: { "docs/agents/remote-env.md": null } }, async (w) => {
      await w.ok("setup", "--worker", "builtin", "--environment", ENVIRONMENT);
      w.publish();
      expect(await doctor(w)).toMatchObject({ ok: true, advice: [] });
      const sound = w.read(".claude/afk/ledger.sh");
      w.publish({ ".claude/afk/ledger.sh": "#!/bin/sh\n" });
      w.commit({ ".claude/afk/ledger.sh": sound });
      expect((await doctor(w)).failed).toMatch(/clones origin.*ledger\.sh .*is damaged/);
    }));
});

describe("doctor --live", () => {
  test("asks, then creates, reads, arms, disarms and runs a harmless routine", () =>
    withWorld({}, async (w) => {
      const { code, text } = await w.terminal("doctor", "--live", { answers: [[/\[y\/N\]/, "y\r"]] });
      expect([code, text.match(/passed +Live, claude 0\.0\.0-stand-in/g)?.length]).toEqual([0, 8]);
      expect(w.service.calls.map(({ action, body }) => [action, body?.enabled])).toEqual([
        ["list", undefined],
        ["create", false],
        ["get", undefined],
        ["update", true],
        ["update", false],
        ["run", undefined],
        ["get", undefined],
        ["get_run_log", undefined],
      ]);
      const [routine] = w.service.routines;
      expect(routine).toMatchObject({
        name: "afk-doctor-test",
        enabled: false,
        run_once_at: expect.stringMatching(/^2028-01-14/),
      });
      expect(text).toContain(routine.id);
    }));

  test("creates nothing without approval, or without claude", () =>
    withWorld({}, async (w) => {
      expect((await w.fails("doctor", "--live")).stderr).toContain("--auto-approve");
      expect((await w.terminal("doctor", "--live", { answers: [[/\[y\/N\]/, "n\r"]] })).code).toBe(1);
      const { live } = await doctor(w, "--live", "-y", { env: { AFK_CLAUDE_PATH: `${w.root}/absent` } });
      expect([live, w.service.routines]).toEqual([expect.stringMatching(/^(skipped ?){8}$/), []]);
    }));

  test("gives the URL of a routine that it cannot disarm", () =>
    withWorld({}, async (w) => {
      w.service.fail({ action: "update", nth: 2, status: 401 });
      expect((await doctor(w, "--live", "-y")).failed).toContain(`routines/${w.service.routines[0].id}`);
    }));
});
