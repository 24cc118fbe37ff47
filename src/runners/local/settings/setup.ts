// What the setup of the local runner writes: from the command line first, then afk.yaml, the repo and the person.

import type { SetupOptions } from "../../../cli/commands/setup.ts";
import { AfkError, refuseIfAny } from "../../../core/diagnostics.ts";
import { nearest } from "../../../core/nearest.ts";
import { findProgram } from "../../../core/programs.ts";
import type { Terminal } from "../../../core/terminal.ts";
import { shortened } from "../../../core/text.ts";
import type { Diagnostic, RunnerName } from "../../../generated/schemas.ts";
import { TRACKER_DOC } from "../../../git/agent-docs.ts";
import { AGENT_NAMES } from "../../../run/agents/registry.ts";
import { type Value, yamlValue } from "../../../settings/afk-yaml/edit.ts";
import { parseSettingsFile } from "../../../settings/afk-yaml/read.ts";
import { readAgentName } from "../../../settings/afk-yaml/values.ts";
import { projectOf } from "../../../settings/ci/project.ts";
import { readTrackerDoc } from "../../../settings/docs/tracker-doc.ts";
import { SETTINGS_FILE } from "../../../settings/files.ts";
import { settingsEdit } from "../../../settings/setup/changes.ts";
import { explained, notesOn } from "../../../settings/setup/explained.ts";
import { needsOwnCheck, propose, scriptFor } from "../../../settings/setup/proposals.ts";
import { chooseTracker, pick, unknownTracker } from "../../../settings/setup/questions.ts";
import type { Recipe, SetupSources } from "../../../settings/setup/recipe.ts";

const NO_CHECK: Diagnostic = {
  summary: "afk cannot tell which command tests this repo",
  detail: "afk runs that command itself, and keeps only work that passes it.",
  fix: 'Add --check with the command, such as --check "make test", or --check none to have every PR marked as unverified.',
};

export const NO_AGENT = "Neither claude nor codex is on your PATH. Install claude, or name another with --agent.";

const askCheck = (terminal: Terminal): Promise<string> =>
  pick<string>(terminal, {
    option: "--check",
    text: "Which command tests this repo? [a command, or none]",
    choices: [],
    accepts: (answer): answer is string => answer !== "",
  });

function agentFrom(typed: string): Value {
  const text = typed.trim();
  if (text.startsWith("[")) {
    const { local, problems } = parseSettingsFile(`agent: ${text}`);
    refuseIfAny(problems.map(({ source: _, ...problem }) => problem));
    return local.agent ?? [];
  }
  // Only a shell can read quotes, variables and pipes.
  if (/[^\p{L}\p{N} ./:@%+=,_-]|^\w+=/u.test(text)) return ["sh", "-c", text];
  const words = text.split(/ +/);
  const isName = AGENT_NAMES.some((name) => name === text) || (nearest(text, AGENT_NAMES) && !findProgram(text));
  return words.length === 1 && !text.includes("/") && isName ? readAgentName(text) : words;
}

/** Any runner whose run is afk's own needs this afk.yaml. `startServices` says how its runs get a database. */
export async function settingsRecipe(
  runner: RunnerName,
  options: SetupOptions,
  { repo, read, settings, detected, terminal }: SetupSources,
  startServices?: string,
): Promise<Recipe> {
  if (settings.hidesTracker && !options.tracker) refuseIfAny(settings.problems);
  const proposal = propose(await projectOf(repo));
  const { local, defaults } = settings;
  const trackerDoc = read(TRACKER_DOC);
  const documented = readTrackerDoc(trackerDoc);
  const recorded = settings.tracker ?? documented.tracker;
  if (trackerDoc !== undefined && !options.tracker && !recorded)
    refuseIfAny(documented.problems.map((problem) => ({ ...problem, fix: unknownTracker([]).fix })));

  // A file that has a check has been set up, so what it leaves out is meant to be left out.
  const isNew = local.check === undefined;
  const installed = AGENT_NAMES.find(findProgram);
  const proposedAgent = isNew && !local.agent ? (installed ?? "claude") : undefined;
  const agent = options.agent === undefined ? proposedAgent : agentFrom(options.agent);
  const tracker = options.tracker ?? recorded ?? (await chooseTracker(detected, terminal));
  const takesCheck = isNew && options.check === undefined && proposal.check.length > 0;
  const takesInstall =
    isNew && options.install === undefined && !local.install && (takesCheck || !needsOwnCheck(proposal));
  let check = takesCheck ? scriptFor(proposal.check) : options.check;
  if (terminal.interactive && isNew) check ??= await askCheck(terminal);
  const noCheck = isNew && !check ? [NO_CHECK] : [];
  if (!tracker) throw new AfkError(unknownTracker(detected), ...noCheck);
  refuseIfAny(noCheck);

  const wanted = {
    version: read(SETTINGS_FILE) === undefined ? 1 : undefined,
    runner: defaults.runner === runner ? undefined : runner,
    agent,
    install: takesInstall ? scriptFor(proposal.install) : options.install,
    check,
    env: takesCheck && Object.keys(proposal.env).length > 0 ? { ...proposal.env, ...local.env } : undefined,
    tracker: tracker === recorded ? undefined : tracker,
    claims: isNew && !defaults.claims ? "ledger" : undefined,
  };
  const lacksAgent = proposedAgent && !options.agent && !installed;
  const values = Object.entries(wanted).flatMap(([key, value]): [string, Value][] => (value ? [[key, value]] : []));
  function linesFor([key, value]: [string, Value]): string[] {
    if ((key === "check" && takesCheck) || (key === "install" && takesInstall)) return explained(key, proposal[key]);
    // A variable may point the check at a database, so each is shown.
    if (key === "env")
      return ["env:", ...Object.entries(value).map(([name, text]) => `  ${shortened(`${name}: ${text}`, 76)}`)];
    return key === "version" ? [] : [shortened(`${key}: ${yamlValue(value)}`, 76)];
  }
  return {
    edits: { [SETTINGS_FILE]: settingsEdit(Object.fromEntries(values)) },
    chosen: values.flatMap(linesFor),
    tracker,
    notes: [...(takesCheck ? notesOn(proposal, startServices) : []), ...(lacksAgent ? [NO_AGENT] : [])],
  };
}
