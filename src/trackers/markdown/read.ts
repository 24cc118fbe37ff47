import { AfkError } from "../../core/diagnostics.ts";
import { once } from "../../core/once.ts";
import { printable } from "../../core/text.ts";
import type { Checkout, Files } from "../../git/checkout-port.ts";
import type { Prd } from "../../model/prd.ts";
import { indexBy, numberKey } from "../blockers.ts";
import { divergenceReasons } from "./divergence.ts";
import { parseFolder } from "./folder.ts";
import { byId, isArchive, ROOT } from "./layout.ts";
import { linkBlockers } from "./link.ts";
import { loadFolder } from "./load.ts";
import type { StatusReader } from "./status.ts";

const foldersIn = (files: Files, path: string): string[] =>
  files
    .list(path)
    .filter(({ isFolder }) => isFolder)
    .map(({ name }) => name);

function archivedIn(files: Files, archive: string): string[] {
  try {
    return foldersIn(files, `${ROOT}/${archive}`);
  } catch (error) {
    // A blocker that points there is then reported as missing.
    if (error instanceof AfkError) return [];
    throw error;
  }
}

function flagDuplicates(prds: Prd[]): void {
  const numbered = indexBy(prds, ({ id }) => numberKey(id));
  for (const prd of prds) {
    const twin = prds[numbered(numberKey(prd.id)).find((index) => prds[index] !== prd) ?? -1];
    if (!twin) continue;
    const message = printable(`${ROOT}/${prd.folder} and ${ROOT}/${twin.folder} have the same id`);
    prd.problems.push({ code: "duplicate-id", message, fix: "Give one of the folders a number of its own" });
  }
}

async function readFolders(files: Files, statusOf: StatusReader): Promise<Prd[]> {
  // The reads below hold the event loop, so git gets its turn to start first.
  await new Promise((resolve) => setImmediate(resolve));
  const names = foldersIn(files, ROOT);
  const folders = names
    .filter((name) => !isArchive(name) && !name.startsWith("."))
    .map((name) => parseFolder(loadFolder(files, name), statusOf));
  const archived = once(() => new Set(names.filter(isArchive).flatMap((archive) => archivedIn(files, archive))));
  linkBlockers(folders, archived);
  return folders.map(({ prd }) => prd).sort(byId);
}

export async function readPrds(checkout: Checkout, statusOf: StatusReader): Promise<Prd[]> {
  const prds = await readFolders(checkout, statusOf);
  const divergence = await checkout.divergence(ROOT);
  flagDuplicates(prds);
  const reasonsFor = divergenceReasons(checkout, divergence, statusOf);
  for (const prd of prds) prd.problems.push(...reasonsFor(prd));
  return prds;
}
