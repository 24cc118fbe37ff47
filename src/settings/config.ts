// How a repo is set up: afk.yaml, and beneath it docs/agents.
import { diagnosticsOf, distinct } from "../core/diagnostics.ts";
import type { Diagnostic, LocalSettings } from "../generated/schemas.ts";
import { LABELS_DOC, REMOTE_ENV_DOC, type Read, TRACKER_DOC } from "../git/agent-docs.ts";
import type { Repo } from "../git/repo.ts";
import type { Labels } from "../model/prd.ts";
import { type CloudWorker, WORKERS } from "../runners/routines/workers/index.ts";
import { DEFAULT_TRACKER, detectTrackers, TRACKER_KINDS, TRACKERS, type TrackerKind } from "../trackers/index.ts";
import { readLabels } from "../trackers/label-table.ts";
import type { RepoSettings } from "./afk-yaml/read.ts";
import type { GivenSettings } from "./defaults.ts";
import { readRemoteEnv } from "./docs/remote-env.ts";
import { readTrackerDoc } from "./docs/tracker-doc.ts";
import { SETTINGS_FILE } from "./files.ts";

/** These settings of afk.yaml count with every runner. */
type ForEveryRunner = Pick<LocalSettings, "notify" | "sign" | "base" | "branch" | "bots">;

export interface Config extends ForEveryRunner {
  /** Whether the repo has any of the files that `afk setup` writes for a runner. */
  isSetUp: boolean;
  /** For the settings of the selection file. */
  defaults: GivenSettings;
  /** What is wrong in afk.yaml. */
  problems: Diagnostic[];
  /** For the local runner, whichever file chooses it. Undefined where there are `localProblems`. */
  local?: LocalSettings;
  localProblems: Diagnostic[];
  /** For a session that only reads the code, which needs no check and no afk.yaml. */
  forReading: LocalSettings;
  tracker: TrackerKind | undefined;
  /** Whether it is afk.yaml that names the tracker. */
  namesTracker: boolean;
  /** Why the tracker cannot be read. Pre-flight reports the rest. */
  trackerProblems: Diagnostic[];
  labels: Labels;
  /** The worker of routines. */
  worker: CloudWorker;
  hasRemoteEnv: boolean;
  environment?: string;
}

const NO_CHECK: Diagnostic = {
  summary: `The local runner needs a check in ${SETTINGS_FILE}`,
  detail: "afk runs that command itself, and keeps only work that passes it.",
  fix: "Add one such as check: npm test, or check: none for unverified PRs. Or have afk propose it:",
  command: "afk setup --runner local",
};

const NO_FILE: Diagnostic = {
  summary: `This repo has no ${SETTINGS_FILE}, which a run on this machine needs`,
  detail: "It names the agent, and the check: the command that tests the repo.",
  fix: "Write it:",
  command: "afk setup --runner local",
};

/** `afk setup --runner local` would also move this repo's nights off the cloud. */
const NO_CHECK_BESIDE_CLOUD: Diagnostic = {
  summary: `afk needs a check in ${SETTINGS_FILE} to test code on this machine`,
  fix: `Write the commands that prepare and test the repo into ${SETTINGS_FILE}, as in \`install: npm ci\` and \`check: npm test\`. Your nights stay in the cloud unless you set \`runner\` there.`,
};

const noTracker = (detected: TrackerKind[]): Diagnostic => ({
  summary: "afk cannot tell which tracker this repo uses",
  fix: `Add one of these to ${SETTINGS_FILE}: ${(detected.length > 0 ? detected : TRACKER_KINDS).map((kind) => `tracker: ${kind}`).join(", ")}.`,
});

const MISNAMED = "afk.yml";

const misnamed: RepoSettings = {
  defaults: {},
  local: {},
  problems: [{ summary: `afk reads ${SETTINGS_FILE}, not ${MISNAMED}`, fix: `Rename it to ${SETTINGS_FILE}.` }],
  hidesTracker: true,
};

function trackerOf(
  trackerDoc: string | undefined,
  file: RepoSettings | undefined,
  detected: TrackerKind[],
): { tracker?: TrackerKind; problems: Diagnostic[] } {
  if (file?.hidesTracker) return { problems: file.problems };
  if (file?.tracker) return { tracker: file.tracker, problems: [] };
  if (!file || trackerDoc !== undefined) return readTrackerDoc(trackerDoc);
  const tracker = detected.find((kind) => kind === DEFAULT_TRACKER || detected.length === 1);
  return tracker ? { tracker, problems: [] } : { problems: [...file.problems, noTracker(detected)] };
}

/**
 * A setting with no default gets no key where afk.yaml lacks it. A booking that an earlier release stored has none
 * either, and so does not count as changed.
 */
function localOf(file: RepoSettings | undefined, tracker: TrackerKind): LocalSettings {
  const given = Object.fromEntries(Object.entries(file?.local ?? {}).filter(([, value]) => value !== undefined));
  const sandbox = { env: [], hosts: [], write: [] };
  return { agent: "claude", check: null, sandbox, overage: "wait", ...given, tracker };
}

/** It never throws. `file` is undefined where the repo has no afk.yaml. */
export function configOf(read: Read, file: RepoSettings | undefined, detected: TrackerKind[]): Config {
  const unreadable: Diagnostic[] = [];
  const [trackerDoc, labelsDoc, remoteEnvDoc] = [TRACKER_DOC, LABELS_DOC, REMOTE_ENV_DOC].map((path) => {
    try {
      return read(path);
    } catch (error) {
      unreadable.push(...diagnosticsOf(error));
      return undefined;
    }
  });
  const hasRemoteEnv = remoteEnvDoc !== undefined;
  const { environment, worker = "afk-worker" } = readRemoteEnv(remoteEnvDoc);
  const { tracker, problems: unknown } = trackerOf(trackerDoc, file, detected);
  const trackerProblems = unreadable.length > 0 ? unreadable : unknown;
  const problems = file?.problems ?? [];
  const lacksCheck = problems.length === 0 && file?.local.check === undefined;
  const localProblems = distinct([
    ...problems,
    ...(lacksCheck ? [hasRemoteEnv ? NO_CHECK_BESIDE_CLOUD : file ? NO_CHECK : NO_FILE] : []),
    ...(file ? trackerProblems : []),
  ]);
  return {
    isSetUp: file !== undefined || trackerDoc !== undefined || hasRemoteEnv,
    defaults: file?.defaults ?? {},
    notify: file?.local.notify,
    sign: file?.local.sign,
    base: file?.local.base,
    branch: file?.local.branch,
    bots: file?.local.bots,
    problems,
    local: file && tracker && localProblems.length === 0 ? localOf(file, tracker) : undefined,
    localProblems,
    forReading: localOf(file, tracker ?? DEFAULT_TRACKER),
    tracker,
    namesTracker: file?.tracker !== undefined,
    trackerProblems,
    labels: readLabels(labelsDoc, tracker && TRACKERS[tracker].words),
    worker: WORKERS[worker],
    hasRemoteEnv,
    environment,
  };
}

/** It never throws, so that `doctor` can report on a repo in any state. Only an afk.yaml loads the YAML reader. */
export async function loadConfig(repo: Pick<Repo, "readConfigFile" | "has" | "checkout">): Promise<Config> {
  const read: Read = (path) => repo.readConfigFile(path);
  if (!(await repo.has(SETTINGS_FILE))) return configOf(read, (await repo.has(MISNAMED)) ? misnamed : undefined, []);
  const file = (await import("./afk-yaml/read.ts")).readSettingsFile(read);
  return configOf(read, file, file.tracker ? [] : await detectTrackers(repo));
}
