import type { Blocker } from "../../model/prd.ts";
import { type BlockerRef, indexBy, numberKey, titleMatcher } from "../blockers.ts";
import type { Folder } from "./folder.ts";
import { isArchive, parentAmong, ROOT, stemOf } from "./layout.ts";

/** `closed` is a closed blocker outside the PRD, which blocks nothing. */
type Outside = "closed" | "outside" | "missing";

/** Looks blockers up beyond their own PRD. */
function surroundings(folders: Folder[], archived: () => Set<string>) {
  const named = new Map(folders.map((folder) => [folder.name, folder]));
  const mirrors = folders.flatMap(({ prd, files }) => [
    { issue: prd.issue, open: prd.role !== "closed" },
    ...files.filter(({ issue }) => issue).map(({ issue, slice }) => ({ issue, open: slice.open })),
  ]);
  const mirroring = indexBy(mirrors, ({ issue }) => issue?.toString());
  const verdict = (found: { open: boolean }[]): Outside =>
    found.length === 0 ? "missing" : found.some(({ open }) => open) ? "outside" : "closed";
  return {
    isFolder: (name: string) => named.has(name) || archived().has(name),
    issue: (number: string): Outside => verdict(mirroring(number).flatMap((index) => mirrors[index] ?? [])),
    /** `file` is a slice's file or number, the parent's file, or the folder itself. */
    file(name: string, file: string): Outside {
      const folder = named.get(name);
      if (!folder) return archived().has(name) ? "closed" : "missing";
      if (file === name || parentAmong([file])) return verdict([{ open: folder.prd.role !== "closed" }]);
      const found = folder.files.filter(({ id, stem }) => stem === stemOf(file) || numberKey(id) === numberKey(file));
      return verdict(found.map(({ slice }) => slice));
    },
  };
}

/** The PRD folder that a path goes through, if it names one. */
function folderIn(parts: string[]): string | undefined {
  const below = parts.slice(parts.indexOf(ROOT) + 1);
  const name = below.find((part) => !/^\.+$|^issues$|\.md$/i.test(part) && !isArchive(part));
  // In `issues/01` the last part is the slice.
  return name === parts.at(-1) && /^\d+[a-z]?$/.test(name ?? "") ? undefined : name;
}

function resolver({ name, files, prd }: Folder, beyond: ReturnType<typeof surroundings>) {
  const numbered = indexBy(files, ({ id }) => numberKey(id));
  const stemmed = indexBy(files, ({ stem }) => stem.toLowerCase());
  const mirroring = indexBy(files, ({ issue }) => issue?.toString());
  const titled = titleMatcher(prd.slices);
  const firstOf = (...lookups: number[][]) => lookups.find((found) => found.length > 0);

  function byPath(path: string): number[] | Outside {
    const parts = path.replaceAll("%20", " ").split("/").filter(Boolean);
    const file = parts.at(-1) ?? "";
    const own = firstOf(stemmed(stemOf(file).toLowerCase()), numbered(numberKey(file)));
    const folder = folderIn(parts) ?? name;
    return folder === name || (own && folder === file) ? (own ?? "missing") : beyond.file(folder, file);
  }

  function byNumber(ref: BlockerRef & { kind: "number" }): number[] | Outside {
    const own = numbered(numberKey(ref.id));
    if (ref.hash && !ref.id.startsWith("0")) {
      // In a hybrid tracker `#12` is issue 12, and never the twelfth slice of some other issue number.
      const elsewhere = beyond.issue(ref.id);
      const unmirrored = own.filter((index) => files[index]?.issue === undefined);
      return firstOf(mirroring(ref.id)) ?? (elsewhere === "missing" ? firstOf(unmirrored) : undefined) ?? elsewhere;
    }
    if (ref.text === ref.id || ref.hash) return firstOf(own, mirroring(ref.id)) ?? "missing";
    const exact = firstOf(stemmed(ref.text.toLowerCase()), titled(ref));
    if (exact?.length === 1) return exact;
    return beyond.isFolder(ref.text) ? beyond.file(ref.text, ref.text) : (firstOf(own) ?? "missing");
  }

  function candidates(ref: BlockerRef): number[] | Outside {
    switch (ref.kind) {
      case "number":
        return byNumber(ref);
      case "path":
        return byPath(ref.path);
      case "issue":
        // The files do not say which repo they mirror, and the short form is how another repo is named.
        return ref.text.startsWith("http") ? mirroring(String(ref.number)) : [];
      case "title": {
        const found = firstOf(titled(ref), stemmed(ref.text.toLowerCase()));
        return found ?? (beyond.isFolder(ref.text) ? beyond.file(ref.text, ref.text) : []);
      }
    }
  }

  return (ref: BlockerRef): Blocker[] => {
    const found = candidates(ref);
    if (found === "closed") return [];
    if (typeof found === "string") return [{ kind: found, text: ref.text }];
    const [index] = found;
    // Which of several closed slices is meant makes no difference.
    const isClear = found.length === 1 || found.every((at) => !prd.slices[at]?.open);
    return [index !== undefined && isClear ? { kind: "slice", index } : { kind: "unclear", text: ref.text }];
  };
}

/** Fills in the blockers of every open slice. `archived` gives the names of the archived PRD folders. */
export function linkBlockers(folders: Folder[], archived: () => Set<string>): void {
  const blocked = folders.filter(({ files }) => files.some(({ refs }) => refs.length > 0));
  if (blocked.length === 0) return;
  const beyond = surroundings(folders, archived);
  for (const folder of blocked) {
    const resolve = resolver(folder, beyond);
    for (const { slice, refs } of folder.files) {
      if (!slice.open || refs.length === 0) continue;
      const blockers = refs.flatMap(resolve);
      slice.blockers = [...new Map(blockers.map((one) => [one.kind === "slice" ? one.index : one.text, one])).values()];
    }
  }
}
