import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { AGENT_NAMES } from "../src/run/agents/registry.ts";
import { RUNNER_NAMES } from "../src/runners/index.ts";
import { TRACKER_KINDS } from "../src/trackers/index.ts";

/** The folders of src/, lowest first, as the table in the architecture page lists them. */
const layers = [...readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `(\w+)\/` \|/gm)].map(([, name]) => name);

/** A runner's `settings/` folder holds its part of that layer, which its index.ts loads on demand. */
const folderOf = (path) => path.match(/^src\/runners\/\w+\/(settings)\//)?.[1] ?? path.split("/")[1];
const isRunnerIndex = (path) => /^src\/runners\/\w+\/index\.ts$/.test(path);
const sources = readdirSync("src", { recursive: true })
  .map((name) => join("src", name))
  .filter((path) => /^src\/.+\/.+\.ts$/.test(path));

const EAGER = /^import (?!type)[^;]*?from "([^"]+)"/gm;
const LAZY = /\bimport\("([^"]+)"/g;

/** What a file loads when it runs. Types may come from anywhere. */
const importsOf = (file, kinds = [EAGER, LAZY]) =>
  kinds
    .flatMap((kind) => [...readFileSync(file, "utf8").matchAll(kind)].map(([, name]) => name))
    .map((name) => (name.startsWith(".") ? join(dirname(file), name) : name));

test("the architecture page lists every folder", () => {
  expect(layers).toEqual(expect.arrayContaining(sources.map(folderOf)));
});

test("imports run one way", () => {
  const upwards = sources.flatMap((file) =>
    importsOf(file, isRunnerIndex(file) ? [EAGER] : [EAGER, LAZY])
      .filter((name) => name.startsWith("src/") && layers.indexOf(folderOf(name)) > layers.indexOf(folderOf(file)))
      .map((name) => `${file} imports ${name}`),
  );
  expect(upwards).toEqual([]);
});

test("the planner loads no I/O, directly or not", () => {
  const reached = new Set(sources.filter((file) => folderOf(file) === "plan"));
  // A back end is in one registry, and loads its I/O only when a command calls for it.
  const loads = (file) => importsOf(file, folderOf(file) === "plan" ? [EAGER, LAZY] : [EAGER]);
  for (const file of reached) if (file.endsWith(".ts")) for (const name of loads(file)) reached.add(name);
  expect([...reached].filter((name) => /^node:|simple-git|octokit|write-file/.test(name))).toEqual([]);
});

/** The lines of code outside `folder` that match, each with its file. */
const linesOutside = (folder, pattern) =>
  sources
    .filter((file) => !file.startsWith(folder) && folderOf(file) !== "generated")
    .flatMap((file) =>
      readFileSync(file, "utf8")
        .split("\n")
        .map((line) => `${file}: ${line.trim()}`),
    )
    .filter((line) => !/^\S+ (\/\/|\/?\*)/.test(line) && pattern.test(line));

test.each(RUNNER_NAMES)("outside its folder, only the registry names the runner %s", (name) => {
  const found = linesOutside(`src/runners/${name}/`, new RegExp(`"${name}"|RUNNERS\\.${name}\\b`));
  expect(found.filter((line) => !line.startsWith("src/runners/index.ts"))).toEqual([]);
});

test.each(TRACKER_KINDS)("nothing compares a name with the tracker %s", (kind) => {
  const compared = new RegExp(`(?:[!=]==|case) "${kind}"|TRACKERS(?:\\.${kind}\\b|\\["${kind}")`);
  expect(linesOutside("src/trackers/index.ts", compared)).toEqual([]);
});

test.each(AGENT_NAMES)("nothing compares a name with the agent %s", (name) => {
  const compared = new RegExp(`(?:[!=]==|case) "${name}"|AGENTS\\.${name}\\b`);
  expect(linesOutside(`src/run/agents/${name}/`, compared)).toEqual([]);
});

test("outside claims/, nothing compares where claims are kept", () => {
  expect(linesOutside("src/claims/", /\bclaims\)? [!=]== "|(?:[!=]==|case) "(?:ledger|commits|labels)"/)).toEqual([]);
});
