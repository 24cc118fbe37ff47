// A run's own clone. afk works on it with plumbing and names every commit, so it relies on nothing that an agent did.
import { constants, cpSync, existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AfkError } from "../../core/diagnostics.ts";
import { MINUTE } from "../../core/time.ts";
import { type Git, gitIn } from "../../git/git.ts";
import { listTree, SUBMODULE } from "../../git/objects.ts";
import type { Repo } from "../../git/repo.ts";
import { removeAll, removeWithin, unlockAll } from "../remove.ts";
import { DEPENDENCIES } from "./packages.ts";
import { type CloneSettings, cloneSettings } from "./settings.ts";

/** A named pipe in the place of `.gitignore` would otherwise hold git for ever. */
const PATIENCE = { patienceMs: 10 * MINUTE };

/** A commit that afk has made. It cannot change, so git need not be asked about it. */
export interface OwnCommit {
  tree: string;
  parents: string[];
  message: string;
}

export interface Clone {
  root: string;
  git: Git;
  /** `base` of afk.yaml. */
  base?: string;
  /** Whether the user has git sign off their commits. */
  signsOff: boolean;
  /** Whether the user signs their commits. */
  signs: boolean;
  /** What `install` and the first check made. It stays in the folder and is never committed. A folder ends in a slash. */
  installed: Set<string>;
  /** By id. */
  ownCommits: Map<string, OwnCommit>;
  /** The tree that the index holds for as long as its file has this stamp. */
  indexed?: { tree: string; stamp: string };
  /** After each command: unlocks what git could not read or replace, and puts back the clone's git settings. */
  reclaim(): void;
  /** Checks out the submodules of this commit afresh. */
  updateSubmodules(commit: string): Promise<void>;
  /** A second clone, as `clone` in the folder. It has this one's commits, none of its files, and nothing checked out. */
  copyTo(folder: string): Clone;
}

function gitWith(cwd: string, env: Record<string, string>): Git {
  const git = gitIn(cwd, env);
  return {
    ...git,
    run: (args, options) => git.run(args, { ...PATIENCE, ...options }),
    attempt: (args, options) => git.attempt(args, { ...PATIENCE, ...options }),
  };
}

/** What a `.git` folder knows of its working files, and of what was done to them. */
const WORKING_STATE = ["index", "info/exclude", "logs", "ORIG_HEAD", "FETCH_HEAD", "MERGE_HEAD", "MERGE_MSG"];

function rootIn(folder: string): string {
  mkdirSync(folder, { recursive: true });
  return join(realpathSync(folder), "clone");
}

/** Clones origin to `clone` in the folder, with nothing checked out. */
export async function makeClone(repo: Repo, folder: string, signal?: AbortSignal): Promise<Clone> {
  const root = rootIn(folder);
  const settings = await cloneSettings(repo, join(folder, "hooks"));
  const { url, isLean, env } = settings;
  removeAll(root);
  const flags = ["--no-checkout", "--progress", ...(isLean ? ["--filter=blob:none"] : [])];
  const cloned = await gitWith(repo.root, env).attempt(["clone", ...flags, "--", url, root], { signal });
  if (!cloned.ok) {
    throw new AfkError({
      summary: "origin could not be cloned",
      output: cloned.said,
      fix: "Check the network, your git credentials and the free space.",
      command: "git ls-remote origin",
    });
  }
  return cloneAt(root, repo, settings, signal);
}

function cloneAt(root: string, repo: Repo, settings: CloneSettings, signal: AbortSignal | undefined): Clone {
  const { signs, signsOff, env } = settings;
  const gitDir = join(root, ".git");
  // It starts in the user's checkout, where a relative path to a signing key or a credential helper means theirs.
  const git = gitWith(repo.root, {
    ...env,
    GIT_DIR: gitDir,
    GIT_WORK_TREE: root,
    GIT_INDEX_FILE: join(gitDir, "index"),
  });
  const configFile = join(gitDir, "config");
  let config = readFileSync(configFile, "utf8");

  return {
    root,
    git,
    signs,
    signsOff,
    base: repo.settings.base,
    installed: new Set(),
    ownCommits: new Map(),
    reclaim() {
      unlockAll(Buffer.from(root), [".git", ...DEPENDENCIES]);
      // A command can change them where the sandbox is off.
      if (readFileSync(configFile, "utf8") !== config) writeFileAtomic.sync(configFile, config);
    },
    async updateSubmodules(commit) {
      if (!existsSync(join(root, ".gitmodules"))) return;
      // git would run in each of them, under whatever settings an agent has left there.
      const submodules = (await listTree(git, commit, [])).filter(({ mode }) => mode === SUBMODULE);
      for (const { path } of submodules) removeWithin(root, path);
      await gitWith(root, env).run(["submodule", "update", "--init", "--recursive", "--checkout", "--force"], {
        signal,
      });
      config = readFileSync(configFile, "utf8");
    },
    copyTo(folder) {
      const copy = rootIn(folder);
      const filter = (path: string) => !WORKING_STATE.some((name) => path === join(gitDir, name));
      cpSync(gitDir, join(copy, ".git"), { recursive: true, mode: constants.COPYFILE_FICLONE, filter });
      return cloneAt(copy, repo, settings, signal);
    },
  };
}

export async function checkOut(clone: Clone, branch: string, commit: string, signal?: AbortSignal): Promise<void> {
  await clone.git.run(["checkout", "--force", "--progress", "-B", branch, commit], { signal });
  await clone.updateSubmodules(commit);
}
