// The user's checkout, as trackers read and edit it.

import { AfkError } from "../core/diagnostics.ts";
import { once } from "../core/once.ts";
import type { Checkout } from "./checkout-port.ts";
import { commitEdits } from "./commit.ts";
import { divergenceOf } from "./divergence.ts";
import { type Git, literal } from "./git.ts";
import { type Clone, findHalfDone, type HalfDone, undoHalfDone, writeNoted } from "./half-done.ts";
import { readBlobs } from "./objects.ts";
import type { Remote } from "./remote.ts";
import { readStatus } from "./status.ts";

export interface OpenCheckout {
  checkout: Checkout;
  /** Read again after each change that afk makes. */
  head(): Promise<{ sha: string; branch?: string }>;
  /** Await it before `checkout.read`: it finds the half-done edits, which read as what HEAD has. */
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

export function openCheckout(clone: Clone, remote: Remote): OpenCheckout {
  const { git, tree } = clone;
  let head = once(() => readHead(git));
  let status = once(() => readStatus(git));
  let halfDone: HalfDone = { files: new Map(), litter: [] };
  const ready = once(async () => {
    halfDone = await findHalfDone(clone, status);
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
    list: tree.list,
    read: (path) =>
      (halfDone.files.size > 0 ? halfDone.files.get(tree.resolve(path))?.text : undefined) ?? tree.read(path),
    async divergence(folder) {
      const [{ sha }, origin, status] = await Promise.all([head(), remote.defaultTip(), usersStatus()]);
      const places = new Map([[folder, tree.resolve(folder)]]);
      for (const link of tree.links().filter((path) => path.startsWith(`${folder}/`))) {
        try {
          places.set(link, tree.resolve(link));
        } catch {
          // Reading it has reported where it leads.
        }
      }
      return divergenceOf(git, { head: sha, origin, status }, places);
    },
    async history(path) {
      const real = tree.resolve(path);
      const commits = (await git.run(["rev-list", "HEAD", "--", literal(real)])).split("\n").filter(Boolean);
      const blobs = await readBlobs(
        git,
        commits.map((commit) => `${commit}:${real}`),
      );
      return blobs.flatMap((blob) => blob?.toString() ?? []);
    },
    draft: ({ path, edit }) =>
      changing([path], async () => writeNoted(clone, await readStatus(git), tree.resolve(path), edit)),
    commit: (edits, subject) =>
      changing(
        edits.map(({ path }) => path),
        async () => commitEdits(clone, edits, subject, await remote.defaultBranch()),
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
