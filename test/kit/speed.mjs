// Sorts the test files by what they import, so that a new one needs no entry anywhere.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * These take longest, or have a long test. They start ahead of the other files, so that no core is idle at the end.
 * Those that often wait for a clock take turns with those that never do, so that none is idle before then either.
 */
const LONG = `fortnight demo kill meanwhile local-night follow-up night morning follow-local inspection specs week
  local-run crash local-keys follow-cloud check conversation macos time-limits histories sweeps`.split(/\s+/);
/** Test files share a process, in which a mocked module would stay mocked for the next file. */
const MOCKS = /\bvi\.mock\(/;
/** The fast tests have no build. */
const SLOW = /"node:child_process"|["`]dist\//;
const HELPER = /(?<=(?:from |import\()")\.[^"]*\.mjs/g;
/** The stand-in GitHub starts git only where it is given a real origin, and making that starts git too. */
const IN_MEMORY = "test/kit/github-origin.mjs";

function isSlow(file) {
  const files = new Set([file]);
  for (const each of files) {
    const text = readFileSync(each, "utf8");
    if (each !== IN_MEMORY && SLOW.test(text)) return true;
    for (const helper of text.match(HELPER) ?? []) files.add(join(dirname(each), helper));
  }
  return false;
}

const all = readdirSync("test", { recursive: true })
  .filter((name) => name.endsWith(".test.ts"))
  .map((name) => join("test", name));

/** The file's place in LONG. Every other file comes after those. */
export function placeOf(file) {
  const place = LONG.findIndex((name) => file.endsWith(`/${name}.test.ts`));
  return place < 0 ? LONG.length : place;
}

/** Each of these gets a process of its own. */
export const mockingFiles = all.filter((file) => MOCKS.test(readFileSync(file, "utf8")));

/** The test files that mock a module, and those that start a program or read dist/, also in a helper. */
export const slowFiles = all.filter((file) => mockingFiles.includes(file) || isSlow(file));
