import { setImmediate } from "node:timers/promises";
import { once } from "../../../core/once.ts";
import type { Checkout, Files } from "../../../git/checkout-port.ts";
import type { Prd } from "../../../model/prd.ts";
import type { ReadOptions } from "../../tracker.ts";
import { foldersIn } from "../attempt.ts";
import { byId, flagDuplicates, isArchive } from "../ids.ts";
import { divergenceReasons } from "./divergence.ts";
import { type PrdFolder, parseFolder } from "./folder.ts";
import { dropClosedIssues, type IssueLookup } from "./issue-urls.ts";
import { ROOT } from "./layout.ts";
import { linkBlockers } from "./link.ts";
import { loadFolder } from "./load.ts";
import { mergedMirrors } from "./mirrors.ts";
import { linkOrder } from "./order.ts";
import type { StatusReader } from "./status.ts";
import { surroundings } from "./surroundings.ts";

async function readFolders(
  files: Files,
  statusOf: StatusReader,
  options: ReadOptions,
  issues?: IssueLookup,
): Promise<Prd[]> {
  // The reads below hold the event loop, so the git commands that run beside them get their turn to start first.
  await setImmediate();
  const names = files.list(ROOT).flatMap(({ name, isFolder }) => (isFolder ? name : []));
  const read = (name: string, merged?: Set<string>) =>
    parseFolder(loadFolder(files, name), { statusOf, own: options.own, merged });
  const asWritten = names.filter((name) => !isArchive(name) && !name.startsWith(".")).map((name) => read(name));
  const merged = await mergedMirrors(
    asWritten.map(({ prd }) => prd),
    options,
  );
  const isStale = ({ prd }: PrdFolder) => merged.size > 0 && prd.slices.some(({ where }) => merged.has(where));
  const folders = asWritten.map((folder) => (isStale(folder) ? read(folder.name, merged) : folder));
  const archived = once(
    () => new Set(names.filter(isArchive).flatMap((archive) => foldersIn(files, `${ROOT}/${archive}`))),
  );
  const beyond = surroundings(folders, archived);
  for (const folder of folders) {
    linkBlockers(folder, beyond, issues?.home);
    linkOrder(folder, beyond);
  }
  return folders.map(({ prd }) => prd).sort(byId);
}

export async function readPrds(
  checkout: Checkout,
  statusOf: StatusReader,
  options: ReadOptions,
  issues?: IssueLookup,
): Promise<Prd[]> {
  const prds = await readFolders(checkout, statusOf, options, issues);
  // `closedByMerges` is given where GitHub may be asked.
  if (issues && options.closedByMerges) await dropClosedIssues(prds, issues);
  const divergence = await checkout.divergence(ROOT);
  flagDuplicates(prds, ({ folder }) => `${ROOT}/${folder}`);
  const reasonsFor = divergenceReasons(checkout, divergence, statusOf);
  for (const prd of prds) prd.problems.push(...reasonsFor(prd));
  return prds;
}
