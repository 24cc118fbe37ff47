// What a person approves with a booking on Actions, in a few lines of the plan.
import { MINUTE } from "../../core/time.ts";
import type { LocalRequest, LocalSettings } from "../../generated/schemas.ts";
import type { Account } from "../../run/agents/agent.ts";
import { AGENTS, agentFor, inspectorOf } from "../../run/agents/registry.ts";
import { outlookOf } from "../local/outlook.ts";
import type { Outlook } from "../runner.ts";
import { letIn } from "./agents.ts";
import { OWN_TOKEN } from "./names.ts";

interface RepoOnGitHub {
  now: number;
  isPrivate: boolean;
  /** Undefined where GitHub does not show the secrets. */
  hasOwnToken: boolean | undefined;
  /** By variable, whether a job gets a value for it. */
  isSet: Map<string, boolean | undefined>;
}

const LONGEST_JOB = 360 * MINUTE;
const BETWEEN_TICKS = 30 * MINUTE;
/** GitHub's list price for its smallest Linux machine. */
const DOLLARS_A_MINUTE = 0.006;

function accountOf(agent: LocalSettings["agent"], { isSet }: RepoOnGitHub): Account | undefined {
  const key = typeof agent === "string" && AGENTS[agent].hosted.keys.find((name) => isSet.get(name));
  if (!key) return undefined;
  return key.endsWith("_API_KEY")
    ? { pays: "api-key", payer: `an API key (the secret ${key}), per token` }
    : { pays: "login", payer: `the login in the secret ${key}` };
}

function minutesTerm(requests: LocalRequest[], { now, isPrivate }: RepoOnGitHub): string {
  if (!isPrivate) return "free, since the repo is public";
  const spans = requests.map(({ slot, closes }) => {
    const [from, to] = [Date.parse(slot), closes ? Date.parse(closes) : Infinity];
    return { length: Math.min(to - from, LONGEST_JOB), end: Math.min(to, from + LONGEST_JOB) };
  });
  const runs = Math.ceil(spans.reduce((sum, { length }) => sum + length, 0) / MINUTE);
  // Each tick is billed as a whole minute.
  const ticks = Math.ceil((Math.max(...spans.map(({ end }) => end)) - now) / BETWEEN_TICKS);
  const dollars = ((runs + ticks) * DOLLARS_A_MINUTE).toFixed(2);
  return `up to ${runs} for the runs and ${ticks} for ticks: $${dollars} if your plan's free minutes are used up`;
}

function ciTerm({ hasOwnToken }: RepoOnGitHub): string {
  if (hasOwnToken) return `starts by itself, since jobs push with the secret ${OWN_TOKEN}`;
  const without = hasOwnToken === false ? "which is not set" : "which afk cannot see";
  return `starts on a PR by itself only with the secret ${OWN_TOKEN}, ${without}`;
}

export function actionsOutlook(requests: LocalRequest[], hosting: RepoOnGitHub): Outlook {
  const [{ settings }] = requests as [LocalRequest];
  const described = (agent: LocalSettings["agent"]) => ({ agent: agentFor(agent), account: accountOf(agent, hosting) });
  const inspector = inspectorOf(settings);
  const { terms, warnings } = outlookOf(settings, {
    ...described(settings.agent),
    inspector: inspector && described(inspector),
    isBooked: requests.some(({ closes }) => closes),
  });

  const unlocked = requests.flatMap(({ unlock = [] }) => [...unlock, ...(settings.unlock ?? [])]);
  if (hosting.hasOwnToken === false && unlocked.some((path) => /^\.github(\/?$|\/workflows)/.test(path))) {
    warnings.push({
      summary: "A job's own token cannot push a change to .github/workflows/",
      fix: "Give the jobs a token of yours that may change workflows:",
      command: `gh secret set ${OWN_TOKEN}`,
    });
  }
  for (const name of letIn(settings).filter((each) => hosting.isSet.get(each) === false)) {
    const summary = `sandbox.env lets in ${name}, which a job does not have`;
    warnings.push({ summary, fix: "Set it as a secret of the repo:", command: `gh secret set ${name}` });
  }
  return {
    terms: {
      ...terms,
      ...(settings.copy && { copy: `${settings.copy.join(", ")}, as your steps in the workflow write them` }),
      machine: "GitHub Actions, which may start a run late",
      minutes: minutesTerm(requests, hosting),
      CI: ciTerm(hosting),
    },
    notes: hosting.isPrivate
      ? []
      : ["The repo is public, so anybody can read these terms and the notes on the ledger."],
    warnings,
  };
}
