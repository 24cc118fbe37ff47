// A home with secrets, and afk's store in it with a clone, as a run has them.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openSandbox } from "../../../src/run/sandbox/sandbox.ts";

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

function tempFolder(within) {
  const folder = realpathSync(mkdtempSync(join(within, "afk-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `settings` is "off", or what the sandbox lets in. As for a user, the home is not within the temp folder. */
export async function sandboxWorld(settings = {}, { env = {}, files = {} } = {}) {
  const [root, tmp] = ["/var/tmp", "/tmp"].map(tempFolder);
  const home = join(root, "my home");
  const clone = join(home, "store/run/clone");
  const places = {
    clone,
    cache: join(home, "store/cache"),
    hidden: [join(home, "store")],
    checkout: join(home, "shop"),
  };
  writeFiles(home, { ...SECRETS, ...files });
  const PATH = process.env.PATH.split(":")
    .filter((folder) => !folder.startsWith("/tmp/"))
    .join(":");
  const variables = { HOME: home, PATH, TMPDIR: tmp, GH_TOKEN: "hush-token", SHOP_DB: "hush-any-name", ...env };
  for (const name of ["XDG_CONFIG_HOME", "npm_config_userconfig", "npm_config_registry", "NPM_CONFIG_REGISTRY"])
    vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  execFileSync("git", ["init", "--quiet", clone]);
  const open = (given = settings) =>
    openSandbox(given === "off" ? "off" : { env: [], hosts: [], write: [], ...given }, places);
  const sandbox = await open();
  onTestFinished(() => {
    sandbox.close();
    vi.unstubAllEnvs();
  });
  const untracked = () => execFileSync("git", ["status", "--porcelain", "-uall"], { cwd: clone, encoding: "utf8" });
  return { ...places, root, tmp, home, sandbox, open, untracked };
}

/** Stands in for a socket of the user's, such as an ssh-agent's. */
export async function listenAt(path) {
  const listener = createServer((socket) => socket.end("hush-socket"));
  await new Promise((up) => listener.listen(path, up));
  onTestFinished(() => listener.close());
  return path;
}

/** It serves and calls a socket of its own, and then calls those that its arguments name. */
export const SOCKET_SCRIPT = `const net = require("net");
const call = (path) => new Promise((done) => net.connect(path).on("data", done).on("error", ({ code }) => done(code)));
const own = require("os").tmpdir() + "/own";
net.createServer((socket) => socket.end("own-" + "socket")).listen(own, async () => {
  for (const path of [own, ...process.argv.slice(2)]) console.log("%s", await call(path));
  process.exit();
});
`;

/** A shell script that prints every secret that it can reach. */
export const readSecrets = (home) =>
  `${Object.keys(SECRETS)
    .map((name) => `cat '${home}/${name}'; `)
    .join("")}env`;
