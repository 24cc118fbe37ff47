// How pre-flight tries the sandboxes of claude and codex. Neither way calls a model.
import which from "which";
import { at, parseJson, textAt } from "../../core/json.ts";
import { ask } from "../../core/programs.ts";
import { MINUTE } from "../../core/time.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { runProgram } from "../process/program.ts";
import type { Attempt } from "../sandbox/probe.ts";
import { claudeSettings, turnEnvironment } from "./claude/settings.ts";
import { codexSettings } from "./codex/settings.ts";

const PASSED = { ok: true, tail: "" };

/** Undefined where it is missing, which another check reports, or would take the word `sandbox` for a prompt. */
async function withSandboxCommand(program: string, sign: string): Promise<string | undefined> {
  const path = which.sync(program, { nothrow: true });
  return path && (await ask(path, ["sandbox", "--help"])).stdout.includes(sign) ? path : undefined;
}

/** claude runs a command only for a model. It says whether its sandbox would start, which is built like afk's own. */
const claude: Attempt = async (sandbox) => {
  const path = await withSandboxCommand(process.env.AFK_CLAUDE_PATH || "claude", "Usage: claude sandbox");
  if (!path) return PASSED;
  const env = turnEnvironment(sandbox);
  const { stdout } = await ask(path, ["--settings", claudeSettings(sandbox, env), "sandbox", "status"], { env });
  const status = parseJson(stdout);
  const isOff = at(status, "enabled") === false;
  const reason = textAt(status, "unavailableReason") ?? (isOff ? "Its managed settings switch it off." : undefined);
  return reason ? { ok: false, tail: reason } : PASSED;
};

const codex: Attempt = async (sandbox, script) => {
  const path = await withSandboxCommand("codex", "--permission-profile");
  if (!path) return PASSED;
  const { clone, env } = sandbox;
  const argv = [path, "sandbox", ...codexSettings(sandbox, []), "--", "/bin/sh", "-c", script];
  return runProgram({ argv, cwd: clone, tree: clone, env: { ...process.env, PATH: env.PATH }, total: MINUTE });
};

/** For those of the agent and the inspector that have a sandbox of their own. */
export const trialsOf = ({ agent, inspector }: LocalSettings): Record<string, Attempt> =>
  Object.fromEntries(Object.entries({ claude, codex }).filter(([name]) => name === agent || name === inspector));
