// What setup needs to know: from the repo's files first, then the command line, then the person.
import type { SetupOptions } from "../../cli/commands/setup.ts";
import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import type { Terminal } from "../../core/terminal.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { REMOTE_ENV_DOC, type Read, TRACKER_DOC } from "../../git/agent-docs.ts";
import type { RoutinesReader } from "../../runners/routines/routines.ts";
import { SKILLS_HOOK } from "../../runners/routines/workers/skills-hook.ts";
import type { CloudWorker } from "../docs/remote-env.ts";
import { isEnvironmentId, readRemoteEnv } from "../docs/remote-env.ts";
import { readTrackerDoc, type TrackerKind } from "../docs/tracker-doc.ts";
import { askEnvironment, askTracker, askWorker } from "./questions.ts";

export interface Answers {
  tracker: TrackerKind;
  worker: CloudWorker;
  environment: string;
}

interface Sources {
  read: Read;
  hasScratch: boolean;
  terminal: Terminal;
  listRoutines: RoutinesReader["list"];
}

const NO_TRACKER: Diagnostic = {
  summary: "afk cannot tell which tracker this repo uses",
  detail: `It has neither ${TRACKER_DOC} nor a .scratch/ folder.`,
  fix: "Add --tracker markdown or --tracker github.",
};

const NO_ENVIRONMENT: Diagnostic = {
  summary: "afk needs the id of a cloud environment",
  fix: "Add --environment with the id, or run afk setup in a terminal to pick from those that your routines use.",
};

const BUILTIN_HINT =
  "The worker is /afk-worker, which needs the skills pack's tracker layout. For any other, run: afk setup --worker builtin";

function recordedIn(read: Read): Partial<Answers> {
  const trackerDoc = read(TRACKER_DOC);
  const { tracker, problems } = readTrackerDoc(trackerDoc);
  if (trackerDoc !== undefined) refuseIfAny(problems);
  const { environment, worker } = readRemoteEnv(read(REMOTE_ENV_DOC));
  return { tracker, worker, environment };
}

function overruled(recorded: Partial<Answers>, options: SetupOptions): string[] {
  return (["tracker", "worker", "environment"] as const).flatMap((name) => {
    const [kept, given] = [recorded[name], options[name]];
    if (!kept || !given || kept === given) return [];
    const file = name === "tracker" ? TRACKER_DOC : REMOTE_ENV_DOC;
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
  const recorded = recordedIn(read);
  const notes = overruled(recorded, options);
  let tracker = recorded.tracker ?? options.tracker ?? (hasScratch ? "markdown" : undefined);
  let worker = recorded.worker ?? options.worker ?? (read(SKILLS_HOOK) === undefined ? undefined : "afk-worker");
  let environment = recorded.environment ?? options.environment;

  if (terminal.interactive) {
    tracker ??= await askTracker(terminal);
    worker ??= await askWorker(terminal);
    environment ??= await askEnvironment(terminal, listRoutines);
  }
  if (!tracker) throw new AfkError(NO_TRACKER, ...(environment ? [] : [NO_ENVIRONMENT]));
  if (!environment) throw new AfkError(NO_ENVIRONMENT);
  return { tracker, worker: worker ?? "afk-worker", environment, notes: worker ? notes : [...notes, BUILTIN_HINT] };
}
