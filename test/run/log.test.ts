import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { logFile, openLog } from "../../src/run/log.ts";

function opened() {
  const folder = mkdtempSync(join(tmpdir(), "afk-log-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const ports = { folder, clock: { now: () => Date.parse("2027-01-15T01:07:00Z") }, progress() {} };
  return { open: () => openLog(ports, "America/New_York"), read: () => readFileSync(logFile(folder), "utf8") };
}

test("what a program says cannot pass for a step, or steer the terminal", () => {
  const { open, read } = opened();
  const log = open();
  log.step("slice 01:\nrunning");
  log.detail("\u001b[31mred\u001b[0m\u0007\n20:08 slice 01: done");
  expect(read()).toBe("20:07 slice 01: running\n      red\n      20:08 slice 01: done\n");
});

test("a full log takes only steps, also after a restart", () => {
  const { open, read } = opened();
  const log = open();
  for (let n = 0; n < 800; n++) log.detail("x ".repeat(15_000));
  const again = open();
  again.detail("more");
  again.step("done");
  expect(read().length).toBeLessThan(21 * 1024 * 1024);
  expect(read().slice(-100)).toMatch(/left out[^\n]*\n20:07 done\n$/);
});
