// What the setup of the local runner writes: from the command line first, then afk.yaml, the repo and the person.
import which from "which";
import type { SetupOptions } from "../../cli/commands/setup.ts";
import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import { nearest } from "../../core/nearest.ts";
import { shellWord } from "../../core/text.ts";
import { shortened } from "../../core/typed.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { TRACKER_DOC } from "../../git/agent-docs.ts";
import { type Value, withValues, yamlValue } from "../afk-yaml/edit.ts";
import { parseSettingsFile } from "../afk-yaml/read.ts";
import { AGENTS, readAgentName } from "../afk-yaml/values.ts";
import { readTrackerDoc, type TrackerKind } from "../docs/tracker-doc.ts";
import { SETTINGS_FILE } from "../files.ts";
import { NO_TRACKER, type Sources } from "./answers.ts";
import type { Edit } from "./changes.ts";
import { explained, notesOn } from "./explained.ts";
import { needsOwnCheck, type Proposal, scriptFor } from "./proposals.ts";
import { askCheck, askTracker } from "./questions.ts";

export interface LocalAnswers {
  /** The settings to write. */
  values: Record<string, Value>;
  /** The same, as lines to show. */
  chosen: string[];
  tracker: TrackerKind;
  notes: string[];
}

const NO_CHECK: Diagnostic = {
  summary: "afk cannot tell which command tests this repo",
  detail: "afk runs that command itself, and keeps only work that passes it.",
  fix: 'Add --check with the command, such as --check "make test", or --check none to have every PR marked as unverified.',
};

const NO_AGENT = "Neither claude nor codex is on your PATH. Install claude, or name another with --agent.";

const isInstalled = (program: string): boolean => which.sync(program, { nothrow: true }) !== null;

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
  const isName = AGENTS.some((name) => name === text) || (nearest(text, [...AGENTS]) && !isInstalled(text));
  return words.length === 1 && !text.includes("/") && isName ? readAgentName(text) : words;
}

export async function findLocalAnswers(
  options: SetupOptions,
  { read, settings, hasScratch, terminal }: Sources,
  proposal: Proposal,
): Promise<LocalAnswers> {
  const { local, defaults } = settings;
  const trackerDoc = read(TRACKER_DOC);
  const documented = readTrackerDoc(trackerDoc);
  const recorded = settings.tracker ?? documented.tracker;
  if (trackerDoc !== undefined && !options.tracker && !recorded)
    refuseIfAny(documented.problems.map((problem) => ({ ...problem, fix: NO_TRACKER.fix })));

  // A file that has a check has been set up, so what it leaves out is meant to be left out.
  const isNew = local.check === undefined;
  const installed = AGENTS.find(isInstalled);
  const proposedAgent = isNew && !local.agent ? (installed ?? "claude") : undefined;
  const agent = options.agent === undefined ? proposedAgent : agentFrom(options.agent);
  let tracker = options.tracker ?? recorded ?? (hasScratch ? "markdown" : undefined);
  const takesCheck = isNew && options.check === undefined && proposal.check.length > 0;
  const takesInstall =
    isNew && options.install === undefined && !local.install && (takesCheck || !needsOwnCheck(proposal));
  const exports = Object.entries(proposal.env).map(([name, value]) => `export ${name}=${shellWord(value)}`);
  let check = takesCheck ? [...exports, scriptFor(proposal.check)].join("\n") : options.check;
  if (terminal.interactive) {
    tracker ??= await askTracker(terminal);
    if (isNew) check ??= await askCheck(terminal);
  }
  const noCheck = isNew && !check ? [NO_CHECK] : [];
  if (!tracker) throw new AfkError(NO_TRACKER, ...noCheck);
  refuseIfAny(noCheck);

  const wanted = {
    version: read(SETTINGS_FILE) === undefined ? 1 : undefined,
    runner: defaults.runner === "local" ? undefined : "local",
    agent,
    install: takesInstall ? scriptFor(proposal.install) : options.install,
    check,
    tracker: tracker === recorded ? undefined : tracker,
    claims: isNew && !defaults.claims ? "ledger" : undefined,
  };
  const lacksAgent = proposedAgent && !options.agent && !installed;
  const values = Object.entries(wanted).flatMap(([key, value]): [string, Value][] => (value ? [[key, value]] : []));
  function linesFor([key, value]: [string, Value]): string[] {
    if ((key === "check" && takesCheck) || (key === "install" && takesInstall)) return explained(key, proposal[key]);
    return key === "version" ? [] : [shortened(`${key}: ${yamlValue(value)}`, 76)];
  }
  return {
    values: Object.fromEntries(values),
    chosen: values.flatMap(linesFor),
    tracker,
    notes: [...(takesCheck ? notesOn(proposal) : []), ...(lacksAgent ? [NO_AGENT] : [])],
  };
}

/** A comment for a new file, since a slice that needs a package would otherwise find this out at night. */
const packagesHint = ({ install }: Record<string, Value>): string =>
  install && install !== "none"
    ? "# The agent has no network. To let it add packages, name your registry's host:\n# sandbox: { hosts: [HOST] }\n"
    : "";

/** Refuses a result that afk could not read, so that nothing is written then. */
export const settingsEdit =
  (values: Record<string, Value>): Edit =>
  (text = "") => {
    // A mistake in the YAML itself is shown where the person made it.
    parseSettingsFile(text.replace(/^\uFEFF/, ""));
    const edited = withValues(text, values) + (text === "" ? packagesHint(values) : "");
    refuseIfAny(parseSettingsFile(edited.replace(/^\uFEFF/, "")).problems);
    return edited;
  };
