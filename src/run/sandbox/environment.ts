// The environment of confined commands. It is built from a list, since no rule can tell every secret by its name.
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { realPaths, searchPath } from "./paths.ts";
import { SECRET_NAME, URL_WITH_LOGIN } from "./secrets.ts";
import { managers } from "./toolchains.ts";

const anyOf = (patterns: string): RegExp => new RegExp(`^(${patterns.trim().split(/\s+/).join("|")})$`, "i");

/** These name a certificate or a toolchain, which stays in sight where it is in home. */
const LOCATES = anyOf(`
  (NIX_)?SSL_CERT_(FILE|DIR) (REQUESTS|CURL)_CA_BUNDLE GIT_SSL_CAINFO NODE_EXTRA_CA_CERTS (PIP|UV)_CERT
  (NPM_CONFIG|YARN)_(CAFILE|NODEDIR) (JAVA|ANDROID|GEM)_HOME DOTNET_ROOT GOROOT PLAYWRIGHT_BROWSERS_PATH
`);

const ORDINARY = anyOf(`
  USER LOGNAME SHELL LANG LANGUAGE LC_.* TZ XDG_(CONFIG|DATA)_DIRS NIX_.* LOCALE_ARCHIVE
  CC CXX (C|CXX|CPP|LD|MAKE)FLAGS CPATH (LD_)?LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR HOMEBREW_PREFIX
  NODE_(OPTIONS|PATH) (NVM|FNM|VOLTA|ASDF|MISE|PYENV|RBENV|SDKMAN|CONDA)_.*
  GEM_PATH RUSTUP_.* RUSTFLAGS GO(FLAGS|PROXY|PRIVATE|SUMDB|NOSUMDB|TOOLCHAIN) CGO_.* COREPACK_INTEGRITY_KEYS
  (NPM_CONFIG|YARN|YARN_NPM|COREPACK_NPM)_(REGISTRY|REGISTRY_SERVER) (PIP|UV)_.*INDEX(_URL)?
`);

/** Folders of the package cache. Every other tool keeps its downloads below HOME or XDG_CACHE_HOME. */
const CACHES = {
  HOME: "home",
  XDG_CACHE_HOME: "xdg",
  // The usual folders of these three may be on PATH, and so read-only.
  PNPM_HOME: "pnpm",
  BUN_INSTALL_CACHE_DIR: "bun",
  GOPATH: "go",
  // Java takes its home from the system's list of users.
  GRADLE_USER_HOME: "home/.gradle",
  // The user's settings may name another place for these.
  npm_config_cache: "npm",
  YARN_CACHE_FOLDER: "yarn",
  YARN_GLOBAL_FOLDER: "yarn-global",
  GOCACHE: "go-build",
  GOMODCACHE: "go/pkg/mod",
  UV_CACHE_DIR: "uv",
  PIP_CACHE_DIR: "pip",
};

export const homeIn = (cache: string): string => join(cache, CACHES.HOME);

const pick = (keep: (name: string, value: string) => boolean): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = ""]) => (keep(name, value) ? [[name, value]] : [])),
  );

/** With no network, a package manager would try for over a minute before it says so. */
export const NO_RETRIES = { npm_config_fetch_retries: "0", PIP_RETRIES: "0", CARGO_NET_RETRY: "0" };

/** Browsers that the user has installed stay in reach, although the cache moves. */
function browsers(): Record<string, string> {
  const { XDG_CACHE_HOME = join(homedir(), ".cache") } = process.env;
  const folders = [XDG_CACHE_HOME, join(homedir(), "Library/Caches")];
  const [path] = realPaths(folders.map((folder) => join(folder, "ms-playwright")));
  return path ? { PLAYWRIGHT_BROWSERS_PATH: path } : {};
}

/** As real paths, since a link in home on the way to one is hidden. */
function locations(): Record<string, string> {
  const named = Object.entries(pick((name) => LOCATES.test(name)));
  return { ...browsers(), ...Object.fromEntries(named.map(([name, path]) => [name, realPaths([path])[0] ?? path])) };
}

/** The files and folders that the variables of commands name. */
export const locatedPaths = (): string[] => Object.values(locations()).flatMap((value) => value.split(delimiter));

export const confinedEnvironment = (clone: string, cache: string, allowed: string[]): Record<string, string> => ({
  ...pick((name, value) => ORDINARY.test(name) && !SECRET_NAME.test(name) && !URL_WITH_LOGIN.test(value)),
  ...locations(),
  ...managers(),
  ...Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)])),
  // Maven splits this at spaces.
  ...(!/\s/.test(cache) && { MAVEN_OPTS: `-Duser.home=${homeIn(cache)}` }),
  // mise would ask before it reads the mise.toml of a folder that it has not seen.
  MISE_TRUSTED_CONFIG_PATHS: clone,
  npm_config_update_notifier: "false",
  PATH: searchPath().join(delimiter),
  // Without it, bash takes its piped input for a remote login and reads ~/.bashrc.
  SHLVL: "1",
  ...pick((name) => name !== "HOME" && allowed.includes(name)),
});
