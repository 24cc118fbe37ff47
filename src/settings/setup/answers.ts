// What the setup of routines needs to know: from the repo's files first, then the command line, then the person.
import type { SetupOptions } from "../../cli/commands/setup.ts";
import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import type { Terminal } from "../../core/terminal.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { REMOTE_ENV_DOC, type Read, TRACKER_DOC } from "../../git/agent-docs.ts";
import type { Routine } from "../../runners/routines/routines.ts";
import { SKILLS_HOOK } from "../../runners/routines/workers/skills-hook.ts";
import type { RepoSettings } from "../afk-yaml/read.ts";
import type { CloudWorkerName } from "../docs/remote-env.ts";
import { isEnvironmentId, readRemoteEnv } from "../docs/remote-env.ts";
import { readTrackerDoc, type TrackerKind } from "../docs/tracker-doc.ts";
import { SETTINGS_FILE } from "../files.ts";
import { askEnvironment, askTracker } from "./questions.ts";

export interface Answers {
  tracker: TrackerKind;
  worker: CloudWorkerName;
  environment: string;
}

export interface Sources {
  read: Read;
  /** What afk.yaml says. */
  settings: RepoSettings;
  hasScratch: boolean;
  terminal: Terminal;
  listRoutines: () => Promise<Routine[]>;
}

export const NO_TRACKER: Diagnostic = {
  summary: "afk cannot tell which tracker this repo uses",
  detail: `It has neither ${TRACKER_DOC} nor a .scratch/ folder.`,
  fix: "Add --tracker github to work from GitHub issues, or --tracker markdown to work from files under .scratch/.",
};

const NO_ENVIRONMENT: Diagnostic = {
  summary: "afk needs the id of a cloud environment",
  fix: "Add --environment with the id, or run afk setup in a terminal to pick from those that your routines use. To run on this machine instead, add --runner local.",
};

function recordedIn({ read, settings }: Sources): Partial<Answers> {
  const trackerDoc = read(TRACKER_DOC);
  const { tracker, problems } = readTrackerDoc(trackerDoc);
  if (trackerDoc !== undefined && !settings.tracker) refuseIfAny(problems);
  const { environment, worker } = readRemoteEnv(read(REMOTE_ENV_DOC));
  return { tracker: settings.tracker ?? tracker, worker, environment };
}

function overruled(recorded: Partial<Answers>, options: SetupOptions, trackerFile: string): string[] {
  return (["tracker", "worker", "environment"] as const).flatMap((name) => {
    const [kept, given] = [recorded[name], options[name]];
    if (!kept || !given || kept === given) return [];
    const file = name === "tracker" ? trackerFile : REMOTE_ENV_DOC;
    return `Kept the ${name} ${kept} in ${file}. To use ${given}, edit that file and run afk setup again.`;
  });
}

export async function findAnswers(options: SetupOptions, sources: Sources): Promise<Answers & { notes: string[] }> {
  const { read, hasScratch, terminal, listRoutines } = sources;
  if (options.environment !== undefined && !isEnvironmentId(options.environment)) {
    const summary = `"${options.environment}" is not an environment id`;
    throw new AfkError({
      summary,
      detail: "An id is env_ followed by letters and digits, and env_xxxx is only a placeholder for one.",
      fix: NO_ENVIRONMENT.fix,
    });
  }
  const recorded = recordedIn(sources);
  const notes = overruled(recorded, options, sources.settings.tracker ? SETTINGS_FILE : TRACKER_DOC);
  let tracker = recorded.tracker ?? options.tracker ?? (hasScratch ? "markdown" : undefined);
  const worker = recorded.worker ?? options.worker ?? (read(SKILLS_HOOK) === undefined ? "builtin" : "afk-worker");
  let environment = recorded.environment ?? options.environment;

  if (terminal.interactive) {
    tracker ??= await askTracker(terminal);
    environment ??= await askEnvironment(terminal, listRoutines);
  }
  if (!tracker) throw new AfkError(NO_TRACKER, ...(environment ? [] : [NO_ENVIRONMENT]));
  if (!environment) throw new AfkError(NO_ENVIRONMENT);
  return { tracker, worker, environment, notes };
}
