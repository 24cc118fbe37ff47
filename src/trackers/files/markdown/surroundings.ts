import { groupBy, indexBy } from "../../../core/group.ts";
import { once } from "../../../core/memo.ts";
import { idKey, type Prd, sameId } from "../../../model/prd.ts";
import { titleMatcher } from "../../text/blockers.ts";
import { isArchive } from "../ids.ts";
import type { PrdFolder } from "./folder.ts";
import { folderNumber, parentAmong, ROOT, slicesFolderAmong, stemOf } from "./layout.ts";

/** Something beyond a PRD's own slices. `prd` is the id of the PRD that it is, or is part of. */
export type Outside = { state: "outside"; prd: string } | { state: "closed" | "missing" };

export const MISSING: Outside = { state: "missing" };
const CLOSED: Outside = { state: "closed" };

/** A PRD whose slices are all closed is finished, whatever its parent says. */
const isOpen = ({ role, slices }: Prd): boolean =>
  role !== "closed" && (slices.length === 0 || slices.some(({ open }) => open));

function verdict(found: { open: boolean; prd: Prd }[]): Outside {
  const open = found.find((each) => each.open);
  return open ? { state: "outside", prd: open.prd.id } : found.length > 0 ? CLOSED : MISSING;
}

/** The PRD folder that a path goes through, if it names one. */
export function folderIn(parts: string[]): string | undefined {
  const below = parts.slice(parts.indexOf(ROOT) + 1);
  const name = below.find((part) => !/^\.+$|\.md$/i.test(part) && !slicesFolderAmong([part]) && !isArchive(part));
  // In `issues/01` the last part is the slice.
  return name === parts.at(-1) && /^\d+[a-z]?$/.test(name ?? "") ? undefined : name;
}

export const partsOf = (path: string): string[] => path.replaceAll("%20", " ").split("/").filter(Boolean);

/** Looks things up across the whole tracker. `archived` gives the names of the archived PRD folders. */
export function surroundings(folders: PrdFolder[], archived: () => Set<string>) {
  const named = indexBy(folders, ({ name }) => name);
  const numbered = indexBy(folders, ({ prd }) => idKey(prd.id));
  const titled = titleMatcher(folders, ({ prd }) => prd.title);
  const archivedIds = once(() => new Set([...archived()].map((name) => idKey(folderNumber(name) ?? name))));
  const among = (found: PrdFolder[]) => verdict(found.map(({ prd }) => ({ prd, open: isOpen(prd) })));
  const files = ({ prd }: PrdFolder) =>
    [{ ...prd, open: isOpen(prd) }, ...prd.slices].map(({ issue, open }) => ({ prd, issue, open }));
  const mirrors = once(() => groupBy(folders.flatMap(files), ({ issue }) => issue));

  return {
    isFolder: (name: string) => named(name).length > 0 || archived().has(name),
    issue: (number: string): Outside => verdict(mirrors().get(Number(number)) ?? []),
    /** A PRD by its folder's name or its id. */
    prd(name: string): Outside {
      const found = named(name).length > 0 ? named(name) : numbered(idKey(name));
      if (found.length > 0) return among(found);
      return archived().has(name) || archivedIds().has(idKey(name)) ? CLOSED : MISSING;
    },
    prdTitled(text: string): Outside {
      const found = titled(text);
      return found.length === 1 ? among(found) : MISSING;
    },
    /** `file` is a slice's file or number, the parent's file, or the folder itself. */
    file(name: string, file: string): Outside {
      const [folder] = named(name);
      if (!folder) return archived().has(name) ? CLOSED : MISSING;
      if (file === name || parentAmong([file])) return among(named(name));
      const found = folder.files.filter(({ slice, stem }) => stem === stemOf(file) || sameId(slice.id, file));
      return verdict(found.map(({ slice }) => ({ prd: folder.prd, open: slice.open })));
    },
  };
}

export type Surroundings = ReturnType<typeof surroundings>;
