import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { markOf } from "../../process/tree.ts";
import { isWithin } from "../../sandbox/paths.ts";
import type { Policy } from "../../sandbox/policy.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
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

export const codexHome = (): string => process.env.CODEX_HOME ?? join(homedir(), ".codex");

/**
 * codex starts itself again within its sandbox, and its installer puts it in packages/ beside the login. It can make no
 * exception within a hidden folder, so there each of the other entries is hidden.
 */
function sparingCodex(hidden: string): string[] {
  if (!existsSync(join(codexHome(), "packages")) || hidden !== realpathSync(codexHome())) return [hidden];
  return readdirSync(hidden).flatMap((name) => (name === "packages" || name === "tmp" ? [] : join(hidden, name)));
}

/** codex starts no command at all where it is told to hide something that is out of sight already. */
function outermostHidden({ hidden, sockets, writable }: Policy): string[] {
  const all = [...new Set([...hidden, ...sockets()])];
  const hides = (folder: string, path: string) =>
    folder !== path &&
    isWithin(path, folder) &&
    !writable.some((open) => isWithin(path, open) && isWithin(open, folder));
  return all.filter((path) => !all.some((folder) => hides(folder, path)));
}

function confinement({ policy }: Sandbox) {
  if (!policy) return { default_permissions: ":danger-full-access" };
  return {
    default_permissions: "afk",
    "permissions.afk": {
      filesystem: {
        ":root": "read",
        ...each(outermostHidden(policy).flatMap(sparingCodex), "none"),
        ...each(policy.readable, "read"),
        ...each(policy.writable, "write"),
        ...each(policy.readOnly, "read"),
      },
      // With the network off, a test cannot even listen on loopback. So it is on, behind codex's proxy.
      network: {
        enabled: true,
        domains: each(
          policy.hosts.map((host) => host.replace(/:\d+$/, "")),
          "allow",
        ),
        allow_local_binding: process.platform === "darwin",
        dangerously_allow_all_unix_sockets: process.platform === "linux",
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
