import { mkdirSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";
import { AfkError } from "../../core/diagnostics.ts";
import { MINUTE } from "../../core/time.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { removeAll } from "../remove.ts";
import { openSandbox, type Sandbox } from "./sandbox.ts";

const PACKAGES = { bwrap: "bubblewrap", socat: "socat", rg: "ripgrep" };
const OFF = "On a disposable machine, `sandbox: off` in afk.yaml does without.";

/** A sandbox around an empty folder, for as long as `use` takes. */
export async function withEmptySandbox<T>(
  settings: LocalSettings["sandbox"],
  use: (sandbox: Sandbox) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "afk-probe-"));
  const clone = join(folder, "clone");
  try {
    mkdirSync(join(clone, ".git"), { recursive: true });
    const sandbox = await openSandbox(settings, { clone, cache: join(folder, "cache"), hidden: [] });
    return await use(sandbox).finally(sandbox.close);
  } finally {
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

/** Refuses unless a local run can be confined here as the settings ask. It tries a real command. */
export async function requireSandbox(settings: LocalSettings["sandbox"]): Promise<void> {
  requireSystem();
  if (settings === "off") return;
  if (process.platform === "linux") requireLinuxTools();
  const { ok, tail } = await withEmptySandbox({ ...settings, write: [] }, (sandbox) =>
    sandbox.run(": > inside && ! touch .git/outside 2>/dev/null", { total: MINUTE }),
  ).catch((error: Error) => ({ ok: false, tail: error.message }));
  if (ok) return;
  const fix =
    process.platform === "linux"
      ? "bubblewrap needs user namespaces. Ubuntu 24.04 and later allow them through an AppArmor profile, and a container must be started with them."
      : "Run afk outside any other sandbox.";
  throw new AfkError({ summary: "No sandbox can be made on this machine", output: tail, fix: `${fix} ${OFF}` });
}
