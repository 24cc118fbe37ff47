import { checkOf, problemsOf } from "../../../core/checks.ts";
import { sentence } from "../../../core/text.ts";
import type { Check, Diagnostic } from "../../../generated/schemas.ts";
import { REMOTE_ENV_DOC, type Read, SHIP_STYLE_DOC, TRACKER_DOC } from "../../../git/agent-docs.ts";
import type { Config } from "../../../settings/config.ts";
import { readRemoteEnv } from "../../../settings/docs/remote-env.ts";
import { readTrackerDoc } from "../../../settings/docs/tracker-doc.ts";
import { SETTINGS_FILE } from "../../../settings/files.ts";
import type { SetupFiles } from "../../module.ts";
import { WORKERS } from "../workers/index.ts";
import { shipStyleProblems } from "./ship-style.ts";

/** Every file that some worker needs in its clone. */
const WORKER_FILES = [...new Set(Object.values(WORKERS).flatMap(({ docs, files }) => [...docs, ...files]))];

const OWN_BRANCHES: Diagnostic = {
  summary: `/afk-worker does not follow \`base\` or \`branch\` in ${SETTINGS_FILE}`,
  fix: "Remove them, or use the built-in worker:",
  command: "afk setup --worker builtin",
};

function docProblems(path: string, read: Read, { namesTracker }: Config): Diagnostic[] {
  const text = read(path);
  if (path === TRACKER_DOC && !namesTracker) return readTrackerDoc(text).problems;
  if (text === undefined) return [{ summary: `${path} is missing`, fix: "Write it.", command: "afk setup" }];
  return path === SHIP_STYLE_DOC ? shipStyleProblems(text) : [];
}

const docsProblems = (config: Config, read: Read): Diagnostic[] =>
  config.worker.docs.flatMap((path) => problemsOf(() => docProblems(path, read, config)));

const filesProblems = ({ worker }: Config, read: Read): Diagnostic[] => problemsOf(() => worker.checkFiles(read));

/** What is wrong on origin alone. A fault that the checkout shares is reported once, with its own fix. */
function originProblems(config: Config, onOrigin: Read, local: Diagnostic[]): Diagnostic[] {
  const known = new Set(local.map(({ summary }) => summary));
  const faults = [...docsProblems(config, onOrigin), ...filesProblems(config, onOrigin)]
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

/** Checks the files that a cloud worker needs. Without `readOnOrigin`, origin's copies are skipped. */
export function fileChecks(read: Read, readOnOrigin: Read | undefined, config: Config): Check[] {
  const settings = config.problems.length > 0 ? [checkOf(`${SETTINGS_FILE} can be read`, config.problems)] : [];
  // An afk.yaml that cannot be read may name another runner, so the files of routines are not asked for.
  if (settings.length > 0 && !config.hasRemoteEnv) return settings;

  const { worker } = config;
  const docs = docsProblems(config, read);
  const files = filesProblems(config, read);
  const remoteEnv = problemsOf(() => readRemoteEnv(read(REMOTE_ENV_DOC)).problems);
  const onOrigin = readOnOrigin && originProblems(config, readOnOrigin, [...docs, ...files]);
  return [
    ...settings,
    ...(!worker.own && (config.base ?? config.branch)
      ? [checkOf("The worker can follow afk.yaml", [OWN_BRANCHES])]
      : []),
    checkOf("docs/agents describes the tracker and how to work in it", docs),
    checkOf("remote-env.md names a cloud environment", remoteEnv),
    checkOf(worker.name === "builtin" ? "The ledger script is there" : "The skills hook runs on SessionStart", files),
    checkOf("origin's default branch has the worker's files", onOrigin),
  ];
}

export async function routinesChecks(config: Config, files: SetupFiles): Promise<Check[]> {
  // Where origin cannot be read, other pre-flight checks say why.
  const onOrigin = await files.readOnOrigin?.(WORKER_FILES, "default").catch(() => undefined);
  return fileChecks(files.readConfigFile, onOrigin && ((path) => onOrigin.get(path)), config);
}
