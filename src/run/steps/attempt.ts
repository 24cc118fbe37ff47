// What the agent has left in the clone for one task, from turn to turn.
import { join } from "node:path";
import type { Doubt } from "../../model/doubt.ts";
import { changeBetween, pathsOf } from "../change/change.ts";
import { handWritten } from "../change/ignored.ts";
import type { Checked } from "../check/workspace.ts";
import { type Changes, takeChanges, writePatch } from "../clone/changes.ts";
import { isUnlocked, unlockedFor } from "../clone/locked.ts";
import { packageFolders, packagesDiffer } from "../clone/packages.ts";
import { resetTo, restore, revert } from "../clone/tree.ts";
import type { Run } from "../context.ts";
import { listed } from "../words.ts";
import { trackerPaths } from "./tracker-files.ts";

/** `from` is the tree that the agent starts with. `conflicts` are files that it may edit even in the tracker. */
export function openAttempt(run: Run, from: string, conflicts: string[] | undefined, say: (line: string) => void) {
  const { clone } = run;
  const isTrackers = trackerPaths(run, conflicts);
  const installed = packageFolders(clone);
  const undone = new Set<string>();
  let changes: Changes = { tree: from, refused: [], undone: [], removed: [] };
  /** The ignored files of the latest turn. The agent was told of those before, and has had its chance to move them. */
  let ignored: string[] = [];
  let hasTouchedPackages = false;
  const unlock = unlockedFor(run.request);
  const lockedPatch = `locked-${run.progress.tasks.length + 1}.patch`;

  async function keepLocked(tree: string): Promise<void> {
    await writePatch(clone, from, tree, join(run.ports.folder, lockedPatch));
    say(`its edits to locked paths are kept in ${join(run.ports.folder, lockedPatch)}`);
  }

  async function takeIn(): Promise<void> {
    const { locked } = changes;
    changes = await takeChanges(clone, from, isTrackers, { unlock, base: run.base.tip, locked });
    const isGone = (name: string) => !packageFolders(clone).includes(name);
    if (run.request.settings.install)
      hasTouchedPackages ||= installed.some(isGone) || (await packagesDiffer(clone, from, changes.tree));
    for (const path of changes.undone) undone.add(path);
    if (changes.undone.length > 0) say(`took back its edits to ${listed(changes.undone)}`);
    if (changes.locked && changes.locked.tree !== (locked?.tree ?? from)) await keepLocked(changes.locked.tree);
    if (changes.removed.length > 0) say(`removed what git ignores: ${listed(changes.removed)}`);
  }

  /** A file that the check rewrites on the base too, such as a timestamp, stays as it is unless the agent edited it. */
  async function adoptRewrites(tree: string, paths: string[], alwaysRewritten: Set<string>): Promise<string> {
    const own = new Set(pathsOf((await changeBetween(clone, from, tree)).files));
    const wanted = new Set(paths.filter((path) => own.has(path) || !alwaysRewritten.has(path)));
    if (wanted.size === 0) return tree;
    await revert(
      clone,
      tree,
      paths.filter((path) => !wanted.has(path)),
    );
    const allowed = { unlock: [...wanted].filter((path) => isUnlocked(path, unlock)), base: run.base.tip };
    return (await takeChanges(clone, tree, (path) => isTrackers(path) || !wanted.has(path), allowed)).tree;
  }

  return {
    changes: () => changes,
    undone: () => [...undone].slice(0, 50),
    lockedPatch: () => (changes.locked && changes.locked.tree !== from ? lockedPatch : undefined),

    async afterTurn(): Promise<void> {
      await takeIn();
      ignored = changes.ignored ?? [];
    },

    /** The commit must install in a fresh clone. What the install writes, such as a lock file, is part of the work. */
    async installChanged() {
      if (!hasTouchedPackages) return undefined;
      const failure = await (await run.workspace()).installChanged(say);
      await takeIn();
      return failure;
    },

    /** After a failure, the files are the agent's own again. */
    async check(tree: string): Promise<Checked> {
      const workspace = await run.workspace();
      const result = await workspace.check(tree, say, (paths) => adoptRewrites(tree, paths, workspace.alwaysRewritten));
      if (result.failure) await restore(clone, changes.tree);
      return result;
    },

    async doubts(tree: string): Promise<Doubt[]> {
      const lost = await handWritten(clone, tree, ignored);
      const message = `git ignores ${listed(lost, 5)}, which the agent wrote and the PR lacks`;
      return lost.length > 0 ? [{ code: "left-out", message }] : [];
    },

    /** Keeps the attempt under this name beside the log. It returns the name, unless there is nothing to keep. */
    async giveUp(patch: string): Promise<string | undefined> {
      const isEmpty = changes.tree === from;
      if (!isEmpty) await writePatch(clone, from, changes.tree, join(run.ports.folder, patch));
      if (!isEmpty) say(`its attempt is kept in ${join(run.ports.folder, patch)}`);
      await resetTo(clone, run.head);
      // Its packages must not be there for the next task.
      if (hasTouchedPackages) (await run.workspace()).reinstall();
      return isEmpty ? undefined : patch;
    },
  };
}
