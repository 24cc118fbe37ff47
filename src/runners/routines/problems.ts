// The reasons why `claude` cannot reach the routines service, each with its fix.
import { Outage } from "../../core/diagnostics.ts";
import type { Diagnostic } from "../../generated/schemas.ts";

export const signedOut: Diagnostic = {
  summary: "claude is not signed in to claude.ai",
  detail: "Routines need a claude.ai login. An API key or a token login does not reach them.",
  fix: "Sign in:",
  command: "claude auth login",
};

export const outOfQuota: Diagnostic = {
  summary: "The Claude account has reached its usage limit",
  fix: "Run the command again once the limit resets.",
};

export const noTool: Diagnostic = {
  summary: "claude does not offer the RemoteTrigger tool",
  detail:
    "afk needs it to reach routines. An old version, an API key in claude's settings, an organisation's policy or a telemetry opt-out (DISABLE_TELEMETRY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC) can remove it.",
  fix: "Check that /schedule works in claude, and update it:",
  command: "claude update",
};

export const TRY_CLAUDE = {
  fix: "Check that claude works and is up to date, then try again:",
  command: "claude update",
};

/** Claude Code's permissions, or the person, did not let a call through. */
export class Denied extends Outage {
  constructor(action: string, cause: string, output?: string) {
    super({
      summary: `claude did not allow the ${action} call to RemoteTrigger`,
      detail: cause,
      output,
      fix: "To book by hand, give each request that `afk plan --json` prints to an interactive Claude Code, then run:",
      command: "afk import PRD ROUTINE",
    });
  }
}
