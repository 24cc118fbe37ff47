// What confined commands cannot read, unless the policy lets a part of it back in.

import { homedir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { textOf } from "../../core/folders.ts";
import { AGENTS } from "../agents/registry.ts";
import { isWithin, isWithinAny, linksIn, realHome, realPaths } from "./paths.ts";
import { managers } from "./toolchains.ts";

/** Variables that move a part of home, or a credential in it, to another place. */
const MOVED_BY = `
  XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME
  GH_CONFIG_DIR GNUPGHOME NETRC DOCKER_CONFIG KUBECONFIG CLOUDSDK_CONFIG AZURE_CONFIG_DIR
  AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE GOOGLE_APPLICATION_CREDENTIALS
  NPM_CONFIG_USERCONFIG npm_config_userconfig GIT_CONFIG_GLOBAL GRADLE_USER_HOME
`
  .trim()
  .split(/\s+/);

/** A linked worktree shares its git settings with the main checkout, which has ignored files of its own. */
export function checkoutsOf(checkout: string | undefined): string[] {
  if (!checkout) return [];
  const gitDir = textOf(join(checkout, ".git")).match(/^gitdir: (.*)/)?.[1];
  const shared = gitDir && resolve(checkout, gitDir).replace(/\/worktrees\/[^/]+$/, "");
  return realPaths([checkout, ...(shared ? [basename(shared) === ".git" ? dirname(shared) : shared] : [])]);
}

/** Programs need these, so a link in home hides neither them nor a part of them. */
const SYSTEM = ["/usr", "/etc", "/opt", "/nix", "/proc", "/sys", "/var/lib", "/Applications", "/Library"];

/** What was moved out of home and left a link there, as `~/projects` to another disk. A toolchain is not private. */
function linkedFromHome(): string[] {
  const [system, toolchains] = [realPaths(SYSTEM), Object.values(managers())];
  const isShared = (path: string) => system.some((folder) => isWithin(folder, path) || isWithin(path, folder));
  return realPaths(linksIn(homedir())).filter(
    (path) => !isWithin(path, realHome()) && !isShared(path) && !isWithinAny(path, toolchains),
  );
}

/** The real paths of home, of what was moved out of it, and of `more`. */
export function hiddenPaths(more: string[]): string[] {
  const { env } = process;
  const logins = Object.values(AGENTS).map(({ loginVariable }) => loginVariable);
  const paths = [
    homedir(),
    ...linkedFromHome(),
    // On WSL, the user has a second home in Windows.
    "/mnt/c/Users",
    ...[...MOVED_BY, ...logins].flatMap((name) => env[name]?.split(delimiter) ?? []),
    ...["credentials", "credentials.toml"].map((name) => join(env.CARGO_HOME ?? "", name)),
    ...more,
  ];
  // A container may have / as its home, and /dev/null stands for "no such file" in some of these variables.
  return realPaths(paths).filter((path) => path !== "/" && !path.startsWith("/dev/"));
}
