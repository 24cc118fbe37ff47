import { diagnosticsOf } from "../../core/diagnostics.ts";
import { sentence } from "../../core/text.ts";
import type { Check, Diagnostic, RunnerName } from "../../generated/schemas.ts";
import { REMOTE_ENV_DOC, type Read, SHIP_STYLE_DOC, TRACKER_DOC } from "../../git/agent-docs.ts";
import type { CloudWorker } from "../../runners/routines/workers/cloud-worker.ts";
import { WORKERS } from "../../runners/routines/workers/index.ts";
import type { Config } from "../config.ts";
import { SETTINGS_FILE } from "../files.ts";
import { readRemoteEnv } from "./remote-env.ts";
import { shipStyleProblems } from "./ship-style.ts";
import { readTrackerDoc } from "./tracker-doc.ts";

/** Every file that some worker needs in its clone. */
export const CONFIG_PATHS = [...new Set(Object.values(WORKERS).flatMap(({ docs, files }) => [...docs, ...files]))];

function problemsOf(find: () => Diagnostic[]): Diagnostic[] {
  try {
    return find();
  } catch (error) {
    return diagnosticsOf(error);
  }
}

function docProblems(path: string, read: Read, { namesTracker }: Config): Diagnostic[] {
  const text = read(path);
  if (path === TRACKER_DOC && !namesTracker) return readTrackerDoc(text).problems;
  if (text === undefined) return [{ summary: `${path} is missing`, fix: "Write it.", command: "afk setup" }];
  return path === SHIP_STYLE_DOC ? shipStyleProblems(text) : [];
}

const docsProblems = (config: Config, read: Read): Diagnostic[] =>
  config.worker.docs.flatMap((path) => problemsOf(() => docProblems(path, read, config)));

const filesProblems = (worker: CloudWorker, read: Read): Diagnostic[] => problemsOf(() => worker.checkFiles(read));

/** What is wrong on origin alone. A fault that the checkout shares is reported once, with its own fix. */
function originProblems(config: Config, onOrigin: Read, local: Diagnostic[]): Diagnostic[] {
  const known = new Set(local.map(({ summary }) => summary));
  const faults = [...docsProblems(config, onOrigin), ...filesProblems(config.worker, onOrigin)]
    .map(({ summary }) => summary)
    .filter((summary) => !known.has(summary));
  if (faults.length === 0) return [];
  return [
    {
      summary: "origin's default branch lacks your set-up files",
      detail: `A worker clones origin, and there it finds: ${faults.map(sentence).join(" ")}`,
      fix: "Commit the files and push them. If git ignores one, add it with git add -f.",
      command: "git push",
    },
  ];
}

/** Undefined problems mean that it was skipped. */
export const check = (name: string, problems: Diagnostic[] | undefined): Check => ({
  name,
  result: !problems ? "skipped" : problems.length > 0 ? "failed" : "passed",
  problems: problems ?? [],
});

/** The pre-flight checks of the repo's set-up files. Without `readOnOrigin`, origin's copies are skipped. */
export function configChecks(read: Read, readOnOrigin: Read | undefined, config: Config, runner: RunnerName): Check[] {
  if (runner === "local") return [check(`${SETTINGS_FILE} says how to run on this machine`, config.localProblems)];
  const settings = config.problems.length > 0 ? [check(`${SETTINGS_FILE} can be read`, config.problems)] : [];
  // What the cloud lacks would only mislead someone whose afk.yaml was meant to say `runner: local`.
  if (settings.length > 0 && !config.hasRemoteEnv) return settings;

  const { worker } = config;
  const docs = docsProblems(config, read);
  const files = filesProblems(worker, read);
  const remoteEnv = problemsOf(() => readRemoteEnv(read(REMOTE_ENV_DOC)).problems);
  const onOrigin = readOnOrigin && originProblems(config, readOnOrigin, [...docs, ...files]);
  return [
    ...settings,
    check("docs/agents describes the tracker and how to work in it", docs),
    check("remote-env.md names a cloud environment", remoteEnv),
    check(worker.name === "builtin" ? "The ledger script is there" : "The skills hook runs on SessionStart", files),
    check("origin's default branch has the worker's files", onOrigin),
  ];
}
