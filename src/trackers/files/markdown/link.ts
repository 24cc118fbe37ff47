import { indexBy } from "../../../core/group.ts";
import { once } from "../../../core/memo.ts";
import { type Blocker, idKey } from "../../../model/prd.ts";
import { type BlockerRef, titleMatcher } from "../../text/blockers.ts";
import type { PrdFolder } from "./folder.ts";
import { areNumberedAsIssues, isHomeIssue, issueIn, originalOf } from "./issue-urls.ts";
import { stemOf } from "./layout.ts";
import type { SliceFile } from "./slice.ts";
import { folderIn, MISSING, type Outside, partsOf, type Surroundings } from "./surroundings.ts";

/** A file such as `T01-api.md` has its whole name as its id, and its siblings call it by the number. */
const TICKET = /^(?:t|ticket|task)[-_]?(\d+[a-z]?)(?:[-_ ]|$)/i;

/** What a blocker could mean: slices of this PRD, or something beyond it. */
type Meanings = SliceFile[] | Outside;

const isUnmirrored = ({ slice }: SliceFile): boolean => slice.issue === undefined;

function finder({ name, files }: PrdFolder, beyond: Surroundings, home: string | undefined) {
  const numbered = indexBy(files, ({ slice: { id } }) => idKey(TICKET.exec(id)?.[1] ?? id));
  const stemmed = indexBy(files, ({ stem }) => stem.toLowerCase());
  const mirroring = indexBy(files, ({ slice }) => slice.issue?.toString());
  const copying = indexBy(files, originalOf);
  const hasIssueNumbers = once(() => areNumberedAsIssues(files, home));
  const titled = titleMatcher(files, ({ slice }) => slice.title);
  const firstOf = (...lookups: SliceFile[][]) => lookups.find((found) => found.length > 0);

  function byPath(path: string): Meanings {
    const parts = partsOf(path);
    const file = parts.at(-1) ?? "";
    const own = firstOf(stemmed(stemOf(file).toLowerCase()), numbered(idKey(file)));
    const folder = folderIn(parts) ?? name;
    return folder === name || (own && folder === file) ? (own ?? MISSING) : beyond.file(folder, file);
  }

  function byNumber(ref: BlockerRef & { kind: "number" }): Meanings {
    if (ref.isPrd) return beyond.prd(ref.id);
    const own = numbered(idKey(ref.id));
    const paired = ref.slice === undefined ? [] : numbered(idKey(ref.slice));
    // Where the two numbers of `#21 01` lead to different slices, both are candidates.
    if (paired.length > 0) return [...new Set([...paired, ...(firstOf(mirroring(ref.id)) ?? own)])];
    if (ref.hash && !ref.id.startsWith("0")) {
      // In a hybrid tracker `#12` is issue 12, and never the twelfth slice of some other issue number.
      const elsewhere = beyond.issue(ref.id);
      const unmirrored = own.filter(isUnmirrored);
      return firstOf(mirroring(ref.id)) ?? (elsewhere === MISSING ? firstOf(unmirrored) : undefined) ?? elsewhere;
    }
    if (ref.text === ref.id || ref.hash) return firstOf(own, mirroring(ref.id)) ?? MISSING;
    const exact = firstOf(stemmed(ref.text.toLowerCase()), titled(ref.text));
    if (exact?.length === 1) return exact;
    return beyond.isFolder(ref.text) ? beyond.prd(ref.text) : (firstOf(own) ?? MISSING);
  }

  function byIssue(ref: BlockerRef & { kind: "issue" }): Meanings {
    // The short form is how another repo is named.
    if (!ref.text.startsWith("http") && !isHomeIssue(ref, home)) return [];
    const number = String(ref.number);
    const sibling = firstOf(mirroring(number), copying(issueIn(ref.text) ?? ""));
    if (sibling) return sibling;
    const isHome = home === undefined || isHomeIssue(ref, home);
    const elsewhere = isHome ? beyond.issue(number) : MISSING;
    if (elsewhere !== MISSING) return elsewhere;
    const unmirrored = numbered(number).filter(isUnmirrored);
    return firstOf(isHomeIssue(ref, home) && hasIssueNumbers() ? unmirrored : []) ?? { state: "outside", prd: "" };
  }

  return (ref: BlockerRef): Meanings => {
    switch (ref.kind) {
      case "number":
        return byNumber(ref);
      case "path":
        return byPath(ref.path);
      case "issue":
        return byIssue(ref);
      case "title": {
        const found = firstOf(titled(ref.text), stemmed(ref.text.toLowerCase()));
        return found ?? (beyond.isFolder(ref.text) ? beyond.prd(ref.text) : []);
      }
    }
  };
}

/** Fills in the blockers of every open slice of the folder. */
export function linkBlockers(folder: PrdFolder, beyond: Surroundings, home: string | undefined): void {
  const find = finder(folder, beyond, home);
  for (const { slice, refs } of folder.files.filter(({ slice, refs }) => slice.open && refs.length > 0)) {
    const blockers = new Map<number | string, Blocker>();
    const closed = new Set<string>();
    for (const ref of refs) {
      const { text, line } = ref;
      const found = find(ref);
      if (!Array.isArray(found)) {
        if (found.state === "closed") closed.add(text);
        else blockers.set(text, { kind: found.state, text, line });
        continue;
      }
      const index = found[0] && folder.files.indexOf(found[0]);
      // Which of several closed slices is meant makes no difference.
      const isClear = found.length === 1 || found.every((file) => !file.slice.open);
      if (index !== undefined && isClear) blockers.set(index, { kind: "slice", index });
      else blockers.set(text, { kind: "unclear", text, line });
    }
    slice.blockers = [...blockers.values()];
    if (closed.size > 0) slice.closedOutside = [...closed];
  }
}
