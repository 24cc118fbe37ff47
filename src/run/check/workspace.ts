// The check in the clone where the agent works. What `install` and earlier checks made stays there, so it is quick,
// but only the clean check says what a fresh clone would.
import type { Clone } from "../clone/clone.ts";
import { differences, keepAsInstalled, removeUntracked, restore } from "../clone/tree.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { type CheckResult, type CheckSetup, type Failure, openCheckRunner, type Say } from "./runner.ts";

const NO_REGISTRY = "A new package can be fetched only where `sandbox.hosts` in afk.yaml lists its registry.";

/** Takes the check's edits to these tracked files into the work, and returns the tree that results. */
export type Adopt = (paths: string[]) => Promise<string>;

export interface Checked extends CheckResult {
  /** Another than the given one where the check rewrote files, as a formatter does. */
  tree: string;
  /** The check has just passed, and left no file changed or added. */
  leftNothing?: boolean;
}

export interface Workspace {
  sandbox: Sandbox;
  /** Does nothing unless an install is due. */
  install(say: Say): Promise<Failure | undefined>;
  /** Installs for files that the agent has just written. What it writes, such as a lock file, is left to be taken in. */
  installChanged(say: Say): Promise<Failure | undefined>;
  /** Makes `install` due again, as after a merge. */
  reinstall(): void;
  /** Removes all that git does not track, so that the agent meets what the clean check met. */
  wipe(): Promise<void>;
  /** The files must be those of the tree. */
  check(tree: string, say: Say, adopt?: Adopt): Promise<Checked>;
  /** The tracked files that the check rewrites even where no agent has touched them. */
  alwaysRewritten: Set<string>;
}

/** `isTrusted` says that the clone holds trusted code, which it does at most until its first install is over. */
export async function openWorkspace(clone: Clone, setup: CheckSetup, isTrusted: boolean): Promise<Workspace> {
  const runner = await openCheckRunner(clone, setup);
  const due = { install: true, firstCheck: true };
  let code: "trusted" | "untrusted" = isTrusted ? "trusted" : "untrusted";
  /** By tree, for the packages that are installed now. */
  const results = new Map<string, CheckResult>();
  const alwaysRewritten = new Set<string>();

  async function runInstall(say: Say): Promise<Failure | undefined> {
    results.clear();
    const failure = await runner.install(code, say);
    code = "untrusted";
    return failure;
  }

  async function install(say: Say): Promise<Failure | undefined> {
    if (!due.install || !setup.settings.install) return undefined;
    const failure = await runInstall(say);
    await keepAsInstalled(clone, "normal");
    due.install = failure !== undefined;
    return failure;
  }

  async function checkAnew(given: string, say: Say, adopt: Adopt | undefined): Promise<Checked> {
    let failure = await runner.check(say);
    const found = await differences(clone);
    const leftNothing = !failure && found.length === 0;
    const paths = found.flatMap(({ path, kind }) => (kind === "changed" ? path : []));
    if (!adopt) for (const path of paths) alwaysRewritten.add(path);
    const tree = adopt && paths.length > 0 ? await adopt(paths) : given;
    if (tree !== given) {
      say("the check rewrote files, which are now part of the work");
      await restore(clone, tree);
      failure = await runner.check(say);
    }
    const result = failure ? await runner.recheck(tree, failure, say) : {};
    if (due.firstCheck) await keepAsInstalled(clone, "all");
    due.firstCheck = false;
    results.set(tree, { failure: result.failure });
    return { ...result, tree, leftNothing };
  }

  return {
    sandbox: runner.sandbox,
    alwaysRewritten,
    install,
    async installChanged(say) {
      // After a merge, the check begins with a whole install anyway.
      if (due.install || !setup.settings.install) return undefined;
      const failure = await runInstall(say);
      return failure && runner.sandbox.policy ? { ...failure, summary: `${failure.summary} ${NO_REGISTRY}` } : failure;
    },
    reinstall() {
      due.install = true;
    },
    async wipe() {
      await removeUntracked(clone);
      runner.copyAgain();
      results.clear();
      due.install = true;
    },
    async check(tree, say, adopt) {
      const failure = await install(say);
      if (failure) return { failure, tree };
      const known = results.get(tree);
      return known ? { ...known, tree } : checkAnew(tree, say, adopt);
    },
  };
}
