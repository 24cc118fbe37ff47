// Confines one command with the sandbox library. That is large, so this file is loaded only when a command runs.
import { lookup } from "node:dns/promises";
import { existsSync } from "node:fs";
import type { SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import { getApplySeccompBinaryPath } from "@anthropic-ai/sandbox-runtime/dist/sandbox/generate-seccomp-filter.js";
import {
  buildJavaToolOptions,
  getJavaProxyAgentJarPathAsync,
} from "@anthropic-ai/sandbox-runtime/dist/sandbox/java-proxy-agent.js";
import { SandboxManager } from "@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-manager.js";
import { generateProxyEnvVars } from "@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js";
import { retry } from "../../core/retry.ts";
import { shellWord } from "../../core/text.ts";
import type { Ended } from "../process/program.ts";
import { markOf } from "../process/tree.ts";
import { realPaths } from "./paths.ts";
import type { Policy } from "./policy.ts";
import { localPorts } from "./ports.ts";
import { amendProfile } from "./seatbelt.ts";
import { MAC_SERVICES } from "./sockets.ts";

/** The library lets every command write to these unless they are hidden. */
const SHARED = ["/tmp/claude", "/private/tmp/claude"];

export interface Confinement {
  policy: Policy;
  /** The hosts that the proxy lets through. An open network has a proxy too, which shows what an install uses. */
  network: "open" | string[];
  /** Gets each other `host:port` that the proxy is asked for. */
  asked(host: string): void;
  /** The process tree that the proxy's helpers join. */
  tree: string;
  /** Where the library keeps its files. */
  own: string;
  /** Set where the library's helper that blocks unix sockets cannot run. */
  lacksHelper?: boolean;
}

const hasProxy = (network: Confinement["network"]): boolean => network === "open" || network.length > 0;

function configOf({ policy, network, lacksHelper }: Confinement, sockets: string[]): SandboxRuntimeConfig {
  const isOpen = process.platform === "linux" && network === "open";
  // The machine's network has sockets with no path, such as its desktop's. Only the helper keeps a command from those.
  const blocksSockets = isOpen && !lacksHelper;
  // The helper runs within the sandbox, and afk may be installed in home. resolv.conf is often a link into /run.
  const needed = realPaths([(blocksSockets && getApplySeccompBinaryPath()) || "", isOpen ? "/etc/resolv.conf" : ""]);
  return {
    network: {
      allowedDomains: network === "open" ? [] : [...network],
      deniedDomains: [],
      allowLocalBinding: true,
      // Only macOS allows sockets by their path.
      allowUnixSockets: policy.writable,
      allowAllUnixSockets: process.platform === "linux" && !blocksSockets,
      allowMachLookup: hasProxy(network) ? MAC_SERVICES : [],
    },
    filesystem: {
      allowWrite: policy.writable,
      denyWrite: [...policy.readOnly, ...SHARED],
      allowRead: [...policy.readable, ...needed],
      denyRead: [...policy.hidden, ...sockets, "~/.npm/_logs", "~/.claude/debug"],
    },
    // Before each command it would search afk's own folder for files to protect, and that is not writable anyway.
    ripgrep: { command: "true" },
  };
}

async function startProxy(config: SandboxRuntimeConfig, { network, asked }: Confinement): Promise<void> {
  async function decide({ host, port }: { host: string; port?: number }): Promise<boolean> {
    asked(`${host}:${port}`);
    if (network !== "open") return false;
    // The library refuses a name that leads to this machine, as a local mirror's does, unless its address is listed.
    const { address } = await lookup(host, 4).catch(() => ({ address: "" }));
    if (address.startsWith("127.")) {
      asked(`${address}:${port}`);
      config.network.allowedDomains.push(`${address}:${port}`);
      SandboxManager.updateConfig(config);
    }
    return true;
  }
  const before = (["SIGINT", "SIGTERM"] as const).map((signal) => [signal, process.listeners(signal)] as const);
  try {
    // The library gives socat less than a second to start, which a busy machine can miss.
    await retry(
      () => SandboxManager.reset().then(() => SandboxManager.initialize(config, decide)),
      (_error, repeats) => repeats < 3 && 500,
    );
  } finally {
    // The library's own handlers would swallow a Ctrl-C.
    for (const [signal, known] of before)
      for (const listener of process.listeners(signal)) if (!known.includes(listener)) process.off(signal, listener);
  }
  const relays = [SandboxManager.getLinuxHttpSocketPath(), SandboxManager.getLinuxSocksSocketPath()];
  config.filesystem.allowRead?.push(...relays.flatMap((path) => path ?? []));
}

/** On Linux the library leaves the network open only where it has no list of hosts, and then names no proxy. */
async function wrapOpenOnLinux(command: string, config: SandboxRuntimeConfig): Promise<string> {
  const port = SandboxManager.getProxyPort();
  const java = buildJavaToolOptions({ agentJarPath: (await getJavaProxyAgentJarPathAsync()) ?? undefined });
  const variables = [
    ...generateProxyEnvVars(port, port, undefined, SandboxManager.getProxyAuthToken(), true),
    ...(java ? [`JAVA_TOOL_OPTIONS=${java}`] : []),
  ];
  const network = { ...config.network, allowedDomains: undefined } as unknown as SandboxRuntimeConfig["network"];
  SandboxManager.updateConfig({ ...config, network });
  const wrapped = await SandboxManager.wrapWithSandbox(command);
  SandboxManager.updateConfig(config);
  return `export ${variables.map(shellWord).join(" ")}; ${wrapped}`;
}

/** What the library starts joins the tree, and what it writes goes to `own`, so both are cleared after a kill. */
async function wrap(command: string, config: SandboxRuntimeConfig, confinement: Confinement): Promise<string> {
  const { policy, network, tree, own } = confinement;
  const { TMPDIR } = process.env;
  Object.assign(process.env, { [markOf(tree)]: "1", TMPDIR: own });
  try {
    if (hasProxy(network)) await startProxy(config, confinement);
    SandboxManager.updateConfig(config);
    if (process.platform === "linux")
      return await (network === "open" ? wrapOpenOnLinux(command, config) : SandboxManager.wrapWithSandbox(command));
    const ports = [...localPorts(policy.hosts), SandboxManager.getProxyPort() ?? 0];
    return amendProfile(
      await SandboxManager.wrapWithSandbox(command),
      policy,
      network === "open" ? network : { ports },
    );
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
  const sockets = confinement.policy.sockets();
  let ended: Ended;
  try {
    ended = await run(await wrap(command, configOf(confinement, sockets), confinement));
  } finally {
    await SandboxManager.reset();
  }
  // bubblewrap does not start the command where a socket that it is to hide has just been closed.
  const wasTooLate = (path: string) => ended.tail.includes(path) && !existsSync(path);
  const hasNotStarted = !ended.ok && ended.tail.startsWith("bwrap: ") && sockets.some(wasTooLate);
  if (hasNotStarted) return confined(command, confinement, run);
  // AppArmor stops the helper on Ubuntu 25.04 and later. An install could print the same words, so `true` is tried too.
  const blamesHelper = !ended.ok && !confinement.lacksHelper && ended.tail.startsWith("apply-seccomp: ");
  if (!blamesHelper || command === "true" || (await confined("true", confinement, run)).ok) return ended;
  return confined(command, { ...confinement, lacksHelper: true }, run);
}
