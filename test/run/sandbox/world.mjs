// A home with secrets, and afk's store in it with a clone, as a run has them.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openSandbox } from "../../../src/run/sandbox/sandbox.ts";

export const SECRETS = {
  "notes.txt": "hush-notes",
  "other/.env": "hush-other-project",
  ".local/share/diary": "hush-diary",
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
  "shop/apps/api/.env": "hush-checkout",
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

/**
 * `settings` is "off", or what the sandbox lets in. `files`, `links` and the folders of `path` are below the home, which,
 * as for a user, is not within the temp folder.
 */
export async function sandboxWorld(settings = {}, { env = {}, files = {}, links = {}, path = [] } = {}) {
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
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    symlinkSync(target.replace("~", home), join(home, name));
  }
  const inherited = process.env.PATH.split(":").filter((folder) => !folder.startsWith("/tmp/"));
  const PATH = [...path.map((folder) => join(home, folder)), ...inherited].join(":");
  const variables = { HOME: home, PATH, TMPDIR: tmp, GH_TOKEN: "hush-token", SHOP_DB: "hush-any-name", ...env };
  for (const name of Object.keys(process.env))
    if (/^(XDG_|npm_config_|(HTTPS?|ALL|NO)_PROXY|(NVM|PYENV|RUSTUP|VOLTA|ASDF|MISE|SDKMAN)_)/i.test(name))
      vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  execFileSync("git", ["init", "--quiet", clone]);
  const opened = [];
  async function open(given = settings, more = {}) {
    const all = given === "off" ? "off" : { env: [], hosts: [], write: [], ...given };
    opened.push(await openSandbox(all, { ...places, ...more }));
    return opened.at(-1);
  }
  /** Another repo in afk's store, as the clean check and the next run have. */
  function newClone(name) {
    execFileSync("git", ["init", "--quiet", join(home, "store", name)]);
    return join(home, "store", name);
  }
  const sandbox = await open();
  onTestFinished(() => {
    for (const each of opened) each.close();
    vi.unstubAllEnvs();
  });
  const untracked = () => execFileSync("git", ["status", "--porcelain", "-uall"], { cwd: clone, encoding: "utf8" });
  return { ...places, root, tmp, home, sandbox, open, newClone, untracked };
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

/** A server of this machine. `calls` counts its requests. */
export async function server() {
  const served = { calls: 0 };
  const listener = createHttpServer((_, response) => response.end(++served.calls && "served"));
  await new Promise((up) => listener.listen(0, "127.0.0.1", up));
  onTestFinished(() => listener.close());
  return Object.assign(served, { port: listener.address().port });
}

export const node = (script) => `'${process.execPath}' -e '${script}'`;

/** A command that ignores the proxy. */
export const get = ({ port }) => node(`fetch("http://127.0.0.1:${port}").then((r) => r.text()).then(console.log)`);

/** A command that asks the proxy, as package managers do. It prints the status, and fails unless that is 200. */
export const viaProxy = ({ port }) =>
  node(`const p = new URL(process.env.HTTP_PROXY);
    const headers = { "proxy-authorization": "Basic " + btoa(decodeURIComponent(p.username) + ":" + p.password) };
    http.get({ host: "127.0.0.1", port: p.port, path: "http://127.0.0.1:${port}/", headers }, ({ statusCode }) => {
      console.log("%s", statusCode);
      process.exit(statusCode === 200 ? 0 : 1);
    })`);
