// A real clone and its origin in a temporary folder, for tests that call the git layer in their own process.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openRepo } from "../../src/git/repo.ts";
import { committing, gitInTurn } from "./git.mjs";

const URL = "https://github.com/acme/shop.git";
const PUSH = ["push", "--set-upstream", "origin", "HEAD"];
const NO_UPKEEP = "[maintenance]\nauto = false\n[receive]\nautogc = false\n[core]\nfsync = none\n";

function folderAt(root) {
  const git = (...args) => gitInTurn([args], { cwd: root }).trimEnd();
  const write = (files) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text, { mode: String(text).startsWith("#!") ? 0o755 : 0o644 });
    }
  };
  const commit = (files, ...more) => {
    write(files);
    gitInTurn([...committing("Update"), ...more], { cwd: root });
  };
  return {
    root,
    git,
    write,
    commit,
    publish: (files) => commit(files, PUSH),
    read: (path) => readFileSync(join(root, path), "utf8"),
    open: (offline = false) => openRepo(root, { offline }),
  };
}

/** `insteadOf` sends the GitHub URL to a local folder, and git may use no other transport. */
export function makeClones(files = {}, branch = "main") {
  const home = folderAt(realpathSync(mkdtempSync(join(tmpdir(), "afk-git-"))));
  const origin = folderAt(join(home.root, "origin.git"));
  for (const key of Object.keys(process.env))
    if (/^(GIT_|EMAIL$|XDG_CONFIG_HOME$)/.test(key)) vi.stubEnv(key, undefined);
  vi.stubEnv("HOME", home.root);
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  vi.stubEnv("GIT_ALLOW_PROTOCOL", "file");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home.root, { recursive: true, force: true, maxRetries: 5 });
  });
  home.write({
    ".gitconfig": `[user]\nname = Owner\nemail = owner@example.com\n[gc]\nauto = 0\n${NO_UPKEEP}[url "${origin.root}"]\ninsteadOf = ${URL}\n`,
  });
  const mine = folderAt(join(home.root, "my shop"));
  // A template without git's sample hooks.
  for (const folder of ["template/hooks", "template/info", "my shop"])
    mkdirSync(join(home.root, folder), { recursive: true });
  vi.stubEnv("GIT_TEMPLATE_DIR", join(home.root, "template"));
  mine.write(files);
  const init = ["init", `--initial-branch=${branch}`];
  gitInTurn([[...init, "--bare", origin.root], init, ["remote", "add", "origin", URL], ...committing("Update"), PUSH], {
    cwd: mine.root,
  });

  function clone(name, ...flags) {
    home.git("clone", ...flags, URL, name);
    return folderAt(join(home.root, name));
  }
  return { home, origin, mine, clone };
}

/** Every diagnostic of the refusal, as one text. */
export async function refusal(promise) {
  const error = await promise.then(
    () => undefined,
    (thrown) => thrown,
  );
  if (!error?.diagnostics) throw error ?? new Error("It was not refused");
  return error.diagnostics.flatMap((diagnostic) => Object.values(diagnostic)).join("\n");
}
