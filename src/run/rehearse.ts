import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { machineZone } from "../core/zone.ts";
import type { Diagnostic, LocalSettings } from "../generated/schemas.ts";
import { adviceOn } from "./check/advice.ts";
import { causeAndFix, excerptOf, type Failure } from "./check/runner.ts";
import { openWorkspace, type Workspace } from "./check/workspace.ts";
import { readBranches } from "./clone/branches.ts";
import { checkOut, makeClone } from "./clone/clone.ts";
import { type Log, logFile, openLog } from "./log.ts";
import type { RehearsalPorts } from "./ports.ts";
import { removeAll } from "./remove.ts";
import { clearSandbox, type Sandbox } from "./sandbox/sandbox.ts";
import { forOthers } from "./secrets.ts";

/** Adds the failure's output and the log's path to what is said of it. */
function refusal(failure: Failure, { folder, logFolder }: Rehearsal, words: Diagnostic): AfkError {
  const output = forOthers(excerptOf(failure), { clone: join(folder, "clone"), folder });
  return new AfkError({ ...words, output, fix: `${words.fix}\nThe whole log: ${logFile(logFolder)}` });
}

/** Every clean check installs an agent's code, which has no open network. An install that needs that would fail them all. */
async function installAsUntrusted(workspace: Workspace, log: Log, ports: Rehearsal): Promise<void> {
  await workspace.wipe();
  const failure = await workspace.install((step) => log.step(`${step}, with only its package sources in reach`));
  if (!failure) return;
  throw refusal(failure, ports, {
    summary: "The install fails without the open network, which an agent's code does not get",
    detail: `No PR would pass its clean check. ${failure.summary}`,
    fix: "Have it fetch through the proxy that HTTPS_PROXY names, or list its hosts in `sandbox.hosts` of afk.yaml.",
  });
}

/** The log of one that fails is kept until the repo's next rehearsal. */
export interface Rehearsal extends RehearsalPorts {
  logFolder: string;
}

/** What else to try in the rehearsal's clone. */
export type Afterwards = (sandbox: Sandbox, signal?: AbortSignal) => Promise<unknown>;

/** Runs `install` and `check` in a fresh clone of the base, just as a run begins. It throws where one fails. */
export async function rehearse(settings: LocalSettings, ports: Rehearsal, afterwards?: Afterwards): Promise<void> {
  const { folder, logFolder, repo, signal, progress } = ports;
  if (!settings.install && settings.check === null && !afterwards) return;
  const clear = () => clearSandbox(join(folder, "clone"));
  try {
    await clear();
    removeAll(logFolder);
    mkdirSync(logFolder, { recursive: true, mode: 0o700 });
    const log = openLog({ ...ports, folder: logFolder }, machineZone());
    progress("cloning origin");
    const clone = await makeClone(repo, folder, signal);
    const { baseBranch, tips } = await readBranches(clone);
    await checkOut(clone, baseBranch, tips.get(baseBranch) ?? "HEAD", signal);
    const workspace = await openWorkspace(clone, { settings, ports, log, signal }, true);
    const { failure } = await workspace.check("HEAD", log.step);
    if (failure) {
      const advice = await adviceOn({ output: failure.output, settings, repo, sandbox: workspace.sandbox });
      const { cause, fix } = causeAndFix(failure, advice);
      const summary = `The ${failure.of} fails in a fresh clone of origin's ${baseBranch}`;
      throw refusal(failure, ports, { summary, detail: `Every run would halt there. ${cause}`, fix });
    }
    if (settings.sandbox !== "off") await installAsUntrusted(workspace, log, ports);
    removeAll(logFolder);
    await afterwards?.(workspace.sandbox, signal);
  } finally {
    if (signal?.aborted) removeAll(logFolder);
    await clear();
    removeAll(folder);
  }
}
