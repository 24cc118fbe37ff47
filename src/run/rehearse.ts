import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import type { LocalSettings } from "../generated/schemas.ts";
import type { Failure } from "./check/runner.ts";
import { openWorkspace } from "./check/workspace.ts";
import { readBranches } from "./clone/branches.ts";
import { checkOut, makeClone } from "./clone/clone.ts";
import { Halt } from "./halt.ts";
import type { RehearsalPorts } from "./ports.ts";
import { removeAll } from "./remove.ts";
import { clearSandbox, type Sandbox } from "./sandbox/sandbox.ts";
import { withoutSecrets } from "./secrets.ts";

const SHOWN_LINES = 30;

function refusal({ of, summary, output }: Failure, branch: string, { sandbox }: LocalSettings): AfkError {
  const confined =
    sandbox === "off" ? "" : " It runs in the sandbox: `sandbox` there lets in variables, hosts and folders.";
  return new AfkError({
    summary: `The ${of} fails in a fresh clone of origin's ${branch}`,
    detail: `${summary} Every run would halt there.`,
    output: withoutSecrets(output).trim().split("\n").slice(-SHOWN_LINES).join("\n"),
    fix: `Mend it and push, or correct \`install\` or \`check\` in afk.yaml.${confined} A PRD that is to mend it needs \`mend: true\`.`,
  });
}

/** What else to try in the rehearsal's clone. */
export type Afterwards = (sandbox: Sandbox, signal?: AbortSignal) => Promise<unknown>;

/** Runs `install` and `check` in a fresh clone of the base, just as a run begins. It throws where one fails. */
export async function rehearse(settings: LocalSettings, ports: RehearsalPorts, afterwards?: Afterwards): Promise<void> {
  const { folder, repo, signal, progress } = ports;
  if (!settings.install && settings.check === null && !afterwards) return;
  const clear = () => clearSandbox(join(folder, "clone"));
  try {
    await clear();
    progress("cloning origin");
    const clone = await makeClone(repo, folder, signal);
    const { baseBranch, tips } = await readBranches(clone);
    await checkOut(clone, baseBranch, tips.get(baseBranch) ?? "HEAD", signal);
    const workspace = await openWorkspace(clone, { settings, ports, log: { detail() {} }, signal }, true);
    const { failure } = await workspace.check("HEAD", progress);
    if (failure) throw refusal(failure, baseBranch, settings);
    await afterwards?.(workspace.sandbox, signal);
  } catch (error) {
    if (signal?.aborted) throw new AfkError({ summary: "The rehearsal was stopped, and nothing was changed" });
    throw error instanceof Halt
      ? new AfkError({ summary: "The rehearsal could not finish", fix: error.message })
      : error;
  } finally {
    await clear();
    removeAll(folder);
  }
}
