// A home with secrets, and afk's store in it with a clone, as a run has them.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openSandbox } from "../../../src/work/sandbox/sandbox.ts";

export const SECRETS = {
  ".ssh/id_ed25519": "hush-ssh",
  ".config/gh/hosts.yml": "hush-gh",
  ".aws/credentials": "hush-aws",
  ".git-credentials": "hush-git",
  ".gitconfig": '[url "https://hush-url@example.com/"]\ninsteadOf = x\n',
  ".bashrc": "export SHOP_TOKEN=hush-profile\n",
  ".npmrc": "registry=http://127.0.0.1:1/mirror/\n//127.0.0.1:1/:_authToken=hush-npm\n",
  ".claude/notes": "hush-claude",
  ".codex/notes": "hush-codex",
  "store/other-run/log": "hush-store",
  "shop/.env.local": "hush-checkout",
};

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** `settings` is "off", or what the sandbox lets in. */
export async function sandboxWorld(settings = {}, { env = {}, files = {} } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "afk-")));
  const home = join(root, "my home");
  const clone = join(home, "store/run/clone");
  const places = {
    clone,
    cache: join(home, "store/cache"),
    hidden: [join(home, "store")],
    checkout: join(home, "shop"),
  };
  writeFiles(home, { ...SECRETS, ...files });
  mkdirSync(join(root, "tmp"));
  const variables = { HOME: home, TMPDIR: join(root, "tmp"), GH_TOKEN: "hush-token", SHOP_DB: "hush-any-name", ...env };
  for (const name of ["XDG_CONFIG_HOME", "npm_config_userconfig", "npm_config_registry", "NPM_CONFIG_REGISTRY"])
    vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  execFileSync("git", ["init", "--quiet", clone]);
  const open = () => openSandbox(settings === "off" ? "off" : { env: [], hosts: [], write: [], ...settings }, places);
  const sandbox = await open();
  onTestFinished(() => {
    sandbox.close();
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true, force: true });
  });
  const untracked = () => execFileSync("git", ["status", "--porcelain", "-uall"], { cwd: clone, encoding: "utf8" });
  return { ...places, root, home, sandbox, open, untracked };
}

/** A shell script that prints every secret that it can reach. */
export const readSecrets = (home) =>
  `${Object.keys(SECRETS)
    .map((name) => `cat '${home}/${name}'; `)
    .join("")}env`;
