import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { machineZone } from "../core/zone.ts";
import type { LocalSettings } from "../generated/schemas.ts";
import { adviceOn } from "./check/advice.ts";
import { excerptOf, type Failure } from "./check/runner.ts";
import { openWorkspace } from "./check/workspace.ts";
import { readBranches } from "./clone/branches.ts";
import { checkOut, makeClone } from "./clone/clone.ts";
import { logFile, openLog } from "./log.ts";
import type { RehearsalPorts } from "./ports.ts";
import { removeAll } from "./remove.ts";
import { clearSandbox, type Sandbox } from "./sandbox/sandbox.ts";
import { forOthers } from "./secrets.ts";

function refusal(
  failure: Failure,
  branch: string,
  advice: string | undefined,
  { folder, logFolder }: Rehearsal,
): AfkError {
  const places = { clone: join(folder, "clone"), folder };
  return new AfkError({
    summary: `The ${failure.of} fails in a fresh clone of origin's ${branch}`,
    detail: `Every run would halt there. ${failure.summary}`,
    output: forOthers(excerptOf(failure), places),
    fix: `${advice ?? `Mend it and push, or correct \`${failure.of}\` in afk.yaml.`}\nThe whole log: ${logFile(logFolder)}`,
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
      throw refusal(failure, baseBranch, advice, ports);
    }
    removeAll(logFolder);
    await afterwards?.(workspace.sandbox, signal);
  } finally {
    if (signal?.aborted) removeAll(logFolder);
    await clear();
    removeAll(folder);
  }
}
