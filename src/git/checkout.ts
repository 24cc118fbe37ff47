// The user's checkout, as trackers read and edit it.

import { AfkError } from "../core/diagnostics.ts";
import { once } from "../core/memo.ts";
import { quietly } from "../core/quietly.ts";
import type { Checkout } from "./checkout-port.ts";
import type { UsersClone } from "./clone.ts";
import { commitEdits } from "./commit.ts";
import { divergenceOf } from "./divergence.ts";
import type { Git } from "./git.ts";
import { findHalfDone, type HalfDone, undoHalfDone, writeNoted } from "./half-done.ts";
import { historyOf } from "./history.ts";
import type { Remote } from "./remote.ts";
import { readStatus } from "./status.ts";
import { findUnseen, inSubmodule, refuseEmptySubmodules, type Unseen } from "./unseen.ts";

export interface OpenCheckout {
  checkout: Checkout;
  /** Read again after each change that afk makes. */
  head(): Promise<{ sha: string; branch?: string }>;
  /** Await it before `checkout.read`: it finds the half-done edits, and what the checkout lacks. */
  ready(): Promise<void>;
  undoHalfDone(): Promise<void>;
  /** The changed and untracked paths, without half-done edits. */
  uncommitted(): Promise<string[]>;
}

async function readHead(git: Git): ReturnType<OpenCheckout["head"]> {
  const { ok, text } = await git.attempt(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"]);
  const [sha, ref] = text.split("\n");
  if (ok && sha) return { sha, branch: ref?.match(/^refs\/heads\/(.+)/)?.[1] };
  throw new AfkError({ summary: "This branch has no commit yet", fix: "Commit your tracker and push it to origin." });
}

export function openCheckout(clone: UsersClone, remote: Remote): OpenCheckout {
  const { git, tree } = clone;
  let head = once(() => readHead(git));
  let status = once(() => readStatus(git));
  let halfDone: HalfDone = { files: new Map(), litter: [] };
  let unseen: Unseen | undefined;
  const ready = once(async () => {
    [halfDone, unseen] = await Promise.all([findHalfDone(clone, status), findUnseen(clone)]);
  });

  /** After afk's own change, these paths read as they are on disk and HEAD and the status are out of date. */
  async function changing(paths: string[], change: () => Promise<void>): Promise<void> {
    await ready();
    try {
      await change();
    } finally {
      for (const path of paths) halfDone.files.delete(tree.resolve(path));
      head = once(() => readHead(git));
      status = once(() => readStatus(git));
    }
  }

  async function usersStatus() {
    const [now] = await Promise.all([status(), ready()]);
    return {
      ...now,
      dirty: now.dirty.filter(({ path }) => !halfDone.files.has(path) && !halfDone.litter.includes(path)),
    };
  }

  const checkout: Checkout = {
    list(folder) {
      unseen?.refuse(tree.resolve(folder));
      const entries = tree.list(folder);
      if (folder !== "" && entries.some(({ name }) => name === ".git")) throw inSubmodule(folder);
      return entries;
    },
    read(path) {
      const text =
        (halfDone.files.size > 0 ? halfDone.files.get(tree.resolve(path))?.text : undefined) ?? tree.read(path);
      if (text === undefined) unseen?.refuse(path);
      return text;
    },
    async divergence(folder) {
      const [{ sha }, origin, status] = await Promise.all([
        head(),
        remote.baseTip(),
        usersStatus(),
        refuseEmptySubmodules(git, tree.emptyFolders().map(tree.resolve)),
      ]);
      const places = new Map([[folder, tree.resolve(folder)]]);
      // For a link that cannot be resolved, reading it has already reported where it leads.
      for (const link of tree.links().filter((path) => path.startsWith(`${folder}/`)))
        quietly(() => places.set(link, tree.resolve(link)));
      return divergenceOf(git, remote, { head: sha, origin, status }, places);
    },
    history: (path) => historyOf(git, remote, "HEAD", tree.resolve(path)),
    draft: ({ path, edit }) =>
      changing([path], async () => writeNoted(clone, await readStatus(git), tree.resolve(path), edit)),
    commit: (edits, subject) =>
      changing(
        edits.map(({ path }) => path),
        async () => commitEdits(clone, edits, subject, await remote.baseBranch()),
      ),
  };

  return {
    checkout,
    head: () => head(),
    ready,
    async undoHalfDone() {
      await ready();
      // With a fresh status: the user may have edited a file while afk waited for their answer.
      await changing([...halfDone.files.keys()], () => undoHalfDone(clone, () => readStatus(git)));
    },
    uncommitted: async () => (await usersStatus()).dirty.map(({ path }) => path),
  };
}
