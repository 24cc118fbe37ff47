import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { markOf } from "../../process/tree.ts";
import { entriesOf, isWithin, isWithinAny, linksIn, realPaths } from "../../sandbox/paths.ts";
import type { Policy } from "../../sandbox/policy.ts";
import { localPorts } from "../../sandbox/ports.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import { filesOfAgent } from "../../sandbox/toolchains.ts";
import { changedIn, READ_THE_GUIDES } from "../installed.ts";

/** Features that act outside the sandbox or the turn, or that put the user's whole shell environment back. */
const OFF =
  "hooks apps plugins browser_use computer_use image_generation view_image multi_agent goals memories shell_snapshot";

function toml(value: unknown): string {
  if (typeof value !== "object" || Array.isArray(value)) return JSON.stringify(value);
  const pairs = Object.entries(value ?? {}).map(([key, each]) => `${JSON.stringify(key)}=${toml(each)}`);
  return `{${pairs.join(",")}}`;
}

const each = (keys: string[], value: unknown) => Object.fromEntries(keys.map((key) => [key, value]));

export const codexHome = (): string => process.env.CODEX_HOME || join(homedir(), ".codex");

/** Its installer puts codex in packages/ beside the login, and codex then starts its helpers through tmp/. */
function ownFiles(): string[] {
  const isInstalledThere = existsSync(join(codexHome(), "packages"));
  const folders = isInstalledThere ? ["packages", "tmp"].map((name) => join(codexHome(), name)) : [];
  return [...filesOfAgent("codex"), ...realPaths(folders)];
}

/**
 * Within a folder that it hides, codex can open only a writable one, and on macOS not even that, since Node could not
 * look at the folders in between. So a hidden folder that holds one of `spared` gives way to its other entries.
 */
function hiddenAround(path: string, spared: string[]): string[] {
  if (spared.includes(path)) return [];
  if (!spared.some((open) => isWithin(open, path))) return [path];
  // Hiding a link would hide what it leads to, which may be anywhere.
  const links = linksIn(path);
  return entriesOf(path).flatMap((entry) => (links.includes(entry) ? [] : hiddenAround(entry, spared)));
}

const WILDCARD = /[*?[\]]/;

/** codex reads a name such as `[draft].txt` as a pattern, which would not match that file, and matches only files. */
function asPattern(path: string): string {
  if (!WILDCARD.test(path)) return path;
  const pattern = path.replace(/[*?[\]{}\\]/g, "?");
  return entriesOf(path).length > 0 ? `${pattern}/**` : pattern;
}

function filesystem(policy: Policy, shown: string) {
  const { writable, readOnly } = policy;
  const readable = realPaths([...policy.readable, ...ownFiles()]).filter((path) => path !== shown);
  const open = [...readable, ...writable];
  const spared = process.platform === "darwin" ? open : readable.filter((path) => !isWithinAny(path, writable));
  const hidden = [...policy.hidden, ...policy.sockets()].flatMap((path) => hiddenAround(path, spared));
  // codex starts no command at all where it is told to hide something that is out of sight already.
  const hides = (folder: string, path: string) =>
    folder !== path && isWithin(path, folder) && !open.some((each) => isWithin(path, each) && isWithin(each, folder));
  const needed = hidden.filter((path) => !hidden.some((folder) => hides(folder, path))).map(asPattern);
  return {
    ":root": "read",
    // Before each command, codex would search all of home for a pattern that names a file at its top.
    ...(!needed.some((path) => path.endsWith("/**")) && { glob_scan_max_depth: 1 }),
    ...each(needed, "none"),
    ...each(writable, "write"),
    ...each(readOnly, "read"),
  };
}

function confinement({ policy, shown }: Sandbox) {
  if (!policy) return { default_permissions: ":danger-full-access" };
  return {
    default_permissions: "afk",
    "permissions.afk": {
      filesystem: filesystem(policy, shown),
      // With the network off, a test cannot even listen on loopback. So it is on, behind codex's proxy.
      network: {
        enabled: true,
        domains: each(
          // codex knows no ports, so `localhost:5432` would open every port of this machine.
          policy.hosts.filter((host) => localPorts([host]).length === 0).map((host) => host.replace(/:\d+$/, "")),
          "allow",
        ),
        allow_local_binding: process.platform === "darwin",
        dangerously_allow_all_unix_sockets: process.platform === "linux",
        ...(process.platform === "darwin" && { unix_sockets: each(policy.writable, "allow") }),
      },
    },
    allow_login_shell: false,
  };
}

const environment = ({ policy, env, clone }: Sandbox) => ({
  inherit: "all",
  ignore_default_excludes: true,
  set: Object.fromEntries(changedIn(env, process.env)),
  include_only: policy ? [...Object.keys(env), markOf(clone)] : [],
});

/** As arguments, which outrank the user's config.toml. `servers` are the MCP servers that it names. */
export function codexSettings(sandbox: Sandbox, servers: string[]): string[] {
  sandbox.beginTurn();
  const settings = {
    approval_policy: "never",
    web_search: "disabled",
    notify: [],
    features: { ...each(OFF.split(" "), false), network_proxy: sandbox.policy !== undefined },
    mcp_servers: each(servers, { enabled: false }),
    // An untrusted project's .codex/ is not read, so an earlier session can have planted nothing there.
    projects: { [sandbox.clone]: { trust_level: "untrusted" } },
    project_doc_max_bytes: 0,
    developer_instructions: READ_THE_GUIDES,
    shell_environment_policy: environment(sandbox),
    ...confinement(sandbox),
  };
  return Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${toml(value)}`]);
}
