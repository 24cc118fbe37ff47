// Pre-flight: tries each kind of confinement that a night will use.

import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { AfkError } from "../../core/diagnostics.ts";
import { makeTempFolder } from "../../core/folders.ts";
import { shellWord } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import type { Diagnostic, LocalSettings, SandboxSettings } from "../../generated/schemas.ts";
import { removeAll } from "../remove.ts";
import { realPaths } from "./paths.ts";
import { type ConfinedCommand, openSandbox, type Sandbox } from "./sandbox.ts";

const PACKAGES = { bwrap: "bubblewrap", socat: "socat", rg: "ripgrep" };
const OFF = "On a disposable machine, `sandbox: off` in afk.yaml does without.";

/** A sandbox around an empty clone within a hidden folder, as a run has it, for as long as `use` takes. */
export async function withEmptySandbox<T>(
  settings: LocalSettings["sandbox"],
  use: (sandbox: Sandbox) => Promise<T>,
): Promise<T> {
  const folder = makeTempFolder("probe");
  const clone = join(folder, "clone");
  try {
    mkdirSync(join(clone, ".git"), { recursive: true });
    writeFileSync(join(folder, "private"), "");
    const sandbox = await openSandbox(settings, { clone, cache: join(folder, "cache"), hidden: [folder] });
    return await use(sandbox).finally(sandbox.close);
  } finally {
    // An agent that is rehearsed here may leave read-only folders.
    removeAll(folder);
  }
}

function requireSystem(): void {
  if (process.platform === "linux" || process.platform === "darwin") return;
  throw new AfkError({
    summary: `The local runner does not work on ${process.platform === "win32" ? "Windows" : process.platform}`,
    detail: "It needs Linux or macOS.",
    fix: "Run afk in WSL 2 or on another machine, or set `runner: routines` in afk.yaml.",
  });
}

function requireLinuxTools(): void {
  if (process.arch !== "x64" && process.arch !== "arm64")
    throw new AfkError({ summary: `No sandbox can be made on ${process.arch}`, fix: `Use x64 or arm64. ${OFF}` });
  const missing = Object.entries(PACKAGES).flatMap(([tool, name]) => (which.sync(tool, { nothrow: true }) ? [] : name));
  if (missing.length === 0) return;
  throw new AfkError({
    summary: `The sandbox needs ${missing.join(", ")}`,
    detail: "afk confines the agent's commands, install and check.",
    fix: `Install ${missing.length === 1 ? "it" : "them"} with your system's package manager. ${OFF}`,
    command: which.sync("apt-get", { nothrow: true }) ? `sudo apt-get install ${missing.join(" ")}` : undefined,
  });
}

const APPARMOR_PROFILE = "/etc/apparmor.d/bwrap";

function mending(output: string): Pick<Diagnostic, "fix" | "command"> {
  if (process.platform !== "linux") return { fix: `Run afk outside any other sandbox. ${OFF}` };
  if (!/RTM_NEWADDR|setting up uid map: Permission denied/.test(output))
    return { fix: `bubblewrap needs user namespaces, and a container must be started with them. ${OFF}` };
  const [bwrap = "/usr/bin/bwrap"] = realPaths([which.sync("bwrap", { nothrow: true }) ?? ""]);
  const profile = `abi <abi/4.0>, profile bwrap ${JSON.stringify(bwrap)} flags=(unconfined) { userns, }`;
  return {
    fix: `Ubuntu gives bubblewrap its user namespaces only through an AppArmor profile. Add one. ${OFF}`,
    command: `echo ${shellWord(profile)} | sudo tee ${APPARMOR_PROFILE} && sudo apparmor_parser -r ${APPARMOR_PROFILE}`,
  };
}

/** A script that passes only where it can write in the clone and the temp folder, and is kept from the rest. */
function trial(): string {
  const steps = [
    [": > inside && pwd -P >/dev/null", "The clone cannot be used."],
    ["mktemp >/dev/null", "No temp file can be made."],
    ["! touch .git/outside 2>/dev/null", "The clone's .git can be written."],
    ["! cat ../private 2>/dev/null", "A hidden file can be read."],
  ];
  // Seatbelt can refuse a look at the hidden folders above the clone, which Node.js takes for every file that it loads.
  if (process.platform === "darwin")
    steps.push([`NODE_OPTIONS= ${shellWord(process.execPath)} -e 'fs.realpathSync(".")'`, "Node.js cannot run."]);
  return steps.map(([step, fault = ""]) => `${step} || { echo ${shellWord(fault)}; exit 1; }`).join("\n");
}

/** Runs the script in one kind of sandbox. */
export type Attempt = (sandbox: Sandbox, script: string) => Promise<{ ok: boolean; tail: string }>;

async function requireWorks(settings: SandboxSettings, summary: string, attempts: Attempt[]): Promise<void> {
  // The folders of `write` are not made before a night is approved.
  const tried = { ...settings, read: [realpathSync(process.execPath)], write: [] };
  const failure = await withEmptySandbox(tried, async (sandbox) => {
    for (const attempt of attempts) {
      const { ok, tail } = await attempt(sandbox, trial());
      if (!ok) return tail;
    }
    return undefined;
  }).catch((error: Error) => error.message);
  if (failure !== undefined) throw new AfkError({ summary, output: failure || undefined, ...mending(failure) });
}

const inOwn =
  (installs?: ConfinedCommand["installs"]): Attempt =>
  (sandbox, script) =>
    sandbox.run(script, { installs, total: MINUTE });

/** Refuses unless a local run can be confined here as the settings ask. `agents` are those with a sandbox of their own. */
export async function requireSandbox(
  { sandbox, install }: Pick<LocalSettings, "sandbox" | "install">,
  agents: Record<string, Attempt> = {},
): Promise<void> {
  requireSystem();
  if (sandbox === "off") return;
  if (process.platform === "linux") requireLinuxTools();
  await requireWorks(sandbox, "No sandbox can be made on this machine", [
    ...(install ? [inOwn("trusted")] : []),
    inOwn(),
  ]);
  for (const [name, attempt] of Object.entries(agents))
    await requireWorks(sandbox, `${name} cannot confine its commands on this machine`, [attempt]);
}
