// The working tree's files. The sync calls read 10,000 small files several times faster than promises do.

import { isUtf8 } from "node:buffer";
import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import writeFileAtomic from "write-file-atomic";
import { AfkError } from "../core/diagnostics.ts";
import { isMissing } from "../core/folders.ts";
import { quietly } from "../core/quietly.ts";
import type { Files } from "./checkout-port.ts";

export const MAX_BYTES = 5 * 1024 * 1024;

export interface WorkingTree extends Files {
  /** The path that git knows the file by, with symlinks followed. */
  resolve(path: string): string;
  /** The symlinks in the folders that were listed so far. */
  links(): string[];
  /** Those of the listed folders that are there and hold nothing. */
  emptyFolders(): string[];
  /** Atomic, and keeps the mode. */
  write(path: string, text: string): void;
}

const pointsToFolder = (link: string): boolean => quietly(() => statSync(link).isDirectory()) ?? false;

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

export const notAFile = (path: string) =>
  new AfkError({ summary: `${path} is not a file`, fix: "Replace it with a file, or rename it." });

export const tooLarge = (path: string) =>
  new AfkError({ summary: `${path} is over 5 MB`, fix: "Move the bulk of it to another file." });

export const leadsOutside = (path: string) =>
  new AfkError({
    summary: `${path} links to a place outside the repo, or by an absolute path`,
    fix: "A worker's clone would not have it. Put the real thing in its place.",
  });

/** The result, or undefined where the path is missing. Any other failure names the path. */
function ifPresent<T>(path: string, access: () => T): T | undefined {
  try {
    return access();
  } catch (error) {
    if (error instanceof AfkError) throw error;
    if (isMissing(error)) return undefined;
    if (codeOf(error) === "EISDIR") throw notAFile(path);
    throw new AfkError({
      summary: `${path} cannot be read (${codeOf(error)})`,
      fix: "Check its permissions, and where it links to.",
    }).causedBy(error);
  }
}

export function decodeExactly(path: string, bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  throw new AfkError({ summary: `${path} is not UTF-8 text`, fix: "Save it as UTF-8." });
}

/** For files that afk only reads: UTF-16 goes by its BOM, and a stray byte spoils only itself. */
export const decodeLeniently = (bytes: Uint8Array): string => legacyHookDecode(bytes, "utf-8");

/** Every file is read into this, so its bytes must be decoded before the next read. */
const room = Buffer.allocUnsafe(MAX_BYTES + 1);

/** It opens without blocking, so that a named pipe is refused and not waited on. */
function readBytes(path: string, file: string, flags = 0): Buffer {
  const fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK | flags);
  try {
    const size = readSync(fd, room);
    if (size > MAX_BYTES) throw tooLarge(path);
    if (size === 0 && !fstatSync(fd).isFile()) throw notAFile(path);
    return room.subarray(0, size);
  } finally {
    closeSync(fd);
  }
}

export function readConfigFile(root: string, path: string): string | undefined {
  return ifPresent(path, () => decodeLeniently(readBytes(path, join(root, path))));
}

/** `root` has no symlink in it. */
export function workingTree(root: string): WorkingTree {
  /** The folders that were listed, and the symlinks in each. Whatever else is in them needs no lookup of its own. */
  const listed = new Map<string, { real: string; links: Set<string> }>();

  const empty = new Set<string>();

  function realPath(path: string): string {
    const real = realpathSync.native(join(root, path));
    const inside = relative(root, real);
    const [top] = inside.split(sep);
    if (top !== ".." && top !== ".git" && !isAbsolute(inside)) return real;
    throw leadsOutside(path);
  }

  function locate(path: string): string {
    const cut = path.lastIndexOf("/");
    const folder = listed.get(path.slice(0, Math.max(cut, 0)));
    const name = path.slice(cut + 1);
    if (!folder || name === "..") return realPath(path);
    if (!folder.links.has(name)) return folder.real + sep + name;
    if (isAbsolute(readlinkSync(folder.real + sep + name))) throw leadsOutside(path);
    return realPath(path);
  }

  function list(folder: string): ReturnType<Files["list"]> {
    const real = locate(folder);
    const entries = readdirSync(real, { withFileTypes: true });
    const links = new Set(entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => name));
    listed.set(folder, { real, links });
    if (entries.length === 0) empty.add(folder);
    return entries.map((entry) => ({
      name: entry.name,
      isFolder: entry.isSymbolicLink() ? pointsToFolder(join(real, entry.name)) : entry.isDirectory(),
    }));
  }

  const read = (path: string): string => decodeExactly(path, readBytes(path, locate(path), constants.O_NOFOLLOW));

  return {
    links: () => [...listed].flatMap(([folder, { links }]) => [...links].map((name) => `${folder}/${name}`)),
    emptyFolders: () => [...empty],
    list: (folder) => ifPresent(folder, () => list(folder)) ?? [],
    read: (path) => ifPresent(path, () => read(path)),
    resolve: (path) => ifPresent(path, () => relative(root, realPath(path)).replaceAll(sep, "/")) ?? path,
    write(path, text) {
      try {
        writeFileAtomic.sync(realPath(path), text);
      } catch (error) {
        if (error instanceof AfkError) throw error;
        throw new AfkError({
          summary: `${path} cannot be written (${codeOf(error)})`,
          fix: "Check its folder's permissions and the free space.",
        }).causedBy(error);
      }
    },
  };
}
