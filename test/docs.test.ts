import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import commonSchema from "../schemas/common.schema.json";
import queueSchema from "../schemas/queue.schema.json";
import selectionSchema from "../schemas/selection.schema.json";
import settingsSchema from "../schemas/settings.schema.json";
import { parse } from "../src/cli/parse.ts";
import { diagnosticsOf } from "../src/core/diagnostics.ts";
import { instantOf, localTime } from "../src/core/zone.ts";
import { DOUBT_CODES } from "../src/model/doubt.ts";
import { CAUSES, TODOS } from "../src/model/entry.ts";
import { windowOf } from "../src/model/night.ts";
import { earliestSlot, LEAD, SPACING } from "../src/model/slots.ts";
import { STANDINGS } from "../src/model/standing.ts";
import { RUNNER_NAMES } from "../src/runners/index.ts";
import { parseSettingsFile } from "../src/settings/afk-yaml/read.ts";
import { DEFAULT_WINDOW } from "../src/settings/defaults.ts";
import { parseSelection } from "../src/settings/selection/read.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((page) => page.endsWith(".md"));
const FENCED = /^( *)(`{3,})(\w*)\n(.*?)^\1\2$/gms;

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const prose = (page) => read(page).replace(FENCED, "");
const blocks = (page) => [...read(page).matchAll(FENCED)].map(([, , , language, code]) => ({ language, code }));

/** The arguments of each afk command in a block. Brackets mark a synopsis, which nobody types. */
function commandsIn({ code }) {
  return code
    .replaceAll("\\\n", " ")
    .split("\n")
    .flatMap((line) => line.replace(/(^|\s)#.*/, "").split(/&&|\|\|?|;/))
    .flatMap((part) => part.match(/^\s*(?:\$ )?(?:\w+=\S+ )*afk ([^>]+)/)?.[1] ?? [])
    .filter((args) => !/[[<]/.test(args))
    .map((args) => args.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^["']|["']$/g, "")));
}

function problemsOf(act) {
  try {
    return act();
  } catch (error) {
    return diagnosticsOf(error);
  }
}

/** Only a selection has a night or PRDs, and a page may show either with the other left out. */
function yamlProblems(code, page) {
  const lacks = (key) => !new RegExp(`^${key}:`, "m").test(code);
  if (lacks("night") && lacks("prds")) return parseSettingsFile(code).problems;
  const rest = (lacks("night") ? "night: 2027-01-14\n" : "") + (lacks("prds") ? "prds:\n" : "");
  return parseSelection(code + rest, page).problems;
}

const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

describe.each([...PAGES, "CHANGELOG.md"])("%s", (page) => {
  test("each yaml block is a selection file or an afk.yaml", () => {
    for (const { code } of blocks(page).filter(({ language }) => language === "yaml")) {
      expect(
        problemsOf(() => yamlProblems(code, page)),
        code,
      ).toEqual([]);
    }
  });

  test("each afk command is accepted", () => {
    for (const args of blocks(page).flatMap(commandsIn)) {
      expect(
        problemsOf(() => parse(args) && []),
        `afk ${args.join(" ")}`,
      ).toEqual([]);
    }
  });

  test("each link leads to a file and a heading", () => {
    const links = prose(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/(?:\]\(|src=")(?!\w+:)([^)"#]*)(?:#([^)"]+))?/g);
    for (const [, path, anchor] of links) {
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(join(ROOT, target)), target).toBe(true);
      if (anchor) expect(anchorsOf(target), target).toContain(anchor);
    }
  });
});

test("commands are found in the forms that the docs use", () => {
  const code = '$ afk init "#23"  # afk nothing\ngit pull && A=1 afk plan --json > f\nafk init [PRD]\n';
  expect(commandsIn({ code })).toEqual([
    ["init", "#23"],
    ["plan", "--json"],
  ]);
  expect(blocks("docs/guide/first-night.md").flatMap(commandsIn)).toContainEqual(["apply"]);
});

test("the README links every page", () => {
  for (const page of PAGES.slice(1)) expect(read("README.md")).toContain(`(${page})`);
});

test("the settings page lists every key", () => {
  for (const key of Object.keys({ ...settingsSchema.properties, ...selectionSchema.properties }))
    expect(read("docs/reference/settings.md")).toMatch(new RegExp(`^\\|[^|]*\`${key}\``, "m"));
});

const pagesIn = (folder) => PAGES.filter((page) => page.startsWith(`docs/${folder}/`));
const textIn = (folder) => pagesIn(folder).map(read).join("");

test("the guide has at most 500 lines, shows output at 80 columns, and sets up each runner", () => {
  expect(textIn("guide").split("\n").length).toBeLessThanOrEqual(500);
  for (const { code } of pagesIn("guide").flatMap(blocks)) expect(code).not.toMatch(/.{81}/u);
  for (const name of RUNNER_NAMES) expect(textIn("guide")).toContain(`$ afk setup --runner ${name}`);
});

test("the reference has each code that a person may look up", () => {
  const codesOf = (schema) =>
    JSON.stringify(schema)
      .match(/(?<="enum":)\[.*?\]/g)
      .flatMap((list) => JSON.parse(list));
  const codes = [
    ...DOUBT_CODES,
    ...CAUSES,
    ...TODOS,
    ...Object.keys(STANDINGS),
    ...[commonSchema, queueSchema].flatMap(codesOf),
  ];
  const reference = textIn("reference");
  expect(codes.filter((code) => code && !reference.includes(`\`${code}\``))).toEqual([]);
});

test("the changelog starts with this version", () => {
  expect(read("CHANGELOG.md").match(/^## (.+)/m)[1]).toBe(JSON.parse(read("package.json")).version);
});

test("each page that the product names is there", () => {
  const files = ["src", "schemas", "scripts"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`),
  );
  const texts = files.filter((file) => /\.(ts|mjs|json)$/.test(file) && !file.startsWith("src/generated")).map(read);
  const named = texts.flatMap((text) => text.match(/\bdocs\/(?!agents\/)[\w/-]+\.md/g) ?? []);
  expect(named).not.toEqual([]);
  expect(named.filter((page) => !PAGES.includes(page))).toEqual([]);
});

test("the booking page's slots are the real ones", () => {
  const rows = [...read("docs/reference/booking.md").matchAll(/^\| ([\d-]+) \| (\S+) \| (\S+) \| (.+) \|$/gm)];
  expect(rows).not.toEqual([]);
  for (const [, night, timezone, now, listed] of rows) {
    const window = windowOf({ night, timezone, window: DEFAULT_WINDOW });
    const timesFrom = (from) => {
      const slot = earliestSlot(from, window, []);
      return slot === undefined ? [] : [localTime(slot, timezone), ...timesFrom(slot + SPACING)];
    };
    expect(timesFrom(instantOf(night, now, timezone) + LEAD).join(" ")).toBe(listed);
  }
});
