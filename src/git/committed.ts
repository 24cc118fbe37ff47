// Some folders of a commit, loaded in a few git commands and then read like those of a working tree.

import { AfkError } from "../core/diagnostics.ts";
import { quietly } from "../core/quietly.ts";
import { type Blob, lostBlob, readEnds } from "./blobs.ts";
import type { Files } from "./checkout-port.ts";
import { decodeExactly, leadsOutside, MAX_BYTES, notAFile, tooLarge } from "./files.ts";
import type { Git } from "./git.ts";
import { LINK, listTree, SUBMODULE, type TreeFile } from "./objects.ts";
import type { Remote } from "./remote.ts";
import { inSubmodule, stepsTo } from "./unseen.ts";

/** As many as Linux follows. */
const MAX_LINKS = 40;

interface Tree {
  /** Undefined for a file that was not loaded. */
  files: Map<string, Blob | undefined>;
  /** The names in each folder. */
  folders: Map<string, Set<string>>;
  /** Where each symlink points. */
  links: Map<string, string>;
  submodules: Set<string>;
  /** The paths whose text is loaded. */
  readable: RegExp;
}

export interface CommittedFiles extends Files {
  /** The path that git knows the file by, with symlinks followed. */
  resolve(path: string): string;
}

function resolveIn({ links, submodules }: Tree, path: string): string {
  if (links.size + submodules.size === 0) return path;
  const [done, ahead] = [[] as string[], path.split("/")];
  for (let followed = 0; ahead.length > 0; ) {
    const name = ahead.shift() ?? "";
    if (name === ".." && done.pop() === undefined) throw leadsOutside(path);
    if (["", ".", ".."].includes(name)) continue;
    const step = [...done, name].join("/");
    if (submodules.has(step)) throw inSubmodule(step);
    const target = links.get(step);
    if (target?.startsWith("/")) throw leadsOutside(path);
    if (target === undefined) done.push(name);
    else if (followed++ < MAX_LINKS) ahead.unshift(...target.split("/"));
    else throw new AfkError({ summary: `${path} links to itself`, fix: "Put the real thing in its place." });
  }
  return done.join("/");
}

/** Undefined where it leads nowhere that can be read. Reading it says why. */
const tryResolve = (tree: Tree, path: string): string | undefined => quietly(() => resolveIn(tree, path));

function addToFolders(folders: Tree["folders"], path: string): void {
  const cut = path.lastIndexOf("/");
  const [folder, name] = [path.slice(0, Math.max(cut, 0)), path.slice(cut + 1)];
  const names = folders.get(folder);
  folders.set(folder, (names ?? new Set<string>()).add(name));
  if (!names && folder !== "") addToFolders(folders, folder);
}

/** Returns the symlinks at or under `places`. Of the other files it loads the readable ones and those that are named. */
async function load(git: Git, remote: Remote, commit: string, tree: Tree, places: string[]): Promise<string[]> {
  const paths = places.map((place) => place || ".");
  const above = new Set(places.flatMap(stepsTo));
  const parents = new Set([...above].map((step) => step.slice(0, step.lastIndexOf("/") + 1) || "."));
  const [inside, around] = await Promise.all([
    listTree(git, commit, paths),
    listTree(git, commit, [...parents], false),
  ]);
  const onTheWay = around.filter(({ path, mode }) => above.has(path) && (mode === LINK || mode === SUBMODULE));
  const isWanted = ({ path, mode }: TreeFile) =>
    mode === LINK || (mode !== SUBMODULE && (tree.readable.test(path) || places.includes(path)));

  const wanted = [...inside, ...onTheWay].filter(isWanted);
  const oids = wanted.map(({ oid }) => oid);
  await remote.fetchMissing(`${commit}^{tree}`, {
    paths: [...paths, ...onTheWay.map(({ path }) => path)],
    oids: new Set(oids),
  });
  const blobs = await readEnds(git, oids, MAX_BYTES / 2);

  for (const { path, mode } of [...inside, ...onTheWay]) {
    addToFolders(tree.folders, path);
    if (mode === SUBMODULE) tree.submodules.add(path);
    else if (mode !== LINK && !tree.files.has(path)) tree.files.set(path, undefined);
  }
  for (const [index, { path, mode }] of wanted.entries()) {
    if (mode === LINK) tree.links.set(path, String(blobs[index]?.bytes));
    else tree.files.set(path, blobs[index]);
  }
  return inside.filter(({ mode }) => mode === LINK).map(({ path }) => path);
}

/** The folders, and whatever their symlinks lead to within the commit. */
async function loadTree(git: Git, remote: Remote, commit: string, folders: string[], readable: RegExp): Promise<Tree> {
  const tree: Tree = { files: new Map(), folders: new Map(), links: new Map(), submodules: new Set(), readable };
  const wanted = new Set(folders);
  const asked = new Set<string>();
  for (;;) {
    const places = new Set([...wanted].flatMap((path) => tryResolve(tree, path) ?? []));
    const fresh = [...places].filter((place) => !asked.has(place) && !tree.files.get(place));
    if (fresh.length === 0) return tree;
    for (const place of fresh) asked.add(place);
    for (const link of await load(git, remote, commit, tree, fresh)) wanted.add(link);
  }
}

export async function readCommitted(
  git: Git,
  remote: Remote,
  commit: string,
  folders: string[],
  readable: RegExp,
): Promise<CommittedFiles> {
  const tree = await loadTree(git, remote, commit, folders, readable);
  const resolve = (path: string) => resolveIn(tree, path);
  /** What cannot be followed counts as a folder unless it is named as markdown, so that listing it says why. */
  function isFolder(path: string): boolean {
    const real = tryResolve(tree, path);
    return real === undefined ? !/\.md$/i.test(path) : tree.folders.has(real);
  }
  return {
    resolve,
    list(folder) {
      const real = resolve(folder);
      const names = [...(tree.folders.get(real) ?? [])];
      return names.map((name) => ({ name, isFolder: isFolder(real ? `${real}/${name}` : name) }));
    },
    read(path) {
      const real = resolve(path);
      const blob = tree.files.get(real);
      if (blob?.end) throw tooLarge(path);
      if (blob) return decodeExactly(path, blob.bytes);
      if (tree.folders.has(real)) throw notAFile(path);
      if (!tree.files.has(real)) return undefined;
      throw lostBlob(path);
    },
  };
}
