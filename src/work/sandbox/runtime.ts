// The only file that loads the sandbox library, which is large.
import { SandboxManager, type SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import { markOf } from "../process/tree.ts";
import type { Policy } from "./policy.ts";

/** The library lets every command write to these unless they are hidden. */
const SHARED = ["/tmp/claude", "/private/tmp/claude"];

function configOf(policy: Policy, online: boolean): SandboxRuntimeConfig {
  // With no list of hosts at all, the library leaves the network open.
  const network = { allowedDomains: online ? undefined : policy.hosts, deniedDomains: [], allowLocalBinding: true };
  // yarn stops at an .npmrc that it cannot open, so that one is replaced by a file that says nothing.
  const masked = policy.hidden.filter((path) => path.endsWith("/.npmrc"));
  return {
    credentials: { files: masked.map((path) => ({ path, mode: "mask", injectHosts: [] })) },
    network: network as SandboxRuntimeConfig["network"],
    filesystem: {
      allowWrite: policy.writable,
      denyWrite: [...policy.readOnly, ...SHARED],
      allowRead: policy.writable,
      denyRead: [...policy.hidden.filter((path) => !masked.includes(path)), "~/.npm/_logs", "~/.claude/debug"],
    },
    // It searches afk's own folder for files to protect, and that is not writable anyway.
    mandatoryDenySearchDepth: 1,
  };
}

/** The proxy that lets the listed hosts through. Its relay process joins the tree, so that it ends with it. */
async function startProxy(config: SandboxRuntimeConfig, tree: string): Promise<void> {
  const before = (["SIGINT", "SIGTERM"] as const).map((signal) => [signal, process.listeners(signal)] as const);
  process.env[markOf(tree)] = "1";
  try {
    await SandboxManager.initialize(config);
  } finally {
    delete process.env[markOf(tree)];
    // The library's own handlers would swallow a Ctrl-C.
    for (const [signal, known] of before)
      for (const listener of process.listeners(signal)) if (!known.includes(listener)) process.off(signal, listener);
  }
}

/** Gives `run` a shell command that runs `command` confined. The library's state is global, so calls must not overlap. */
export async function confined<T>(
  command: string,
  { policy, online, tree }: { policy: Policy; online: boolean; tree: string },
  run: (wrapped: string) => Promise<T>,
): Promise<T> {
  const config = configOf(policy, online);
  try {
    if (!online && policy.hosts.length > 0) await startProxy(config, tree);
    else SandboxManager.updateConfig(config);
    return await run(await SandboxManager.wrapWithSandbox(command));
  } finally {
    await SandboxManager.reset();
  }
}
