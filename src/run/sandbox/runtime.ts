// The only file that loads the sandbox library, which is large.
import { existsSync } from "node:fs";
import { SandboxManager, type SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import type { Ended } from "../process/program.ts";
import { markOf } from "../process/tree.ts";
import type { Policy } from "./policy.ts";

/** The library lets every command write to these unless they are hidden. */
const SHARED = ["/tmp/claude", "/private/tmp/claude"];

function configOf(policy: Policy, online: boolean, sockets: string[]): SandboxRuntimeConfig {
  const network = {
    // With no list of hosts at all, the library leaves the network open.
    allowedDomains: online ? undefined : policy.hosts,
    deniedDomains: [],
    allowLocalBinding: true,
    // Only macOS allows sockets by their path.
    allowUnixSockets: policy.writable,
    // The machine's network has sockets with no path, such as its desktop's, and those cannot be hidden.
    allowAllUnixSockets: process.platform === "linux" && !online,
  };
  const { masked } = policy;
  return {
    credentials: { files: masked.map((path) => ({ path, mode: "mask", injectHosts: [] })) },
    network: network as SandboxRuntimeConfig["network"],
    filesystem: {
      allowWrite: policy.writable,
      denyWrite: [...policy.readOnly, ...SHARED],
      allowRead: policy.readable,
      denyRead: [
        ...policy.hidden.filter((path) => !masked.includes(path)),
        ...sockets,
        "~/.npm/_logs",
        "~/.claude/debug",
      ],
    },
    // Before each command it would search afk's own folder for files to protect, and that is not writable anyway.
    ripgrep: { command: "true" },
  };
}

/** The proxy that lets the listed hosts through. */
async function startProxy(config: SandboxRuntimeConfig): Promise<void> {
  const before = (["SIGINT", "SIGTERM"] as const).map((signal) => [signal, process.listeners(signal)] as const);
  try {
    await SandboxManager.initialize(config);
    const relays = [SandboxManager.getLinuxHttpSocketPath(), SandboxManager.getLinuxSocksSocketPath()];
    const allowRead = [...(config.filesystem.allowRead ?? []), ...relays.flatMap((path) => path ?? [])];
    SandboxManager.updateConfig({ ...config, filesystem: { ...config.filesystem, allowRead } });
  } finally {
    // The library's own handlers would swallow a Ctrl-C.
    for (const [signal, known] of before)
      for (const listener of process.listeners(signal)) if (!known.includes(listener)) process.off(signal, listener);
  }
}

interface Confinement {
  policy: Policy;
  online: boolean;
  tree: string;
  /** Where the library keeps its files. */
  own: string;
}

/** What the library starts joins the tree, and what it writes goes to `own`, so both are cleared after a kill. */
async function wrap(command: string, config: SandboxRuntimeConfig, { policy, online, tree, own }: Confinement) {
  const { TMPDIR } = process.env;
  Object.assign(process.env, { [markOf(tree)]: "1", TMPDIR: own });
  try {
    if (!online && policy.hosts.length > 0) await startProxy(config);
    else SandboxManager.updateConfig(config);
    return await SandboxManager.wrapWithSandbox(command);
  } finally {
    for (const name of [markOf(tree), "TMPDIR"]) delete process.env[name];
    if (TMPDIR !== undefined) process.env.TMPDIR = TMPDIR;
  }
}

/** Gives `run` a shell command that runs `command` confined. The library's state is global, so calls must not overlap. */
export async function confined(
  command: string,
  confinement: Confinement,
  run: (wrapped: string) => Promise<Ended>,
): Promise<Ended> {
  const { policy, online } = confinement;
  const sockets = online ? [] : policy.sockets();
  const config = configOf(policy, online, sockets);
  let ended: Ended;
  try {
    ended = await run(await wrap(command, config, confinement));
  } finally {
    await SandboxManager.reset();
  }
  // bubblewrap does not start the command where a socket that it is to hide has just been closed.
  const wasTooLate = (path: string) => ended.tail.includes(path) && !existsSync(path);
  const hasNotStarted = !ended.ok && ended.tail.startsWith("bwrap: ") && sockets.some(wasTooLate);
  return hasNotStarted ? confined(command, confinement, run) : ended;
}
