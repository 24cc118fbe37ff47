import { groupBy } from "../../../core/group.ts";
import { oneLine, printable } from "../../../core/text.ts";
import type { Warning } from "../../../generated/schemas.ts";
import { idKey, type Slice } from "../../../model/prd.ts";
import { finishedWarnings, listedIds } from "../../text/signs.ts";
import type { SliceFile } from "./slice.ts";

export const unknownStatus = (word: string, whose: string, where: string): Warning => ({
  code: "unknown-status",
  message: `afk ${word ? `does not know the status "${oneLine(word)}"` : "finds no status"} of ${whose}, and takes it as open and not ready`,
  where,
  fix: word
    ? "Write done or ready-for-agent, or give your word a row in docs/agents/triage-labels.md"
    : 'Add the line "Status: ready-for-agent", or "Status: done"',
});

function unknownStatuses(files: SliceFile[]): Warning[] {
  const byWord = groupBy(files, ({ unknownWord }) => unknownWord);
  return [...byWord].flatMap(([word, group]) => {
    const whose = `${group.length === 1 ? "slice" : "slices"} ${listedIds(group.map(({ slice }) => slice))}`;
    return word === undefined ? [] : unknownStatus(word, whose, group[0].slice.where);
  });
}

/** A run reports its slices by id, so two open ones with one id cannot be told apart in the morning. */
function sharedIds(slices: Slice[]): Warning[] {
  const seen = new Map<string, Slice>();
  const warnings: Warning[] = [];
  for (const slice of slices) {
    if (!slice.open) continue;
    const key = idKey(slice.id);
    const twin = seen.get(key);
    seen.set(key, slice);
    if (!twin || !(twin.ready || slice.ready)) continue;
    const message = printable(`${twin.where} and ${slice.where} are both slice ${slice.id}`);
    warnings.push({ code: "ambiguous", message, where: slice.where, fix: "Give one of them a number of its own" });
  }
  return warnings;
}

/** What the files of one PRD's slices leave in doubt. */
export const sliceWarnings = (files: SliceFile[], slices: Slice[]): Warning[] =>
  finishedWarnings(slices).concat(unknownStatuses(files), sharedIds(slices), ...files.map(({ warnings }) => warnings));
