// The repo that afk was started in. Each question costs a git command, so those that cannot change are asked once.
import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { memo, once } from "../core/memo.ts";
import { readBlobs } from "./blobs.ts";
import { type OpenCheckout, openCheckout } from "./checkout.ts";
import type { Checkout } from "./checkout-port.ts";
import { decodeLeniently, readConfigFile, workingTree } from "./files.ts";
import { type Git, gitIn, literal, NO_NETWORK } from "./git.ts";
import { noteOnDifference, originCheckout } from "./on-origin.ts";
import { type Origin, pushTarget, readOrigin } from "./origin.ts";
import { type Remote, remoteOf } from "./remote.ts";
import { type GitSettings, readGitSettings } from "./settings.ts";
import { isSparse, leftOutSettings } from "./sparse.ts";

export interface Repo extends Remote, OpenCheckout {
  root: string;
  gitDir: string;
  /** Where the refs are, which is not `gitDir` in a linked worktree. */
  commonDir: string;
  git: Git;
  /** `base` of afk.yaml. It is set once that has been read, and before anything is asked of origin. */
  settings: { base?: string };
  gitSettings(): Promise<GitSettings>;
  /** Whether git signs the user's commits. */
  signs(): Promise<boolean>;
  /** Undefined where git has no identity. */
  author(): Promise<{ name: string; email: string } | undefined>;
  /** The author email in lower case. */
  email(): Promise<string | undefined>;
  /** It also reads the settings that a sparse checkout leaves out. */
  readConfigFile(path: string): string | undefined;
  /** Whether the repo has this file or folder, also where a sparse checkout leaves it out. */
  has(path: string): Promise<boolean>;
  origin(): Promise<Origin>;
  /** What to give `git push` to reach origin alone. Throws where pushes go only to another repository. */
  pushTarget(): Promise<string>;
  /** What the clone knows of origin without asking it. */
  asFetched: { git: Git; remote: Remote };
  /**
   * These folders as the base on origin has them, whatever is checked out. Only their markdown files can be read,
   * or else those whose path is `readable`, and nothing can be written.
   */
  onOrigin(folders: string[], readable?: RegExp): Promise<Checkout>;
  /** For a folder that is read from origin: a note where the checkout has something else in it. */
  noteOnDifference(folder: string): Promise<string | undefined>;
  /** How many commits of the base on origin HEAD lacks. */
  behind(): Promise<number>;
  /** Those of the files that the base has on origin, or else its default branch, which a cloud worker clones. */
  readOnOrigin(paths: string[], from?: "default"): Promise<Map<string, string>>;
}

async function locate(cwd: string): Promise<Pick<Repo, "root" | "gitDir" | "commonDir">> {
  const found = await gitIn(cwd).attempt(["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir"]);
  const [root, gitDir, commonDir] = found.text.split("\n");
  if (found.ok && root && gitDir && commonDir)
    return { root: realpathSync.native(root), gitDir, commonDir: resolve(cwd, commonDir) };
  if (found.said.includes("ENOENT"))
    throw new AfkError({ summary: "git is not installed", fix: "Install git, or put it on your PATH." });
  throw new AfkError({
    summary: "This folder is not in a git repository",
    output: found.said,
    fix: "Run afk in a clone of the repo that holds your PRDs.",
  });
}

/** Sets `commit.gpgsign` above all of git's files, after any settings that the environment gives in this way. */
function signingEnv(sign: boolean | undefined): Record<string, string> {
  if (sign === undefined) return {};
  const index = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: "commit.gpgsign",
    [`GIT_CONFIG_VALUE_${index}`]: String(sign),
  };
}

/** `sign` says whether afk's commits are signed, whatever git is set to. */
export async function openRepo(
  cwd: string,
  { offline = false, sign }: { offline?: boolean; sign?: boolean } = {},
): Promise<Repo> {
  const place = await locate(cwd);
  const { root, gitDir, commonDir } = place;
  const offlineGit = gitIn(root, NO_NETWORK);
  const git = offline ? offlineGit : gitIn(root, signingEnv(sign));
  const gitSettings = once(() => readGitSettings(git));
  const origin = once(async () => readOrigin(git, await gitSettings()));
  const author = once(async () => {
    const [, name, email] = (await git.attempt(["var", "GIT_AUTHOR_IDENT"])).text.match(/^(.*) <([^<>]*)>/) ?? [];
    return name && email ? { name, email } : undefined;
  });
  const settings: Repo["settings"] = {};
  const link = { commonDir, checkOrigin: origin, base: () => settings.base };
  const remote = remoteOf(git, { ...link, offline });
  const opened = openCheckout({ root, gitDir, git, tree: workingTree(root) }, remote);
  const leftOut = isSparse(gitDir) ? await leftOutSettings({ git, root }, remote) : undefined;
  return {
    ...place,
    ...remote,
    ...opened,
    git,
    settings,
    gitSettings,
    signs: async () => (await gitSettings()).isOn("commit.gpgsign"),
    origin,
    pushTarget: once(async () => pushTarget(git, await gitSettings(), await origin())),
    asFetched: { git: offlineGit, remote: remoteOf(offlineGit, { ...link, offline: true }) },
    onOrigin: memo(
      (folders: string[], readable?: RegExp) => originCheckout(git, remote, folders, readable),
      (folders, readable) => [readable, ...folders].join("\0"),
    ),
    noteOnDifference: (folder) => noteOnDifference(opened.checkout, remote, folder),
    author,
    email: async () => (await author())?.email.toLowerCase(),
    readConfigFile: (path) => readConfigFile(root, path) ?? leftOut?.get(path)?.(),
    has: async (path) =>
      existsSync(join(root, path)) ||
      (leftOut !== undefined && (await git.attempt(["ls-tree", "HEAD", "--", literal(path)])).text !== ""),
    behind: once(async () => Number(await git.run(["rev-list", "--count", `HEAD..${await remote.baseTip()}`, "--"]))),
    async readOnOrigin(paths, from) {
      const tip = await (from ? remote.tipOf(await remote.defaultBranch()) : remote.baseTip());
      await remote.fetchMissing(`${tip}^{tree}`, { paths });
      const blobs = await readBlobs(git, paths, (path) => `${tip}:${path}`);
      return new Map(
        paths.flatMap((path, index) => (blobs[index] ? [[path, decodeLeniently(blobs[index])] as const] : [])),
      );
    },
  };
}
