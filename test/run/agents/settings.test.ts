import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { claudeEnvironment } from "../../../src/run/agents/claude/settings.ts";
import { codexHome } from "../../../src/run/agents/codex/settings.ts";

test("with an empty variable, an agent's settings are those in home, and not in the current folder", () => {
  const home = mkdtempSync(join(tmpdir(), "afk-home-"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  mkdirSync(join(home, ".claude"));
  writeFileSync(join(home, ".claude/settings.json"), JSON.stringify({ env: { GATEWAY: "mine" } }));
  vi.stubEnv("HOME", home).stubEnv("CLAUDE_CONFIG_DIR", "").stubEnv("CODEX_HOME", "");
  expect([claudeEnvironment().GATEWAY, codexHome()]).toEqual(["mine", join(home, ".codex")]);
});
