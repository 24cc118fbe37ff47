// A file tracker takes a PRD's id from its folder's name.
import { groupBy } from "../../core/group.ts";
import { printable } from "../../core/text.ts";
import type { Reason } from "../../generated/schemas.ts";
import { idKey, type Prd } from "../../model/prd.ts";

export const isArchive = (name: string): boolean => /^[_.]?(?:done|archived?|closed|completed)$/i.test(name);

/** An id becomes a file name in the ledger, a cell of its manifest and a word of a command line. */
export function idProblems(id: string): Reason[] {
  if (id === printable(id) && !/·|^[-\s]|\s$|^_scheduled$/.test(id)) return [];
  const fix = "Rename the folder, using letters, digits and dashes";
  return [{ code: "wrong-layout", message: "Its folder's name cannot serve as an id", fix }];
}

const leadingNumber = (id: string): number => (/^\d+[a-z]?$/i.test(id) ? Number.parseInt(id, 10) : Infinity);

/** Numbers by value, then names. */
export const byId = (a: { id: string }, b: { id: string }): number =>
  leadingNumber(a.id) - leadingNumber(b.id) || Number(a.id > b.id) - Number(a.id < b.id);

export function flagDuplicates(prds: Prd[], folderOf: (prd: Prd) => string): void {
  const numbered = groupBy(prds, ({ id }) => idKey(id));
  for (const prd of prds) {
    const twin = numbered.get(idKey(prd.id))?.find((other) => other !== prd);
    if (!twin) continue;
    const message = printable(`${folderOf(prd)} and ${folderOf(twin)} have the same id`);
    prd.problems.push({ code: "duplicate-id", message, fix: "Give one of the folders a number of its own" });
  }
}
