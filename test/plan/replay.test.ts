import { describe, expect, test } from "vitest";
import { settleEntry } from "../../src/apply/reconcile.ts";
import { CLAIMS } from "../../src/claims/index.ts";
import { runState } from "../../src/history/state.ts";
import { parseLedger, withAuthor } from "../../src/ledger/format.ts";
import { UNASKED } from "../../src/plan/existing.ts";
import { planReconcile } from "../../src/plan/replay.ts";
import { entryText, NIGHT, REPO_URL, SLOTS } from "../kit/fixtures.mjs";

function planReplays(entries, prds, now, claims = "commits", untouched = undefined) {
  const { changes, notes } = planReconcile({
    existing: { entries, prds, claims: CLAIMS[claims], account: UNASKED },
    now,
    untouched,
  });
  return { replays: changes.map(({ replay }) => replay), notes };
}

const PR = `${REPO_URL}/pull/90`;
const after = (minutes) => Date.parse(SLOTS[0]) + minutes * 60_000;
const LATE = after(600);

const parse = (text, { night = NIGHT, mine = true } = {}) =>
  withAuthor(parseLedger(new Map([[`.afk-runs/${night}/001.md`, text]])).entries[0], () => ({ mine, at: 0 }));
const entry = (fields = {}, options = {}) =>
  parse(entryText({ id: "001", trigger: "trig_1", slot: SLOTS[0], ...fields }), options);
const slice = (id, more) => ({ id, open: true, ready: true, verifyAfter: "ci", ...more });
const prd = (more) => ({ id: "001", title: "One", role: "scheduled", problems: [], slices: [slice("01")], ...more });

const DONE = { claim: "done", outcome: "success", pr: PR };
const HALTED = { claim: "tracking", outcome: "halt-3d", "slices-needs-info": "#1, #02, #09", rca: "No schema." };

test.each([
  [{}, -60, "waiting"],
  [{}, 29, "waiting"],
  [{}, 30, "missed"],
  [{ claim: "tracking" }, -60, "missed"],
  [{ claim: "in-progress" }, 359, "running"],
  [{ claim: "in-progress" }, 361, "stuck"],
  [{ slot: "-" }, 600, "stuck"],
  [DONE, 1, "done"],
  [{ claim: "done", "slices-closed": "#01" }, 1, "done"],
  [{ claim: "done", outcome: "success" }, 1, "halted"],
  [{ outcome: "halt-3a" }, 1, "halted"],
  [{ outcome: "halt-3d", pr: PR }, 1, "halted"],
  [{ outcome: "refusal-1d" }, 1, "halted"],
  [{ outcome: "coverage-4b" }, 1, "halted"],
  [{ outcome: "halt-3e" }, 1, "stuck"],
  [{ outcome: "partial", pr: PR }, 1, "done"],
  [{ outcome: "gave-up" }, 1, "halted"],
])("%j, %i minutes after its slot, is %s", (fields, minutes, state) => {
  expect(runState(entry(fields), after(minutes))).toBe(state);
});

describe("replays", () => {
  const plan = (entries, parent = prd()) => planReplays(entries, [parent], LATE);
  const edits = (...args) => plan(...args).replays[0].edits.map(({ slice, state, quote }) => [slice?.id, state, quote]);

  test("the open slices that a halt lists get the RCA, and else the parent does", () => {
    const parent = prd({ slices: [slice("01"), slice("02", { open: false }), slice("03")] });
    expect(edits([entry(HALTED)], parent)).toEqual([
      ["01", "needs-info", "No schema."],
      [undefined, "released", undefined],
    ]);
    expect(edits([entry(HALTED)], prd({ slices: [] }))).toEqual([[undefined, "released", "No schema."]]);
  });

  test("an RCA that the worker posted is not posted again", () => {
    expect(edits([{ ...entry(HALTED), rcaPosted: true }]).map(([, , quote]) => quote)).toEqual([undefined, undefined]);
  });

  test("a parent keeps the claim of a later booking, also one made without the ledger", () => {
    const slot = "2027-01-16T01:07:00Z";
    const unchanged = [[undefined, undefined, undefined]];
    expect(edits([entry(DONE), entry({ slot, trigger: "trig_2" }, { night: "2027-01-15" })])).toEqual(unchanged);
    expect(edits([entry()], prd({ mark: { slot: Date.parse(slot), trigger: "trig_2" } }))).toEqual(unchanged);
  });

  test("what needs a person is named and left", () => {
    const unreadable = prd({ problems: [{ code: "unreadable", message: "It is too big", fix: "Shorten it" }] });
    for (const [{ replays, notes }, words] of [
      [plan([entry({}, { mine: false })]), /teammate/],
      [plan([entry({ claim: "in-progress" })]), /afk release 001/],
      [plan([parse("<<<<<<< HEAD\n")]), /cannot be read/],
      [plan([entry(DONE)], unreadable), /too big/],
    ]) {
      expect([replays, notes]).toEqual([[], [expect.stringMatching(words)]]);
    }
  });

  test("a run that was started by hand before its slot has its routine switched off", () => {
    expect(planReplays([entry(DONE)], [prd()], after(-60)).replays[0].disarm).toBe("trig_1");
    expect(plan([entry(DONE)]).replays[0].disarm).toBeUndefined();
  });

  test("an entry as a model wrote it gains the stamp and nothing else", () => {
    const text = `outcome:   halt-3d\r\nrca: |\r\n  reconciled: 2020-01-01\r\n  claim: scheduled\r\nclaim: tracking\r\nslot: ${SLOTS[0]}\r\n`;
    const state = { entries: [parse(text)], manifests: new Map() };
    const [change] = settleEntry(state, plan(state.entries).replays[0], "2027-01-15");
    expect(change.after).toBe(`${text}reconciled: 2027-01-15\r\n`);
  });
});
