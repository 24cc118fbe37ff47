// Finds the secrets that changed files would add to a repo.
import { createReadStream, lstatSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { readBlobs } from "../../git/blobs.ts";
import type { Clone } from "../clone/clone.ts";
import { type Find, findByShape } from "./shapes.ts";
import { knownSecrets, type Secret } from "./values.ts";

/** A file is read in pieces, so that a large one takes little memory. */
const PIECE = 256 * 1024;
/** Each piece begins with the end of the one before, which is longer than any secret. */
const OVERLAP = 16 * 1024;
/** git takes long to search a repo for many strings at once. Finds beyond this many count as new. */
const MOST_SEARCHED = 500;

interface Located {
  path: string;
  /** Such as "holds the secret SHOP_TOKEN on line 3". It never quotes the secret. */
  why: string;
  /** The repo has the secret where it has all of these. */
  parts: string[];
}

function findsIn(text: string, path: string, secrets: Secret[]): Find[] {
  const byValue = secrets.flatMap(({ name, value }) => {
    const index = text.indexOf(value);
    return index < 0 ? [] : { text: value, index, kind: `the secret ${name}` };
  });
  return [...byValue, ...findByShape(text, path)];
}

/** A key is the same key with other line ends, quotes or indentation. */
const partsOf = (text: string): string[] =>
  (text.includes("PRIVATE KEY") && text.match(/(?<!\\)[A-Za-z\d+/]{40,}/g)) || text.split(/[\r\n]+/).filter(Boolean);

function linesIn(text: string, from: number, to: number): number {
  let lines = 0;
  for (let at = text.indexOf("\n", from); at >= 0 && at < to; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** Without its NUL bytes, a file in UTF-16 shows its secrets too. */
async function scanFile(root: string, path: string, secrets: Secret[]): Promise<Located[]> {
  const found = new Map<string, Located>();
  let [text, line] = ["", 1];
  function scanUpTo(end: number): void {
    let at = 0;
    for (const find of findsIn(text, path, secrets).sort((a, b) => a.index - b.index)) {
      if (find.index >= end || found.has(find.text)) continue;
      line += linesIn(text, at, find.index);
      at = find.index;
      found.set(find.text, { path, why: `holds ${find.kind} on line ${line}`, parts: partsOf(find.text) });
    }
    line += linesIn(text, at, end);
    text = text.slice(end);
  }
  for await (const piece of createReadStream(join(root, path), { encoding: "utf8", highWaterMark: PIECE })) {
    if (text.length > OVERLAP) scanUpTo(text.length - OVERLAP);
    text += piece.replaceAll("\0", "");
  }
  scanUpTo(text.length);
  return [...found.values()];
}

async function scanPath({ root, git }: Clone, path: string, from: string, secrets: Secret[]): Promise<Located[]> {
  const isLink = lstatSync(join(root, path)).isSymbolicLink();
  const names = isLink ? `${path}\n${readlinkSync(join(root, path))}` : path;
  const inNames = findsIn(names, "text", secrets).map(({ text, kind }) => {
    return { path, why: `has ${kind} in its ${isLink ? "name or target" : "name"}`, parts: [text] };
  });
  const inText = isLink ? [] : await scanFile(root, path, secrets);
  const [before] = inText.length > 0 ? await readBlobs(git, [`${from}:${path}`]) : [];
  const wasThere = (part: string) => before?.includes(part) || before?.includes(part, 0, "utf16le");
  return [...inNames, ...inText.filter(({ parts }) => !parts.every(wasThere))];
}

/** Tells which of these strings are anywhere in the trees. */
async function searchTrees({ git }: Clone, trees: string[], strings: string[]): Promise<(text: string) => boolean> {
  const flags = ["--text", "--only-matching", "-h", "--fixed-strings", "-f", "-"];
  const { text } = await git.attempt(["grep", ...flags, ...trees, "--"], { input: `${strings.join("\n")}\n` });
  // Of a URL and its password, git prints only the longer.
  const matched = [...new Set(text.split("\n"))];
  return (string) => matched.some((match) => match.includes(string));
}

/**
 * Says for each of these files or links, where it has a secret that none of the trees has, what and where that is.
 * The first tree is the one that the files were changed from.
 */
export async function newSecrets(clone: Clone, paths: string[], trees: [string, ...string[]]) {
  const secrets = knownSecrets();
  const finds: Located[][] = [];
  for (const path of paths) finds.push(await scanPath(clone, path, trees[0], secrets));
  const parts = [...new Set(finds.flat().flatMap((find) => find.parts))].slice(0, MOST_SEARCHED);
  const isOld = parts.length > 0 ? await searchTrees(clone, trees, parts) : () => false;
  const firsts = finds.flatMap((inFile) => inFile.find((find) => !find.parts.every(isOld)) ?? []);
  return new Map(firsts.map(({ path, why }) => [path, why]));
}
