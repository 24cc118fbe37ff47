// What a person approves with a local booking, in a few lines of the plan.
import { oneLine } from "../../core/text.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { type PaidAgent, spendingOf } from "../../run/budget.ts";
import { linesOfCommand } from "../../run/check/lines.ts";
import { lengthOf, timeoutOf } from "../../run/timeouts.ts";
import type { Outlook } from "../runner.ts";

interface Circumstances extends PaidAgent {
  /** Missing where nothing inspects. */
  inspector?: PaidAgent;
  /** False for `afk run`, which has a person in front of it. */
  isBooked: boolean;
  /** The end of the last window. */
  endsAt?: number;
  canKeepAwake?: boolean;
  /** Whether the way to origin may end with the user's ssh login. */
  needsLogin?: boolean;
}

const UNCAPPED = {
  summary: "The agent reports no cost, so no budget can stop a run",
  fix: "Set a spending limit with its provider.",
};

const FORWARDED_AGENT = {
  summary: "If git uses a forwarded ssh agent, runs cannot reach origin once you log out",
  fix: "Give this machine a key of its own, or use an https URL for origin.",
};

const expiry = ({ agent, account }: PaidAgent, endsAt = 0) =>
  (account?.expiresAt ?? Infinity) < endsAt && {
    summary: `The login of ${agent.name} expires before the last run may end`,
    fix: "Sign in again now, or the runs after that will stop.",
  };

const code = (command: string): string => `\`${oneLine(command)}\``;

const lines = (command: string): string =>
  linesOfCommand(command)
    .filter((line) => line.trim())
    .map(code)
    .join("\n");

const agentTerm = (settings: LocalSettings, paid: PaidAgent): string =>
  [code(paid.agent.name), ...spendingOf(settings, paid, "a run")].join(", ");

function inspectorTerm(settings: LocalSettings, { agent, inspector }: Circumstances): string {
  if (!inspector) return "none, so nothing holds the work against its PRD";
  const isSame = inspector.agent.name === agent.name;
  return isSame ? `${code(agent.name)}, in a fresh read-only session` : agentTerm(settings, inspector);
}

const timeoutTerm = (settings: LocalSettings): string =>
  (["turn", "check"] as const).map((of) => `${lengthOf(timeoutOf(settings, of))} a ${of}`).join(", ");

function sandboxTerm({ sandbox }: LocalSettings): string {
  if (sandbox === "off") return "off: the agent and the check can do all that you can";
  const opened = Object.entries(sandbox).flatMap(([kind, names]) =>
    names.length > 0 ? `${kind} ${names.join(", ")}` : [],
  );
  return `on${opened.length > 0 ? `, and lets in: ${oneLine(opened.join("; "))}` : ""}`;
}

const machineTerm = ({ canKeepAwake }: Circumstances): string =>
  canKeepAwake
    ? "asked to stay awake, but a closed lid or a reboot stops it"
    : "afk cannot keep it awake, and runs wait while it sleeps or is off";

export function outlookOf(settings: LocalSettings, given: Circumstances): Outlook {
  const { install, check, notify, copy, unlock } = settings;
  const terms = {
    agent: agentTerm(settings, given),
    inspector: inspectorTerm(settings, given),
    ...(settings.base && { base: `PRs target ${code(settings.base)}` }),
    ...(install && { install: lines(install) }),
    check: check ? lines(check) : "none, so every PR is an unverified draft",
    ...(settings.timeout && { timeout: timeoutTerm(settings) }),
    ...(notify && { notify: lines(notify) }),
    ...(settings.env && {
      env: Object.entries(settings.env)
        .map(([name, value]) => code(`${name}=${value}`))
        .join(" "),
    }),
    ...(settings.sign !== undefined && { commits: settings.sign ? "signed" : "not signed" }),
    sandbox: sandboxTerm(settings),
    ...(copy && { copy: `${oneLine(copy.join(", "))}, from your checkout` }),
    ...(unlock && { unlock: `${oneLine(unlock.join(", "))}, with no scan for secrets there` }),
    ...(given.isBooked && check && { finally: "the open PRs are checked together" }),
    ...(given.isBooked && { machine: machineTerm(given) }),
  };
  const isUncapped = given.agent.cost === "unknown" && settings.budget !== undefined;
  const expires = expiry(given, given.endsAt) || (given.inspector && expiry(given.inspector, given.endsAt));
  const warnings = [isUncapped && UNCAPPED, expires, given.isBooked && given.needsLogin && FORWARDED_AGENT];
  return { terms, notes: [], warnings: warnings.flatMap((warning) => warning || []) };
}
