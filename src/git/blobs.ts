// The contents of many files, through one git command.
import { AfkError } from "../core/diagnostics.ts";
import type { Git } from "./git.ts";

export interface Blob {
  size: number;
  /** All of it, or only its start where there is an `end`. */
  bytes: Buffer;
  end?: Buffer;
}

const HEADER = /^(?:[0-9a-f]+ )?([a-z]+) (\d+)$/;
const NEWLINE = 10;

/** An object of which git has not yet printed all. */
interface Arriving {
  isBlob: boolean;
  size: number;
  /** How many bytes have come, the line end after the last included. */
  got: number;
  start: Buffer[];
  end: Buffer[];
}

/** Takes the object's share of the chunk, and returns where the rest of the chunk starts. */
function takeShare(object: Arriving, chunk: Buffer, at: number, keep: number): number {
  const { size, got } = object;
  const length = Math.min(size + 1 - got, chunk.length - at);
  const collect = (parts: Buffer[], from: number, to: number) => {
    const [first, last] = [Math.max(from - got, 0), Math.min(to - got, length)];
    if (first < last) parts.push(chunk.subarray(at + first, at + last));
  };
  const isLarge = size > 2 * keep;
  collect(object.start, 0, isLarge ? keep : size);
  if (isLarge) collect(object.end, size - keep, size);
  object.got += length;
  return at + length;
}

/**
 * A name is an object id or `commit:path`: each item itself, or what `nameOf` makes of it. Undefined where it is no file.
 * Of a large file only `keep` bytes at each end are ever held.
 */
export async function readEnds<T>(git: Git, items: T[], keep: number, nameOf: (item: T) => string = String) {
  const blobs: (Blob | undefined)[] = [];
  let header = "";
  let object: Arriving | undefined;

  function take(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; ) {
      if (object) {
        at = takeShare(object, chunk, at, keep);
        if (object.got <= object.size) return;
        const { isBlob, size, start, end } = object;
        blobs.push(
          isBlob
            ? { size, bytes: Buffer.concat(start), end: end.length > 0 ? Buffer.concat(end) : undefined }
            : undefined,
        );
        object = undefined;
        continue;
      }
      const stop = chunk.indexOf(NEWLINE, at);
      header += chunk.toString("latin1", at, stop < 0 ? chunk.length : stop);
      if (stop < 0) return;
      const found = HEADER.exec(header);
      if (found) object = { isBlob: found[1] === "blob", size: Number(found[2]), got: 0, start: [], end: [] };
      else blobs.push(undefined);
      header = "";
      at = stop + 1;
    }
  }

  // The protocol is one name a line, so a name with a line break is asked for as one that is missing.
  const input = items.map((item) => `${nameOf(item).replace(/.*\n.*/s, "")}\n`).join("");
  if (input) await git.stream(["cat-file", "--batch", "--buffer", "--follow-symlinks"], input, take);
  return blobs;
}

export const readBlobs = async <T>(git: Git, items: T[], nameOf?: (item: T) => string) =>
  (await readEnds(git, items, Infinity, nameOf)).map((blob) => blob?.bytes);

/** For a file that a tree names and git does not have. It is never taken as empty. */
export const lostBlob = (path: string): AfkError =>
  new AfkError({ summary: `${path} cannot be read from git`, fix: "Check the clone:", command: "git fsck" });
