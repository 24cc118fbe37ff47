import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { readConfigFile, workingTree } from "../../src/git/files.ts";
import { RUNNERS } from "../../src/runners/index.ts";
import { withValues } from "../../src/settings/afk-yaml/edit.ts";
import { parseSettingsFile, readSettingsFile } from "../../src/settings/afk-yaml/read.ts";
import { loadConfig } from "../../src/settings/config.ts";
import { settingsInForce } from "../../src/settings/in-force.ts";
import { readSelection } from "../../src/settings/selection/read.ts";

const CLEAN = `version: 1
runner: local   # café
agent: codex
install: npm ci
check: npm test
tracker: github
budget: 7.50
sandbox:
  env: [MY_KEY]
`;
const LOCAL = {
  agent: "codex",
  install: "npm ci",
  check: "npm test",
  sandbox: { env: ["MY_KEY"], hosts: [], write: [] },
  budget: 7.5,
  overage: "wait",
  tracker: "github",
};
const TONIGHT = "tonight.afk.yaml";
const NIGHT = "night: 2027-01-14\nprds:\n";

const parent = mkdtempSync(join(tmpdir(), "afk-settings-"));
afterAll(() => rmSync(parent, { recursive: true }));
function repoWith(files) {
  const root = mkdtempSync(join(parent, "repo-"));
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytes);
  }
  return {
    root,
    readConfigFile: (path) => readConfigFile(root, path),
    has: async (path) => existsSync(join(root, path)),
    checkout: workingTree(root),
    email: async () => "me@example.com",
  };
}
const configWith = (text, files = {}) => loadConfig(repoWith({ "afk.yaml": text, ...files }));
const words = ({ summary, detail, fix }) => [summary, detail, fix].join(" ");

test.each([
  ["as written", CLEAN],
  ["with a BOM and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["in UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["with capitals", CLEAN.replace(/^ *\w|local|codex|github/gm, (text) => text.toUpperCase())],
  ["with smart quotes", CLEAN.replace(/npm test|codex/g, "“$&”")],
  ["with a dollar sign", CLEAN.replace("7.50", "$7.50")],
  ["with settings left empty", `${CLEAN}notify:\noverage: ~\n`],
])("afk.yaml means the same %s", async (_, bytes) => {
  const { defaults, local, problems } = await configWith(bytes);
  expect([defaults.runner, local, problems]).toEqual(["local", LOCAL, []]);
});

test.each([
  ['check: sh -c "make test"', { check: 'sh -c "make test"' }],
  [`check: '"a b" -x "c"'`, { check: '"a b" -x "c"' }],
  ["check: true", { check: "true" }],
  ["check: None\ninstall: none", { check: null, install: undefined }],
  ["check: |\n  make lint\n  make test\n", { check: "set -e\nmake lint\nmake test" }],
  ["check: >\n  make\n  test\n", { check: "make test" }],
  ["agent: [My-Agent, --depth, 007, 'a \"b\"']", { agent: ["My-Agent", "--depth", "007", 'a "b"'] }],
  ["sandbox: off", { sandbox: "off" }],
  ["sandbox: false", { sandbox: "off" }],
  ["sandbox:", { sandbox: { env: [], hosts: [], write: [] } }],
])("%j is read as it is meant", (text, local) =>
  expect(parseSettingsFile(text)).toMatchObject({ local, problems: [] }),
);

test.each([
  ["chek: make", 2, /Did you mean check/],
  ["prds: [1]", 2, /Move it to tonight.afk.yaml/],
  ["hosts: [a.example]", 2, /Indent it under sandbox/],
  ["sandbox:\n  env: []\n  budget: 3", 4, /not part of sandbox/],
  ["sandbox: of", 2, /Write on or off/],
  ["sandbox:\n  hosts:\n    - https://a.example/v1", 4, /not a host name/],
  ["sandbox: { env: [KEY=1] }", 2, /Give only the name/],
  ["sandbox: { env: KEY }", 2, /wrong form.*env: \[NAME\]/],
  ["runner: cloud", 2, /"cloud" for runner.*Write local\b.* routines/],
  ["tracker: jira", 2, /markdown, github, spec-kit, openspec or kiro/],
  ["mend: true", 2, /belongs to one PRD.*tonight.afk.yaml.*mend: true/],
  ["env: {TZ=UTC}", 2, /wrong form/],
  ["unlock: true", 2, /a switch, not a path/],
  ["agent: cluade", 2, /Did you mean claude/],
  ["agent: aider --yes", 2, /as a list/],
  ["agent: []", 2, /wrong form/],
  ["check: [npm, test]", 2, /wrong form/],
  ["check: ! grep TODO src", 2, /needs quotes/],
  ["check:\n  make lint\n  make test", 2, /joins the lines/],
  ["check: a\nCheck: b", 3, /twice/],
  ["check: echo a: b", 2, /not valid YAML.*quotes around a command/s],
  ["budget: 1,000", 2, /not an amount/],
  ["budget: 0", 2, /above 0/],
  ["nights: 8", 2, /1 to 7/],
  ["timezone: Berlin", 2, /Europe\/Berlin/],
])("%j is reported with its line", (rest, line, message) => {
  const { problems } = readSettingsFile(() => `version: 1\n${rest}\n`);
  expect(problems.map(words)).toEqual([expect.stringMatching(message)]);
  expect(problems[0].source).toMatchObject({ file: "afk.yaml", line });
});

test("no edit gives an unexplained failure", () => {
  const junk = fc.constantFrom(..."\n\t :-#&*![]{}\"'|>?%,", "\n? ", "!!set ", "!!binary ", "<<: ", "&a ", "*a ");
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(CLEAN.length), fc.nat(12), junk), { maxLength: 4 }), (edits) => {
      const text = edits.reduce((old, [at, cut, put]) => old.slice(0, at) + put + old.slice(at + cut), CLEAN);
      expect(
        readSettingsFile(() => text)
          .problems.map(words)
          .join(),
      ).not.toContain("Unexpected failure");
    }),
    { seed: 7, numRuns: 500 },
  );
});

