import { describe, expect, test } from "vitest";
import { answerEntry, finishEntry, missEntry, placeEntries, releaseEntry, startEntry } from "../../src/ledger/edits.ts";
import { parseLedger } from "../../src/ledger/format.ts";
import { runsIn } from "../../src/ledger/ledger.ts";
import { REPORT_BYTES } from "../../src/model/entry.ts";

const NIGHT = "2027-01-14";
const PATH = `.afk-runs/${NIGHT}/012.md`;
const STARTED = Date.parse("2027-01-15T01:08:00Z");
const ENDED = Date.parse("2027-01-15T01:49:00Z");
const build = { branch: "feature/012-gift-cards", todo: [], checks: [] };
const booked = { id: "012", title: "Gift cards", slot: "2027-01-15T01:07:00Z", trigger: "local_a", assignment: build };
const success = {
  outcome: "success",
  closed: ["01"],
  needsInfo: [],
  left: [],
  questions: [],
  startedAt: STARTED,
  endedAt: ENDED,
};

/** A ledger in memory. Each edit but a booking is made twice, and the second must change nothing. */
function ledger(files = new Map()) {
  const take = (changes) => {
    for (const { path, after } of changes) files.set(path, after);
  };
  const self = {
    files,
    state: () => parseLedger(files),
    entry: () => self.state().entries[0],
    place(booking = {}) {
      take(placeEntries(self.state(), NIGHT, [{ ...booked, ...booking }]));
      return self;
    },
    edit(edit, ...args) {
      take(edit(self.entry(), ...args));
      expect(edit(self.entry(), ...args)).toEqual([]);
      return self;
    },
    release: (options) => self.edit((entry) => releaseEntry(self.state(), entry, { dropRow: false, ...options })),
  };
  return self;
}

test("a local run, from its booking to its answer", () => {
  const night = ledger().place({ fingerprints: { "01": "aa" } });
  night.edit(startEntry, { at: STARTED, fingerprints: { "01": "bb" } });
  expect(night.entry()).toMatchObject({ phase: "working", startedAt: STARTED, assignment: build });
  const question = { slice: "02", question: "Billing or shipping?" };
  night.edit(finishEntry, {
    ...success,
    ...{ outcome: "halt-3d", cause: "question", pr: "https://github.com/acme/shop/pull/5", checked: "0abc" },
    ...{ needsInfo: ["02"], left: ["02", "03"], questions: [question], tokens: 1200, dollars: 0.1 + 0.2 },
    rca: "Two rates.\n\nWhich?",
  });
  night.edit(answerEntry, { ...question, answer: "Billing." }).release({ stamp: "2027-01-15", haltsInLedger: true });
  expect(night.files.get(PATH)).toBe(`PRD: 012 — Gift cards
trigger: local_a   slot: 2027-01-15T01:07:00Z   routine: -
claim: tracking
outcome: halt-3d
pr: https://github.com/acme/shop/pull/5
slices-closed: #01
branch: feature/012-gift-cards
todo: -
fingerprints: {"01":"bb"}
started: 2027-01-15T01:08:00Z
slices-needs-info: #02
slices-left: #02, #03
cause: question
questions: [{"slice":"02","question":"Billing or shipping?"}]
checked: 0abc
tokens: 1200
dollars: 0.3
answers: [{"slice":"02","question":"Billing or shipping?","answer":"Billing."}]
halts-in-ledger: yes
rca: |
  Two rates.
  ${""}
  Which?
run-ts: 2027-01-15T01:49:00Z
reconciled: 2027-01-15
`);
  expect(night.entry()).toMatchObject({
    cause: "question",
    startedAt: STARTED,
    endedAt: ENDED,
    dollars: 0.3,
    haltsInLedger: true,
  });
});

test("a run that goes on after a kill keeps its first start", () => {
  const night = ledger().place().edit(startEntry, { at: STARTED }).edit(startEntry, { at: ENDED });
  expect(night.entry().startedAt).toBe(STARTED);
});

test("a move rewrites the assignment, and one to /afk-worker leaves its eight lines", () => {
  const assignment = {
    ...build,
    todo: ["red-ci", "review"],
    after: "011",
    checks: ["e2e, slow"],
    reviewsUpTo: STARTED,
    onDemand: true,
  };
  const night = ledger().place({ assignment, fingerprints: { "01": "aa" } });
  expect(night.entry().assignment).toEqual(assignment);
  expect(night.place().entry()).toMatchObject({ assignment: { after: undefined, todo: [] }, fingerprints: undefined });
  const plain = { assignment: undefined };
  expect(night.place(plain).files).toEqual(ledger().place(plain).files);
  expect(night.files.get(PATH).match(/\n/g)).toHaveLength(8);
});

test("a branch that a model notes is no assignment, and a damaged field is left out", () => {
  const text = 'claim: done\nbranch: feature/x\nquestions: [{"question\nfingerprints: [1]\ntokens: many\ncause: fate\n';
  expect(ledger(new Map([[PATH, text]])).entry()).toMatchObject({
    ...{ phase: "ended", assignment: undefined, questions: [] },
    ...{ fingerprints: undefined, tokens: undefined, cause: undefined },
  });
});

test("a missed run keeps its row and its reason, also where it had taken its claim", () => {
  const night = ledger().place().edit(startEntry, { at: STARTED }).edit(missEntry, "The machine slept from 03:10.");
  expect(night.entry()).toMatchObject({
    phase: "released",
    listed: true,
    reconciled: false,
    missed: "The machine slept from 03:10.",
  });
});

