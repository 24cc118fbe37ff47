// Sorts the test files by what they import, so that a new one needs no entry anywhere.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** These take longest, the worst first. They start ahead of the other slow files, so that no core is idle at the end. */
const LONG = ["fortnight", "demo", "local-night", "week", "crash", "kill", "histories", "sweeps"];
/** The fast tests have no build, and share a process, in which a mocked module would stay mocked for the next file. */
const SLOW = /"node:child_process"|["`]dist\/|\bvi\.mock\(/;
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

/** The long test files, and those that start a program, read dist/ or mock a module, also through a helper. */
export const slowFiles = all.filter((file) => placeOf(file) < LONG.length || isSlow(file));
