import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { AfkError } from "../../src/core/diagnostics.ts";
import { machineZone } from "../../src/core/zone.ts";
import { findByName, unknownPrd } from "../../src/model/names.ts";
import { MAX_BYTES, SELECTION_FILE } from "../../src/settings/files.ts";
import { generateSelection } from "../../src/settings/init/generate.ts";
import { parseSelection, readSelection } from "../../src/settings/selection/read.ts";
import { readNightOption, readTime, readZone } from "../../src/settings/selection/values.ts";

const CLEAN = `version: 1
night: 2027-01-14
timezone: America/New_York
window:
  start: "22:00"
  end: "07:00"
connectors: keep
prds:
  - "041"   # Café search
  - "023"
`;
const HEADER = {
  night: "2027-01-14",
  timezone: "America/New_York",
  window: { start: "22:00", end: "07:00" },
  connectors: "keep",
  claims: "tracker",
  runner: "routines",
};
const MEANING = { file: SELECTION_FILE, ...HEADER, prds: ["041", "023"] };
const NIGHT = "night: 2027-01-14\n";

const parse = (text) => parseSelection(text, SELECTION_FILE);
const words = ({ summary, detail, fix, command }) => [summary, detail, fix, command].join(" ");
function refusal(act) {
  try {
    act();
  } catch (error) {
    expect(error).toBeInstanceOf(AfkError);
    return error.diagnostics[0];
  }
  throw new Error("It was accepted");
}

const root = mkdtempSync(join(tmpdir(), "afk-selection-"));
afterAll(() => rmSync(root, { recursive: true }));
function read(bytes) {
  writeFileSync(join(root, SELECTION_FILE), bytes);
  return readSelection(root, SELECTION_FILE);
}

