// afk's own sandbox around one clone: which network each command gets, and what becomes of the package cache.
import { delimiter } from "node:path";
import { shellWord } from "../../core/text.ts";
import type { SandboxSettings } from "../../generated/schemas.ts";
import { type Ended, runProgram } from "../process/program.ts";
import { openCache } from "./cache.ts";
import { confinedEnvironment, homeIn, NO_RETRIES } from "./environment.ts";
import { homeFiles, removeHomeFiles, writeHomeFiles } from "./home.ts";
import { type Places, policyOf, type TempFolders } from "./policy.ts";
import { openRelays } from "./ports.ts";
import type { ConfinedCommand, Sandbox } from "./sandbox.ts";
import { toolSettings } from "./tool-settings.ts";
import { withSpareGitFolder, wrapMktemp } from "./wrappers.ts";

/** A cloud machine's own credentials are served at such an address. It is never a package source. */
const LINK_LOCAL = "169.254.";
const isLoopback = (host: string): boolean => /^(localhost|127\.[\d.]+):/.test(host);

/**
 * The proxy's helpers have a process tree of their own. Any program that afk starts at the same moment joins it by
 * accident, and the clone's tree is ended after each command.
 */
export const proxyTreeOf = (clone: string): string => `${clone} proxy`;

export type Confined = Omit<Sandbox, keyof TempFolders | "clone">;

/** `installTrusted` runs the command on trusted code, in a sandbox of its own. */
export async function confine(
  settings: SandboxSettings,
  places: Places,
  folders: TempFolders,
  installTrusted: (command: string, options: ConfinedCommand) => Promise<void>,
): Promise<Confined> {
  const { clone } = places;
  const { own, shown, temp } = folders;
  const cache = openCache(places.cache);
  const tools = toolSettings(settings.env);
  const policy = policyOf(places, { ...folders, cache: cache.path, settings: tools.readable }, settings);
  const files = homeFiles(tools.copies, policy.usersOwn);
  const relays = await openRelays(policy.hosts, shown);
  const base = confinedEnvironment(clone, cache.path, settings.env);
  const PATH = [...(process.platform === "darwin" ? [wrapMktemp(folders)] : []), base.PATH].join(delimiter);
  const always = { ...base, PATH, TMPDIR: temp, CI: "true" };
  /** Whether nothing but installs of trusted code has run here. An agent could have changed the cache or the packages. */
  let isUntouched = true;
  let hasAskedTrustedCode = false;
  let asked = new Set<string>();

  function begin(how: Parameters<typeof cache.bringIn>[0]): void {
    isUntouched &&= how === "takes";
    if (cache.bringIn(how)) writeHomeFiles(homeIn(cache.path), files);
  }

  async function execute(
    command: string,
    network: "open" | string[],
    options: ConfinedCommand,
    first = "",
  ): Promise<Ended> {
    const { confined } = await import("./runtime.ts");
    const isOpen = network === "open";
    begin(isOpen ? "takes" : "copies");
    asked = new Set();
    const env = { ...(!isOpen && network.length === 0 && NO_RETRIES), ...always, ...options.env };
    // The library sets a TMPDIR of its own.
    const line = `${isOpen ? "" : relays.script}${first}TMPDIR=${shellWord(temp)} exec /bin/sh -c ${shellWord(command)}`;
    return confined(
      line,
      { policy, network, asked: (host) => asked.add(host), tree: proxyTreeOf(clone), own },
      (wrapped) => runProgram({ ...options, argv: ["/bin/sh", "-c", wrapped], cwd: clone, tree: clone, env }),
    );
  }

  function install(command: string, network: "open" | string[], options: ConfinedCommand): Promise<Ended> {
    // The library keeps this machine and the local network away from the proxy, and a registry may be on either.
    const isLocal = network === "open" || cache.sources().some(isLoopback);
    const direct = isLocal ? `${LINK_LOCAL}0.0/16` : "localhost,127.0.0.1,::1";
    return withSpareGitFolder(clone, folders, (wrappers) => {
      const first = `export NO_PROXY=${direct} no_proxy=${direct} PATH=${shellWord(wrappers)}:"$PATH"; `;
      return execute(command, network, options, first);
    });
  }

  async function installOpenly(command: string, options: ConfinedCommand): Promise<Ended> {
    const ended = await install(command, "open", options);
    const used = [...asked].filter((host) => !host.startsWith(LINK_LOCAL));
    asked.clear();
    cache.keep((kept) => removeHomeFiles(homeIn(kept), files));
    cache.learn(used, ended.ok ? command : undefined);
    return ended;
  }

  async function installFromSources(command: string, options: ConfinedCommand): Promise<Ended> {
    const attempt = () => install(command, [...policy.hosts, ...cache.sources()], options);
    const askTrustedCode = () => {
      hasAskedTrustedCode = true;
      return installTrusted(command, options);
    };
    if (!cache.knows(command) && !hasAskedTrustedCode) await askTrustedCode();
    const ended = await attempt();
    // With no host to let through there is no proxy, which would have seen a refusal.
    const mayLackSource = asked.size > 0 || policy.hosts.length + cache.sources().length === 0;
    if (ended.ok || ended.how !== "exited" || hasAskedTrustedCode || !mayLackSource) return ended;
    // The base may have gained a package from another host since trusted code was last installed.
    const known = cache.sources().length;
    await askTrustedCode();
    return cache.sources().length > known ? attempt() : ended;
  }

  return {
    env: policy.hosts.length === 0 ? { ...NO_RETRIES, ...always } : always,
    policy,
    refused: () => [...asked],
    beginTurn() {
      begin(places.isReadOnly ? "starts-empty" : "copies");
      return relays.script;
    },
    run(command, { installs, ...options } = {}) {
      if (!installs) return execute(command, policy.hosts, options);
      return installs === "trusted" && isUntouched
        ? installOpenly(command, options)
        : installFromSources(command, options);
    },
    close() {
      relays.close();
      cache.close();
    },
  };
}
