// The environment of confined commands. It is built from a list, since no rule can tell every secret by its name.
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { searchPath, textOf } from "./paths.ts";
import { GIT_SETTINGS, holdsCredential, SECRET_NAME, URL_WITH_LOGIN } from "./secrets.ts";

const anyOf = (patterns: string): RegExp => new RegExp(`^(${patterns.trim().split(/\s+/).join("|")})$`, "i");

const ORDINARY = anyOf(`
  HOME USER LOGNAME SHELL LANG LANGUAGE LC_.* TZ XDG_(CONFIG|DATA)_(HOME|DIRS)
  SSL_CERT_(FILE|DIR) (REQUESTS|CURL)_CA_BUNDLE GIT_SSL_CAINFO NIX_.* LOCALE_ARCHIVE
  CC CXX (C|CXX|CPP|LD|MAKE)FLAGS CPATH (LD_)?LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR HOMEBREW_PREFIX
  NODE_(OPTIONS|PATH|EXTRA_CA_CERTS) (NVM|FNM|VOLTA|ASDF|MISE|PYENV|RBENV|SDKMAN|CONDA)_.* (JAVA|ANDROID|GEM)_HOME
  GEM_PATH DOTNET_ROOT RUSTUP_.* RUSTFLAGS GO(ROOT|FLAGS|PROXY|PRIVATE|SUMDB|NOSUMDB|TOOLCHAIN) CGO_.*
  (NPM_CONFIG|YARN|YARN_NPM|COREPACK_NPM)_(REGISTRY|REGISTRY_SERVER|CAFILE|NODEDIR) (PIP|UV)_(.*INDEX(_URL)?|CERT)
  PLAYWRIGHT_BROWSERS_PATH
`);

const PROXY = anyOf("(HTTPS?|ALL|NO)_PROXY");

/** Where each tool is told to keep what it downloads, within afk's package cache. */
const CACHES = {
  XDG_CACHE_HOME: "xdg",
  XDG_STATE_HOME: "state",
  npm_config_cache: "npm",
  // Elsewhere node-gyp follows XDG_CACHE_HOME, and npm would warn of this variable in every command.
  ...(process.platform === "darwin" && { npm_config_devdir: "node-gyp" }),
  PNPM_HOME: "pnpm",
  YARN_CACHE_FOLDER: "yarn",
  YARN_GLOBAL_FOLDER: "yarn-global",
  COREPACK_HOME: "corepack",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  CARGO_HOME: "cargo",
  GOPATH: "go",
  GOCACHE: "go-build",
  UV_CACHE_DIR: "uv",
  PIP_CACHE_DIR: "pip",
  POETRY_CACHE_DIR: "poetry",
  POETRY_VIRTUALENVS_PATH: "poetry-venvs",
  BUNDLE_USER_HOME: "bundler",
  COMPOSER_CACHE_DIR: "composer",
  GRADLE_USER_HOME: "gradle",
  NUGET_PACKAGES: "nuget",
};

const pick = (keep: (name: string, value: string) => boolean): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = ""]) => (keep(name, value) ? [[name, value]] : [])),
  );

/** With no network, a package manager would try for over a minute before it says so. */
export const NO_RETRIES = { npm_config_fetch_retries: "0", PIP_RETRIES: "0", CARGO_NET_RETRY: "0" };

/** For `install`, which reaches the network by itself. */
export const proxyEnvironment = (): Record<string, string> =>
  pick((name, value) => PROXY.test(name) && !URL_WITH_LOGIN.test(value));

/** An .npmrc with a token is hidden, so npm gets a copy with its registries and without its tokens. */
function npmSettings(folder: string, allowed: string[]): string {
  const { NPM_CONFIG_USERCONFIG, npm_config_userconfig } = process.env;
  const namesAllowed = (line: string) => allowed.some((name) => line.trimEnd().endsWith(`=\${${name}}`));
  const lines = textOf(NPM_CONFIG_USERCONFIG ?? npm_config_userconfig ?? join(homedir(), ".npmrc"))
    .split("\n")
    .filter((line) => !/^\s*([#;]|(key|store-dir)\b)/.test(line) && (!holdsCredential(line) || namesAllowed(line)));
  const copy = join(folder, "npmrc");
  writeFileSync(copy, lines.join("\n"));
  return copy;
}

/** Browsers that the user has installed stay in reach, although the cache moves. */
function browsers(): Record<string, string> {
  const path = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "ms-playwright");
  return existsSync(path) ? { PLAYWRIGHT_BROWSERS_PATH: path } : {};
}

/** git stops at a settings file that it cannot read. */
const gitSettings = (): Record<string, string> =>
  GIT_SETTINGS.some((name) => holdsCredential(textOf(join(homedir(), name)))) ? { GIT_CONFIG_GLOBAL: "/dev/null" } : {};

export const confinedEnvironment = (shown: string, cache: string, allowed: string[]): Record<string, string> => ({
  ...browsers(),
  ...gitSettings(),
  ...pick((name, value) => ORDINARY.test(name) && !SECRET_NAME.test(name) && !URL_WITH_LOGIN.test(value)),
  ...Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)])),
  npm_config_userconfig: npmSettings(shown, allowed),
  npm_config_update_notifier: "false",
  PATH: searchPath().join(delimiter),
  // Without it, bash takes its piped input for a remote login and reads ~/.bashrc.
  SHLVL: "1",
  ...pick((name) => allowed.includes(name)),
});