describe("the repo's config", () => {
  const DOC = { "docs/agents/issue-tracker.md": "# Issue tracker: Local Markdown\n" };
  const SCRATCH = { ".scratch/a/PRD.md": "# A\n" };

  test.each([
    ["tracker: github", DOC, "github"],
    ["", { "docs/agents/issue-tracker.md": "# Issue tracker: GitHub\n", ...SCRATCH }, "github"],
    ["runner: local", SCRATCH, "markdown"],
    ["runner: local", { ...SCRATCH, "openspec/project.md": "" }, "markdown"],
    ["runner: local", { "specs/001-a/tasks.md": "" }, "spec-kit"],
    ["runner: local", { "specs/001-a/tasks.md": "", "openspec/project.md": "" }, undefined],
    ["", { "docs/agents/issue-tracker.md": "# Issue tracker: Kiro\n" }, "kiro"],
    ["", { "docs/agents/issue-tracker.md": "# Issues\n\nWe plan with OpenSpec. Issues are on GitHub.\n" }, "github"],
    ["runner: local", {}, undefined],
    ["tracker: githb", DOC, undefined],
    ["traker: github", SCRATCH, undefined],
    ["traker: github", {}, undefined],
    ["tracker: [", DOC, undefined],
  ])("with %j its tracker is found, or a problem is (%#)", async (text, files, tracker) => {
    const config = await configWith(text, files);
    expect([config.tracker, config.trackerProblems.length]).toEqual([tracker, tracker ? 0 : 1]);
  });

  test("the local runner needs a check, and nothing in docs/agents", async () => {
    const problemsOf = async (text) =>
      (await RUNNERS.local.checks(await configWith(text, SCRATCH))).flatMap(({ problems }) => problems).map(words);
    expect(await problemsOf("check: none")).toEqual([]);
    expect(await problemsOf("runner: local")).toEqual([expect.stringContaining("needs a check")]);
  });

  test("a repo that is set up for the cloud is not told to switch its runner", async () => {
    const files = { ...DOC, "docs/agents/remote-env.md": "- environment_id: env_01\n" };
    const [problem, ...more] = (await loadConfig(repoWith(files))).localProblems;
    expect([problem.command, words(problem), more]).toEqual([
      undefined,
      expect.stringContaining("check: npm test"),
      [],
    ]);
  });

  test("one mistake leaves no local settings, since it may be in the sandbox's", async () => {
    expect(await configWith(CLEAN.replace("sandbox", "sandbx"))).toMatchObject({
      local: undefined,
      defaults: { runner: "local" },
    });
  });
});

