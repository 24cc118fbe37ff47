// The clean check: `install` and `check` in a fresh checkout that no agent has touched.
import { dirname, join } from "node:path";
import { type Clone, checkOut } from "../clone/clone.ts";
import { commitOf } from "../clone/commits.ts";
import { copyIn } from "../clone/copies.ts";
import { differences, keepAsInstalled, removeUntracked, restore } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { removeAll } from "../remove.ts";
import { clearSandbox } from "../sandbox/sandbox.ts";
import {
  type CheckResult,
  type CheckRunner,
  type CheckSetup,
  type Failure,
  openCheckRunner,
  type Say,
} from "./runner.ts";

export interface CleanCheckout {
  /** The tree that it was installed for. */
  tree: string;
  clone: Clone;
  runner: CheckRunner;
  installFailure?: Failure;
  /** The tree as `install` left it, which may have rewritten a lock file or generated code. */
  installed: string;
}

/** The folders beside a run's clone that hold one. */
export const FRESH_CHECKOUTS = ["clean", "inspection", "trusted"] as const;

/** Ends whatever still runs in the folder's clone, and removes the folder. */
export async function removeCheckout(folder: string): Promise<void> {
  await clearSandbox(join(folder, "clone"));
  removeAll(folder);
}

/**
 * A new checkout of the tree, in the place of any earlier one of that name. Its one commit sits on the tip of the base,
 * so `git diff HEAD^` shows the change, and `git log` none of the agent's words.
 */
export async function freshCheckout(run: Run, name: (typeof FRESH_CHECKOUTS)[number], tree: string): Promise<Clone> {
  const folder = join(dirname(run.clone.root), name);
  await removeCheckout(folder);
  const clone = run.clone.copyTo(folder);
  await clone.git.attempt(["branch", "--delete", "--remotes", `origin/${run.branch}`]);
  await checkOut(clone, run.branch, await commitOf(clone, tree, [run.base.tip]), run.signal);
  return clone;
}

/** How a run's commands are set up. A sandbox may ask for trusted code, to learn what `install` needs on that. */
export const checkSetupOf = (run: Run): CheckSetup => ({
  settings: run.request.settings,
  ports: run.ports,
  log: run.log,
  signal: run.signal,
  async withTrustedCode(use) {
    const clone = await freshCheckout(run, "trusted", `${run.base.trusted}^{tree}`);
    await copyIn(clone, run.ports.repo, run.request.settings.copy);
    await use(clone.root).finally(() => removeCheckout(dirname(clone.root)));
  },
});

/** The run keeps the newest one, so that the old tests and the proof need no install of their own. */
async function cleanCheckout(run: Run, tree: string, say: Say): Promise<CleanCheckout> {
  if (run.clean?.tree === tree) return run.clean;
  run.clean?.runner.sandbox.close();
  run.clean = undefined;
  const clone = await freshCheckout(run, "clean", tree);
  const runner = await openCheckRunner(clone, checkSetupOf(run));
  const isTrusted = tree === (await clone.git.run(["rev-parse", `${run.base.trusted}^{tree}`]));
  const installFailure = await runner.install(isTrusted ? "trusted" : "untrusted", say);
  let installed = tree;
  if (run.request.settings.install) {
    if ((await differences(clone)).some(({ kind }) => kind === "changed")) {
      await clone.git.run(["add", "--update", "--verbose"]);
      installed = await clone.git.run(["write-tree"]);
    }
    await keepAsInstalled(clone, "normal");
  }
  run.clean = { tree, clone, runner, installFailure, installed };
  return run.clean;
}

/** Runs `check` unless this tree's result is known, also from before a kill. */
async function unlessKnown(run: Run, tree: string, check: () => Promise<CheckResult>): Promise<CheckResult> {
  run.progress.cleanChecks ??= {};
  run.progress.cleanChecks[tree] ??= await check();
  run.save();
  return run.progress.cleanChecks[tree];
}

export const cleanCheck = (run: Run, tree: string, say: Say): Promise<CheckResult> =>
  unlessKnown(run, tree, async () => {
    const { clone, runner, installFailure, installed } = await cleanCheckout(run, tree, say);
    if (installFailure) return { failure: installFailure };
    await restore(clone, installed);
    const failure = await runner.check(say);
    return failure ? runner.recheck(installed, failure, say) : {};
  });

interface Variant {
  /** Changes the files of the clean checkout and its index. */
  edit(clone: Clone): Promise<unknown>;
  /** False where a failure is what is hoped for, so that a second try would tell nothing. */
  rechecks: boolean;
  /** Installs afresh for the changed files. */
  reinstalls?: boolean;
}

/** Checks the tree with some files changed, on the packages of the tree itself. Nothing of an earlier check is left. */
export async function checkVariant(run: Run, tree: string, variant: Variant, say: Say): Promise<CheckResult> {
  const checkout = await cleanCheckout(run, tree, say);
  const { clone, runner, installFailure, installed } = checkout;
  await restore(clone, installed);
  await variant.edit(clone);
  const edited = await clone.git.run(["write-tree"]);
  return unlessKnown(run, variant.reinstalls ? edited : `${edited} on ${tree}`, async () => {
    if (variant.reinstalls) {
      // What is installed now serves no later check.
      checkout.tree = "";
      await removeUntracked(clone);
    }
    const failure =
      (variant.reinstalls ? await runner.install("untrusted", say) : installFailure) ?? (await runner.check(say));
    return failure?.of === "check" && variant.rechecks ? runner.recheck(edited, failure, say) : { failure };
  });
}