test("answers are kept by slice, and a reconciled run can be dismissed", () => {
  const night = ledger().place().edit(finishEntry, success).release({ stamp: "2027-01-15" });
  for (const [slice, answer] of [
    ["01", "a"],
    [undefined, "b"],
    ["01", "c"],
  ])
    night.edit(answerEntry, { slice, question: "?", answer });
  night.release({ stamp: "2027-02-01", dismissed: true });
  expect(night.entry().answers.map(({ answer }) => answer)).toEqual(["c", "b"]);
  expect([night.entry().dismissed, night.entry().text]).toEqual([
    true,
    expect.stringContaining("reconciled: 2027-01-15\n"),
  ]);
});

describe("booking a PRD again in the same night", () => {
  test.each([
    ["ended", (night) => night.edit(finishEntry, success)],
    ["missed", (night) => night.edit(missEntry, "Asleep")],
    ["given up under way", (night) => night.edit(startEntry, { at: STARTED }).release({ stamp: NIGHT })],
  ])("keeps a run that was %s", (_name, end) => {
    const night = end(ledger().place());
    const before = night.files.get(PATH);
    night.place({ trigger: "local_b" });
    expect(night.files.get(`.afk-runs/${NIGHT}/earlier/012.1.md`)).toBe(before);
    expect(night.files.get(PATH)).toBe(ledger().place({ trigger: "local_b" }).files.get(PATH));
    expect(night.state().past).toMatchObject([{ id: "012", night: NIGHT, trigger: "local_a", earlier: true }]);
  });

  test("keeps nothing of a booking that was cancelled", () => {
    const night = ledger().place().release({ stamp: NIGHT, dropRow: true }).place({ trigger: "local_b" });
    expect(night.state()).toMatchObject({ past: [], entries: [{ phase: "scheduled", reconciled: false }] });
  });

  test("keeps a dozen in order, and releasing one leaves the row of the last", () => {
    const night = ledger();
    const triggers = Array.from({ length: 12 }, (_, n) => `local_${n}`);
    for (const trigger of triggers) night.place({ trigger }).edit(finishEntry, success);
    const state = night.state();
    expect(runsIn(state).map(({ trigger }) => trigger)).toEqual(triggers);
    const changes = releaseEntry(state, state.past[0], { stamp: NIGHT, dropRow: true });
    expect(changes.map(({ path }) => path)).toEqual([state.past[0].path]);
  });
});

describe("any text stays text", () => {
  const PIECES = [
    ...[
      "\n",
      "\r",
      "\r\n",
      "\u2028",
      "\u0085",
      "\uFEFF",
      "\t",
      " ",
      "\0",
      '"',
      "\\",
      "-",
      "|",
      "**",
      "#",
      ",",
      "(",
      "é🙂",
    ],
    ...[
      "claim: scheduled",
      "reconciled: 2027-01-15",
      "outcome: success",
      "<<<<<<< HEAD",
      "trigger: trig_x",
      "none",
      "01-a",
    ],
  ];
  let seed = 1;
  const pick = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return PIECES[seed % PIECES.length];
  };

  test.each([
    ["as afk writes it", (text) => text],
    ["indented, with CRLF", (text) => text.replace(/^(.+)\n/gm, "  $1\r\n")],
  ])("in an entry %s", (_name, saved) => {
    for (let round = 0; round < 200; round++) {
      const text = Array.from({ length: 1 + (round % 6) }, pick).join("");
      const assignment = { branch: text, todo: [], after: text, checks: [text] };
      const said = {
        closed: [text],
        needsInfo: [text],
        left: [text],
        questions: [{ slice: text, question: text }],
        checked: text,
      };
      const answer = { slice: text, question: text, answer: text };
      const night = ledger().place();
      night.files.set(PATH, saved(night.files.get(PATH)));
      night.edit(startEntry, { at: STARTED, assignment, fingerprints: { [text]: text } });
      night.edit(finishEntry, { ...success, ...said, outcome: "halt-3d", rca: text }).edit(answerEntry, answer);
      expect(night.entry()).toMatchObject({
        ...{ ...said, assignment, answers: [answer], fingerprints: { [text]: text } },
        ...{ phase: "ended", outcome: "halt-3d", trigger: "local_a", reconciled: false, endedAt: ENDED },
      });
      const letters = (words = "") => words.replace(/[\s\0]/g, "");
      expect(letters(night.entry().rca)).toBe(letters(text));
      expect(ledger().place().edit(missEntry, text).entry()).toMatchObject({ phase: "released", missed: text });
    }
  });

  test("a long report keeps its start and its end", () => {
    const rca = `The cause.\n${"FAIL\n".repeat(50_000)}The question.`;
    const entry = ledger()
      .place()
      .edit(finishEntry, { ...success, rca })
      .entry();
    expect(entry.rca).toMatch(/^The cause\.\n.*bytes cut.*\nThe question\.$/s);
    expect(entry.rca.length).toBeLessThanOrEqual(REPORT_BYTES);
  });
});

test("a release keeps a result that only GitHub told, and replaces none", () => {
  const halt = { outcome: "halt-3d", needsInfo: ["1101"], rca: "Which rate?" };
  const night = ledger().place({ assignment: undefined }).release({ stamp: NIGHT, result: halt });
  expect(night.entry()).toMatchObject({ ...halt, phase: "ended", reconciled: true });
  night.release({ result: { outcome: "success", needsInfo: [] } });
  expect(night.entry().outcome).toBe("halt-3d");
});
