// What a person approves with a local booking, in a few lines of the plan.
import { oneLine } from "../../core/text.ts";
import type { Diagnostic, LocalSettings } from "../../generated/schemas.ts";
import type { Account, Agent } from "../../work/agents/agent.ts";
import { budgetOf } from "../../work/budget.ts";

export interface Circumstances {
  agent: Pick<Agent, "name" | "reportsCost">;
  account: Account | undefined;
  /** False for `afk run`, which has a person in front of it. */
  isBooked: boolean;
  canKeepAwake: boolean;
  /** Whether the way to origin may end with the user's ssh login. */
  needsLogin: boolean;
}

const UNCAPPED = {
  summary: "The agent reports no cost, so no budget can stop a run",
  fix: "Set a spending limit with its provider.",
};

const FORWARDED_AGENT = {
  summary: "If git uses a forwarded ssh agent, runs cannot reach origin once you log out",
  fix: "Give this machine a key of its own, or use an https URL for origin.",
};

const code = (command: string): string => `\`${oneLine(command)}\``;

function agentNote(settings: LocalSettings, { agent, account }: Circumstances): string {
  const budget = agent.reportsCost ? budgetOf(settings, account?.pays) : undefined;
  const parts = [
    `Agent: ${code(agent.name)}`,
    account && `paid by ${account.payer}`,
    settings.overage === "allow" && "with paid extra usage",
    budget !== undefined && `at most $${budget} a run`,
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}

function commandsNote({ install, check, notify }: LocalSettings): string | undefined {
  const named = Object.entries({ install, check, notify }).flatMap(([name, line]) =>
    line ? `${name} ${code(line)}` : [],
  );
  return named.length > 0 ? `Commands: ${named.join(", ")}.` : undefined;
}

function sandboxNote({ sandbox }: LocalSettings): string {
  if (sandbox === "off") return "The sandbox is off: the agent and the check can do all that you can.";
  const opened = Object.entries(sandbox).flatMap(([kind, names]) =>
    names.length > 0 ? `${kind} ${names.join(", ")}` : [],
  );
  return `The sandbox is on${opened.length > 0 ? `, and lets in: ${oneLine(opened.join("; "))}` : ""}.`;
}

const awakeNote = ({ canKeepAwake }: Circumstances): string =>
  canKeepAwake
    ? "afk asks this machine to stay awake. A closed lid or a reboot still stops it."
    : "afk cannot keep this machine awake. Runs wait while it sleeps or is off.";

export function outlookOf(settings: LocalSettings, given: Circumstances): { notes: string[]; warnings: Diagnostic[] } {
  const notes = [
    agentNote(settings, given),
    commandsNote(settings),
    settings.check === null && "There is no check, so every PR is an unverified draft.",
    sandboxNote(settings),
    given.isBooked && awakeNote(given),
  ];
  const isUncapped = !given.agent.reportsCost && (settings.budget !== undefined || given.account?.pays === "api-key");
  const warnings = [isUncapped && UNCAPPED, given.isBooked && given.needsLogin && FORWARDED_AGENT];
  return { notes: notes.flatMap((note) => note || []), warnings: warnings.flatMap((warning) => warning || []) };
}
