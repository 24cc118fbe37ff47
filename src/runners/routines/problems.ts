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

const OPT_OUTS = [
  "DISABLE_TELEMETRY",
  "DO_NOT_TRACK",
  "DISABLE_GROWTHBOOK",
  "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
];

/** A telemetry opt-out removes the tool. afk names the variable, and does not unset what the user has set. */
export function noTool(): Diagnostic {
  const summary = "claude does not offer the RemoteTrigger tool";
  const set = OPT_OUTS.filter((name) => process.env[name]);
  if (set.length > 0) {
    const detail = `afk needs it to reach routines, and claude leaves it out where ${set.join(" or ")} is set.`;
    return { summary, detail, fix: `Run afk without ${set.join(" and ")}, or use the local runner.` };
  }
  return {
    summary,
    detail:
      "afk needs it to reach routines. An old version or an organisation's policy can remove it, and so can a deny rule, an API key or a telemetry opt-out in claude's settings.",
    fix: "Check that /schedule works in claude, and update it:",
    command: "claude update",
  };
}

const REFUSALS: [statuses: number[], message: RegExp, Diagnostic][] = [
  [
    [400, 401, 403, 404],
    /github|repositor/i,
    {
      summary: "Your Claude account has no access to this repo on GitHub",
      detail: "A routine clones the repo as that account, whatever git and gh can do on this machine.",
      fix: "Start claude and run /web-setup, or install the Claude GitHub App on the repo: https://github.com/apps/claude",
    },
  ],
  [[400, 402, 403, 429], /usage.limit|quota/i, outOfQuota],
  [
    [400, 403, 404],
    /environment.*(not found|not exist|archived|access)|(unknown|invalid|no such) environment/i,
    {
      summary: "The routines service does not know this cloud environment",
      detail: "An environment belongs to one account, so a teammate's id does not work for you.",
      fix: "Put the id of one of your own in docs/agents/remote-env.md. Each routine of yours shows its environment.",
    },
  ],
  [
    [401],
    /^/,
    {
      summary: "The routines service did not accept claude's login",
      detail: "claude is signed in. The service refuses a token login, and at times a good one.",
      fix: "Try again. If it happens again, renew the login:",
      command: "claude auth login",
    },
  ],
  [
    [403],
    /^/,
    {
      summary: "This account may not use routines",
      fix: "Check that your plan and your organisation allow routines, at https://claude.ai/code/routines",
    },
  ],
];

/** The cause of a refusal that every later call would meet too. */
export const lastingRefusal = (status: number, message = ""): Diagnostic | undefined =>
  REFUSALS.find(([statuses, words]) => statuses.includes(status) && words.test(message))?.[2];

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