describe("a file means the same", () => {
  const window = (text) => CLEAN.replace(/window:\n.*\n.*/, `window: ${text}`);
  test.each([
    ["as written", CLEAN],
    ["with a BOM and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
    ["with CR line ends", CLEAN.replaceAll("\n", "\r")],
    ["in UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
    ["with a Latin-1 comment", Buffer.from(CLEAN, "latin1")],
    ["in capitals", CLEAN.toUpperCase()],
    ["without quotes", CLEAN.replaceAll('"', "")],
    ["with smart quotes on times", CLEAN.replace(/"(\d\d:00)"/g, "“$1”")],
    ["with no-break spaces", CLEAN.replaceAll(" ", "\u00A0")],
    ["with time_zone and a space in its name", CLEAN.replace("timezone", "time_zone").replace("New_", "New ")],
    ["with a slashed date", CLEAN.replace("2027-01-14", "2027/1/14")],
    ["with settings left empty", `---\n${CLEAN}model:\nclaims: ~\n`],
    ["with a one-line window", window("22:00-07:00")],
    ["with a spoken window", window("10 PM to 7 a.m.")],
    ["as JSON", JSON.stringify({ ...HEADER, version: 1, prds: MEANING.prds })],
  ])("%s", (_, bytes) => {
    const { selection, problems } = read(bytes);
    expect([selection, problems]).toEqual([MEANING, []]);
  });
});

test.each(["prds:", "prds: []", "prds: null", 'prds:\n  #- "041"'])("%j selects nothing, with the defaults", (prds) => {
  const { selection, problems } = parse(NIGHT + prds);
  const defaults = { timezone: machineZone(), window: { start: "20:00", end: "08:00" }, connectors: "none" };
  expect([selection, problems]).toEqual([{ ...MEANING, ...defaults, prds: [] }, []]);
});

test.each([
  ["8:00", "08:00"],
  ["8pm", "20:00"],
  ["8:30 PM", "20:30"],
  ["12am", "00:00"],
  ["12pm", "12:00"],
  ["20.15", "20:15"],
  ["20:00:00", "20:00"],
  ["24:00", "00:00"],
  ["Midnight", "00:00"],
])("the time %s is %s", (typed, time) => expect(readTime(typed)).toBe(time));

test.each(["25:00", "8:60", "13pm", "0am", "2000", "20", "late", ""])("%j is not a time", (typed) => {
  expect(refusal(() => readTime(typed)).summary).toMatch(/not a time/);
});

test("an item may have a model and a note, whose quotes stay", () => {
  const { selection, problems } = parse(
    `${NIGHT}prds:\n  - PRD: 041\n    note: Keep "/old"\n  - { prd: 7, model: opus }\n  - 9`,
  );
  expect([selection.prds, problems]).toEqual([["041", "7", "9"], []]);
  expect(selection.wishes).toEqual({ "041": { note: 'Keep "/old"' }, 7: { model: "opus" } });
});

// The 14th is a Thursday.
test.each([
  ["14T17:00", "tonight", "ahead", "14"],
  ["14T17:00", "Tomorrow", "ahead", "15"],
  ["15T00:30", "tomorrow", "ahead", "15"],
  ["15T09:00", "tomorrow", "ahead", "16"],
  ["14T17:00", "thursday", "ahead", "14"],
  ["14T17:00", "Wed", "ahead", "20"],
  ["14T17:00", "wednesday", "back", "13"],
  ["15T09:00", "yesterday", "back", "14"],
  ["14T17:00", "2027-1-30", "back", "30"],
])("on the %s, --night %s looking %s is the %sth", (now, typed, looking, day) => {
  const settings = { timezone: "UTC", window: { start: "20:00", end: "08:00" } };
  expect(readNightOption(typed, Date.parse(`2027-01-${now}Z`), settings, looking)).toBe(`2027-01-${day}`);
});

test("a zone keeps the name that was typed", () => {
  expect(["Asia/Kolkata", "Asia/Kathmandu", "utc"].map(readZone)).toEqual(["Asia/Kolkata", "Asia/Kathmandu", "UTC"]);
});

describe("a mistake is reported with its line", () => {
  test.each([
    ["prds: []\nspacing: 1h", 3, /spacing.*two hours.*usage cap/],
    ["prds: []\nTimezon: UTC", 3, /Did you mean timezone/],
    ["prds: []\ncolour:", 3, /Unknown key "colour"/],
    ["prds: []\n__proto__: x", 3, /Unknown key/],
    ["prds: []\nstart: 8pm", 3, /under window/],
    ["prds: []\nwindow:\n  start: 8pm\n  ends: 8am", 5, /Did you mean end/],
    ["prds: []\nwindow:\n  end: 8", 4, /morning or evening.*8am or 8pm/],
    ["prds: []\nwindow: 8pm", 3, /22:00-07:00/],
    ["prds: []\nwindow: [8pm, 8am]", 3, /window.*wrong form/],
    ["prds: []\ntimezone: America/New_Yrok", 3, /Did you mean America\/New_York/],
    ["prds: []\ntimezone: Berlin", 3, /Did you mean Europe\/Berlin/],
    ["prds: []\ntimezone: BST", 3, /abbreviation/],
    ["prds: []\nconnectors: all", 3, /none or keep/],
    ["prds: []\nversion: 0", 3, /Write 1\./],
    ["prds: []\nPRDs: [1]", 3, /twice/],
    ["prds:\n  - 41\n  - #23\n  - 58", 4, /Write - "#23"/],
    ["prds:\n  -\n  - 58", 3, /names no PRD/],
    ["prds:\n  - 41: Search", 3, /not a PRD's name/],
    ["prds:\n  - prd: 41\n    modle: opus", 4, /Did you mean model/],
    ["prd: [41]", 2, /Did you mean prds/],
    ["prds:\n  - { id: 41 }", 3, /not a PRD's name/],
    ["prds:\n  - { prd: 41, inspector: none }", 3, /Move it to afk.yaml/],
    ["prds:\n  - { note: Hello }", 3, /not a PRD's name/],
    ["prds:\n  - { prd: 41, note: [a] }", 3, /note is not text/],
    ["prds: []\nnote: Hello", 3, /belongs to one PRD/],
    ["prds: []\ncheck: make", 3, /Move it to afk.yaml/],
    ["prds: []\nnights: 8", 3, /1 to 7/],
    ["prds: []\nowner: Some One", 3, /not an email/],
    ["prds: 41, 23", 2, /not a list/],
    ["prds: &a [*a]", 2, /not a PRD's name/],
    ["", 1, /no prds/],
  ])("%j", (rest, line, message) => {
    const { problems } = parse(NIGHT + rest);
    expect(problems.map(words)).toEqual([expect.stringMatching(message)]);
    expect(problems[0].source).toEqual({ file: SELECTION_FILE, line, text: (NIGHT + rest).split("\n")[line - 1] });
  });

  test("all at once, and the other PRDs keep their lines", () => {
    const { selection, problems, sourceOf } = parse(`timezone: Mars\n${NIGHT}prds:\n  - #1\n  - 023\ngap: 1h\n`);
    expect(problems.map(({ source }) => source.line)).toEqual([1, 4, 6]);
    expect([selection.prds, sourceOf(0).line, sourceOf("night").line]).toEqual([["023"], 5, 2]);
  });

  test("1,000 PRDs are the limit", () => {
    const list = (n) => parse(`${NIGHT}prds:\n${"  - 1\n".repeat(n)}`);
    expect(list(1000).problems).toEqual([]);
    expect([list(1001).problems.map(words), list(1001).selection.prds]).toEqual([[expect.stringMatching(/1,000/)], []]);
  });
});

describe("a file with nothing usable is refused", () => {
  const bomb = [..."abcdefghi"].map(
    (key, i, keys) => `${key}: &${key} [${Array(9).fill(i ? `*${keys[i - 1]}` : "x")}]`,
  );
  test.each([
    ["empty", "# nothing\n", /empty/],
    ["a bare list", "- 41\n", /not a selection/],
    ["an open quote", `${NIGHT}prds:\n  - "41\n`, /not valid YAML/],
    ["tabs", `${NIGHT}prds:\n\t- 41\n`, /Indent with spaces/],
    ["two documents", `${CLEAN}---\n${CLEAN}`, /more than one/],
    ["a merge conflict", `<<<<<<< HEAD\n${CLEAN}=======\n${CLEAN}>>>>>>> main\n`, /merge conflict/],
    ["a code fence", "```yaml\nnight: 2027-01-14\n```\n", /code fence/],
    ["no night", "prds: []", /no night/],
    ["an empty night", "night:\nprds: []", /no night/],
    ["a day that does not exist", "night: 2027-02-30\nprds: []", /not a date/],
    ["a date that could be either way round", "night: 01/02/2027\nprds: []", /year first/],
    ["a newer version", "version: 2\nnights: []", /Upgrade afk/],
    ["aliases that multiply", NIGHT + bomb.join("\n"), /alias/],
    ["deep nesting", `${NIGHT}prds: ${"[".repeat(9000)}`, /not valid YAML/],
    ["countless aliases", `${NIGHT}prds:\n${"- &a x\n- *a\n".repeat(50_000)}`, /at most 1,000 PRDs/],
    ["too large", `${CLEAN}#${"x".repeat(MAX_BYTES)}`, /over 1 MB/],
  ])("%s", (_, text, message) => expect(words(refusal(() => read(text)))).toMatch(message));

  test("a missing file, and a folder", () => {
    mkdirSync(join(root, "folder"));
    expect(refusal(() => readSelection(root, "other.yaml")).command).toBe("afk init");
    expect(refusal(() => readSelection(root, "folder")).summary).toMatch(/not a file/);
  });

  test("no edit gives anything but a selection or a diagnostic", () => {
    const junk = fc.constantFrom(..."\n\t :-#&*![]{}\"'|>?%,", "\n? ", "!!set ", "!!binary ", "<<: ", "&a ", "*a ");
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(CLEAN.length), fc.nat(12), junk), { maxLength: 4 }), (edits) => {
        const text = edits.reduce((old, [at, cut, put]) => old.slice(0, at) + put + old.slice(at + cut), CLEAN);
        try {
          expect(parse(text).selection.night).toMatch(/^2027-/);
        } catch (error) {
          if (!(error instanceof AfkError)) throw error;
        }
      }),
      { seed: 7, numRuns: 1000 },
    );
  });
});

describe("names", () => {
  const prds = [{ id: "023", folder: "023-billing" }, { id: "041", folder: "041-search" }, { id: "Café-login" }];

  test.each([
    "23",
    "023",
    "0023",
    "#23",
    "“#23”",
    "PRD 23",
    "023-billing",
    "023-Billing/",
    ".scratch/023-billing/PRD.md",
  ])("%s is 023", (name) => expect(findByName(name, prds)?.id).toBe("023"));

  test.each(["2", "230", "0", "023-search", "23.0", "#", ""])("%j is no PRD", (name) => {
    expect(findByName(name, prds)).toBeUndefined();
  });

  test("an id with no number ignores case and Unicode form", () => {
    expect(findByName("cafe\u0301-LOGIN", prds)).toBe(prds[2]);
  });

  test("an exact id wins, and a number that fits two names neither", () => {
    const twins = [{ id: "023" }, { id: "23" }];
    expect(["23", "#023", "0023"].map((name) => findByName(name, twins)?.id)).toEqual(["23", "023", undefined]);
  });

  test("a misspelt folder gets a suggestion, and a wrong number does not", () => {
    expect(unknownPrd("041 Search re-indexing", prds).fix).toMatch(/Did you mean 041-search/);
    expect(unknownPrd("cafe-logn", prds).fix).toMatch(/Did you mean Café-login/);
    expect(unknownPrd("024", prds).fix).not.toMatch(/Did you mean/);
    expect(unknownPrd("anything", []).summary).toBe('Unknown PRD "anything"');
  });
});

describe("a generated file", () => {
  const candidate = (id, text, slices = 1) => ({
    id,
    title: text,
    stale: false,
    slices: Array(slices).fill({ id: text, title: text, verifyAfter: null, runs: false, waitsOn: [text] }),
    warnings: [{ code: "partial", message: text, where: text, fix: text }],
  });
  const generate = (selected, offered, header = HEADER) =>
    generateSelection(
      { header, defaults: {}, choice: { selected, offered }, wishes: new Map() },
      "../my repo/schema.json",
    );

  test("holds what was chosen, whatever the tracker's text says", () => {
    const piece = fc.constantFrom(
      '\n  - "9"',
      "\r- 9",
      "\u0085- 9",
      "\u2028",
      "\nclaims: ledger",
      "\u001b[2J",
      "---",
      "重",
    );
    const text = fc.array(fc.oneof(piece, fc.string({ unit: "binary" }))).map((pieces) => pieces.join(""));
    const id = fc.constantFrom("023", "null", "a: b", "x #y", 'say "hi" now', "[z]", "日本");
    fc.assert(
      fc.property(id, id, text, (first, second, title) => {
        const header = { ...HEADER, model: "a model: #1", claims: "ledger" };
        const file = generate([candidate(first, title)], [candidate(second, title)], header);
        const { selection, problems } = parse(file);
        expect([selection, problems]).toEqual([{ file: SELECTION_FILE, ...header, prds: [first] }, []]);
        expect(parse(file.replace("\n  #- ", "\n  - ")).selection.prds).toEqual([first, second]);
      }),
      { seed: 7, numRuns: 200 },
    );
  });

  test("stays under the size limit for a huge queue", () => {
    const prds = Array.from({ length: 6000 }, (_, n) => candidate(String(n), "重".repeat(80), 2));
    expect(read(generate(prds.slice(0, 1000), prds.slice(1000))).selection.prds).toHaveLength(1000);
  });
});
