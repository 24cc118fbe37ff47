// Origin's default branch as a checkout that can only be read. It is what a worker clones.

import { AfkError } from "../core/diagnostics.ts";
import { quietly } from "../core/quietly.ts";
import { firstFew } from "../model/names.ts";
import type { Checkout, Divergence } from "./checkout-port.ts";
import type { Git } from "./git.ts";
import { historyOf } from "./history.ts";
import type { Remote } from "./remote.ts";

async function refuseWrite(): Promise<never> {
  throw new AfkError({
    summary: "afk does not write to the tracker while claims are in the ledger",
    fix: "Make the change yourself, and push it.",
  });
}

export async function originCheckout(
  git: Git,
  remote: Remote,
  folders: string[],
  readable = /\.(md|markdown)$/i,
): Promise<Checkout> {
  const [{ readCommitted }, tip] = await Promise.all([import("./committed.ts"), remote.baseTip()]);
  const { list, read, resolve } = await readCommitted(git, remote, tip, folders, readable);
  return {
    list,
    read,
    divergence: async () => ({ files: [], ignored: [] }),
    history: async (path) => historyOf(git, remote, tip, resolve(path)),
    draft: refuseWrite,
    commit: refuseWrite,
  };
}

export async function noteOnDifference(
  checkout: Checkout,
  remote: Remote,
  folder: string,
): Promise<string | undefined> {
  const [{ files, ignored }, branch] = await Promise.all([checkout.divergence(folder), remote.baseBranch()]);
  const differs = ({ path, onOrigin }: Divergence) =>
    quietly(() => checkout.read(path)?.replaceAll("\r\n", "\n") !== onOrigin?.replaceAll("\r\n", "\n")) ?? true;
  const changed = files.filter((file) => /\.md$/i.test(file.path) && differs(file));
  const hidden = ignored.filter((path) => /(\/|\.md)$/i.test(path));
  const paths = [...changed.map(({ path }) => path), ...hidden];
  if (paths.length === 0) return undefined;
  const isAhead = changed.some(({ side }) => side === "not-pushed");
  const advice = [
    ...(isAhead ? [`A worker sees only what is pushed to ${branch}.`] : []),
    ...(hidden.length > 0 ? [`git ignores ${firstFew(hidden)}, so no push takes it along.`] : []),
  ];
  return `The tracker is read from origin/${branch}, and your checkout differs in ${firstFew(paths)}. ${advice.join(" ") || "It is only behind."}`;
}