describe("defaults", () => {
  const DEFAULTS = "runner: local\ntimezone: Asia/Tokyo\nwindow: 22:00-07:00\nmodel: opus\nnights: 2\n";
  const repo = (tonight) => repoWith({ "afk.yaml": DEFAULTS, [TONIGHT]: tonight });
  const inForce = async (where) => ({ ...(await settingsInForce(where, await loadConfig(where))) });

  test.each([
    ["", { runner: "local", claims: "ledger", timezone: "Asia/Tokyo", model: "opus", nights: 2 }],
    ["runner: routines\nnights: 1", { runner: "routines", claims: "tracker", nights: 1 }],
    ["window: { end: 6am }\ntimezone: UTC", { window: { start: "22:00", end: "06:00" }, timezone: "UTC" }],
  ])("a selection with %j takes the rest from afk.yaml", async (text, expected) => {
    const where = repo(`${NIGHT}owner: me@example.com\n${text}`);
    expect(readSelection(where.root, TONIGHT)).toMatchObject({ selection: expected, problems: [] });
    expect(await inForce(where)).toMatchObject(expected);
  });

  test("a teammate's selection leaves afk.yaml in force", async () => {
    const theirs = repo(`${NIGHT}owner: them@example.com\nrunner: routines\nmodel: haiku\ntimezone: UTC`);
    expect(await inForce(theirs)).toMatchObject({ runner: "local", model: "opus", timezone: "Asia/Tokyo" });
  });

  test("afk.yml is named, and not passed over", async () => {
    const { problems, trackerProblems } = await loadConfig(repoWith({ "afk.yml": DEFAULTS }));
    expect([problems, trackerProblems]).toMatchObject(Array(2).fill([{ fix: "Rename it to afk.yaml." }]));
  });

  test("a selection that cannot be read leaves afk.yaml in force", async () => {
    expect(await inForce(repo("prds: ["))).toMatchObject({ runner: "local", timezone: "Asia/Tokyo" });
    expect(await inForce(repoWith({}))).toMatchObject({ runner: "routines", claims: "tracker", connectors: "none" });
  });
});

describe("an edit", () => {
  test("keeps comments, spacing and line ends", () => {
    const before = "# Ours\r\nRunner:   routines    # why\r\ninstall:\r\ncheck: |\r\n  a\r\n  b\r\nbudget: 3";
    expect(withValues(before, { runner: "local", install: "make", check: "c", agent: ["a", "-b"] })).toBe(
      "# Ours\r\nrunner: local    # why\r\ninstall: make\r\ncheck: c\r\nbudget: 3\r\nagent: [a, -b]\r\n",
    );
  });

  test("keeps any word as text, in any layout", () => {
    const piece = fc.constantFrom("a", ": ", " #", "\n", '"', "'", "[", "]", ",", "- ", "! ", "*", "\\", "null");
    const word = fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join(""));
    const layout = fc.constantFrom("", "---\n", "  budget: 3\n", '{ "budget": 3 }\n', "agent:\n  - old\nbudget: 3\n");
    fc.assert(
      fc.property(layout, word, (before, text) => {
        const check = `x${text.replaceAll("\n", "")}x`;
        const edited = parseSettingsFile(withValues(before, { agent: ["sh", text], check }));
        expect(edited).toMatchObject({ local: { agent: ["sh", text], check }, problems: [] });
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

test.each([
  [
    "env: { TZ: UTC, PORT: 080, Mixed_1: 'a \"b\"', EMPTY: }\nsign: No",
    { env: { TZ: "UTC", PORT: "080", Mixed_1: 'a "b"', EMPTY: "" }, sign: false },
    [],
  ],
  ["env: { LD_PRELOAD: ./a.so, A-B: c, KEY: $KEY }", {}, [/cannot set LD_PRELOAD/, /not the name/, /KEY is not plain/]],
  ["env: [TZ]\nsign: maybe", {}, [/env has the wrong form/, /Unknown value "maybe" for sign/]],
])("env and sign: %j", (text, settings, summaries) => {
  const { local, problems } = parseSettingsFile(text);
  expect(local).toMatchObject(settings);
  expect(problems.map(({ summary }) => summary)).toEqual(summaries.map((summary) => expect.stringMatching(summary)));
});

test.each([
  ['["@CodeRabbitAI", "cursor[bot]"]', ["coderabbitai", "cursor"], []],
  ["coderabbitai", ["coderabbitai"], []],
  ["[]", [], []],
  ["none", [], []],
  ["coderabbitai, cursor", [], [expect.stringContaining("is no name of a bot")]],
])("bots: %s", (given, bots, problems) => {
  const file = parseSettingsFile(`bots: ${given}\n`);
  expect([file.local.bots, file.problems.map(({ summary }) => summary)]).toEqual([bots, problems]);
});
