import { setImmediate } from "node:timers/promises";
import { once } from "../../../core/memo.ts";
import type { Checkout } from "../../../git/checkout-port.ts";
import type { Prd } from "../../../model/prd.ts";
import type { ReadOptions } from "../../tracker.ts";
import { foldersIn } from "../attempt.ts";
import { byId, flagDuplicates, isArchive } from "../ids.ts";
import { divergenceReasons } from "./divergence.ts";
import { parseFolder } from "./folder.ts";
import { dropClosedIssues, type IssueLookup } from "./issue-urls.ts";
import { ROOT } from "./layout.ts";
import { linkBlockers } from "./link.ts";
import { loadFolder } from "./load.ts";
import { mergedMirrors } from "./mirrors.ts";
import { linkOrder } from "./order.ts";
import type { StatusReader } from "./status.ts";
import { surroundings } from "./surroundings.ts";

export async function readPrds(
  checkout: Checkout,
  statusOf: StatusReader,
  options: ReadOptions,
  issues?: IssueLookup,
): Promise<Prd[]> {
  // The reads below hold the event loop, so the git commands that run beside them get their turn to start first.
  await setImmediate();
  const names = checkout.list(ROOT).flatMap(({ name, isFolder }) => (isFolder ? name : []));
  const live = names.filter((name) => !isArchive(name) && !name.startsWith("."));
  const readAll = (merged?: Set<string>) =>
    live.map((name) => parseFolder(loadFolder(checkout, name), { statusOf, own: options.own, merged }));
  const asWritten = readAll();
  const merged = await mergedMirrors(asWritten, options);
  const folders = merged.size > 0 ? readAll(merged) : asWritten;

  const archived = once(
    () => new Set(names.filter(isArchive).flatMap((archive) => foldersIn(checkout, `${ROOT}/${archive}`))),
  );
  const beyond = surroundings(folders, archived);
  for (const folder of folders) {
    linkBlockers(folder, beyond, issues?.home);
    linkOrder(folder, beyond);
  }
  const prds = folders.map(({ prd }) => prd).sort(byId);
  // `closedByMerges` is given where GitHub may be asked.
  if (issues && options.closedByMerges) await dropClosedIssues(prds, issues);
  flagDuplicates(prds, ({ folder }) => `${ROOT}/${folder}`);
  const reasonsFor = await divergenceReasons(checkout, statusOf);
  for (const prd of prds) prd.problems.push(...reasonsFor(prd));
  return prds;
}
