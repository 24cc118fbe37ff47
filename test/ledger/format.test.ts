import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { oneLine } from "../../src/core/text.ts";
import { placeEntries, releaseEntry } from "../../src/ledger/edits.ts";
import { parseLedger } from "../../src/ledger/format.ts";

const NIGHT = "2027-01-14";
const PATH = `.afk-runs/${NIGHT}/023.md`;
const ROWS = `.afk-runs/${NIGHT}/_scheduled.md`;
const booking = {
  id: "023",
  title: "Retry webhooks",
  slot: "2027-01-15T01:07:00Z",
  trigger: "trig_A",
  url: "https://claude.ai/code/routines/trig_A",
};
const ROW = "023 · Retry webhooks · 2027-01-15T01:07:00Z · trig_A · https://claude.ai/code/routines/trig_A\n";
const FRESH = `PRD: 023 — Retry webhooks
trigger: trig_A   slot: 2027-01-15T01:07:00Z   routine: https://claude.ai/code/routines/trig_A
claim: scheduled
outcome: pending
pr: -
slices-closed: -
run-ts: -
reconciled: -
`;
const HALTED = FRESH.replace("scheduled", "tracking")
  .replace("pending", "halt-3d")
  .replace(
    "run-ts",
    "slices-needs-info:\n  - #02\nrca: |\n  ## Halt\n\n  claim: done\n  reconciled: 2020-01-01\nrun-ts",
  );

const parse = (files) => parseLedger(new Map(Object.entries(files)));
const read = (text) => parse({ [PATH]: text }).entries[0];
const after = (files, changes) => ({ ...files, ...Object.fromEntries(changes.map((c) => [c.path, c.after])) });
const place = (files, ...bookings) => after(files, placeEntries(parse(files), NIGHT, bookings));
const release = (files, options) => after(files, releaseEntry(parse(files), parse(files).entries[0], options));

describe("reading", () => {
  test.each([
    ["as afk writes it", FRESH],
    ["with a BOM and CRLF", `\uFEFF${FRESH.replaceAll("\n", "\r\n")}`],
    ["reordered", FRESH.trim().split("\n").reverse().join("\n")],
    ["with extra spaces", FRESH.replace(/^([\w-]+):(.*)/gm, "  $1 :  $2  ")],
    ["as a bold list", FRESH.replace(/^([\w-]+):/gm, "- **$1:**")],
    ["one field a line", FRESH.replaceAll("   ", "\n")],
    ["with no reconciled line", FRESH.replace("reconciled: -\n", "")],
    ["with a quoted, remarked value", FRESH.replace("claim: scheduled", 'Claim: "Scheduled"  # by afk')],
    ["with a block of its own", `${FRESH}notes: |\n  claim: done\n`],
  ])("a booking %s", (_name, text) => {
    const { title, trigger } = booking;
    const slot = Date.parse(booking.slot);
    expect(read(text)).toMatchObject({
      title,
      trigger,
      slot,
      phase: "scheduled",
      reconciled: false,
      pr: undefined,
      closed: [],
    });
  });

  test.each([
    ["claim: in-progress\noutcome: pending", { phase: "working" }],
    ["claim: In Progress", { phase: "working" }],
    ["claim: in-progress\noutcome: halt-3e", { phase: "ended", outcome: "halt-3e" }],
    ["claim: done\noutcome: pending", { phase: "ended", outcome: "success" }],
    ["claim: tracking\noutcome: pending\nrun-ts: -", { phase: "released" }],
    ["claim: tracking\nrun-ts: 2027-01-15T01:09:00Z", { phase: "working" }],
    ["claim: maybe", { phase: "broken" }],
    ["", { phase: "broken" }],
    ["<<<<<<< HEAD\nclaim: done\n=======\nclaim: scheduled\n>>>>>>> x", { phase: "broken" }],
    ["claim: done\npr: [#9](https://github.com/acme/shop/pull/9)", { pr: "https://github.com/acme/shop/pull/9" }],
    ["claim: done\nreconciled: -\nreconciled: 2027-01-15", { reconciled: true }],
    ["claim: done\nslices-closed: #01, #02 #03a", { closed: ["01", "02", "03a"] }],
    ["claim: done\nslices-closed: [01 02]", { closed: ["01", "02"] }],
    ["claim: done\nslices-closed: #dark-mode", { closed: ["dark-mode"] }],
    ["slices-needs-info:\n- #02 (3 tests, 4 fail)\n- issues/05-api.md — see #7", { needsInfo: ["02", "05"] }],
    ["trigger: -   slot: -   routine: -\nclaim: scheduled", { trigger: undefined, slot: undefined }],
  ])("%j", (text, expected) => expect(read(text)).toMatchObject(expected));

  test("ledger-like lines in an RCA are its text", () => {
    const rca = "## Halt\n\nclaim: done\nreconciled: 2020-01-01";
    expect(read(HALTED)).toMatchObject({
      phase: "ended",
      outcome: "halt-3d",
      needsInfo: ["02"],
      rca,
      reconciled: false,
    });
  });

  test("an RCA that is not indented ends at the next new field", () => {
    const text = "claim: tracking\noutcome: halt-3a\nrca: |\n## Halt\nCause: a cycle\noutcome: success\nrun-ts: -\n";
    expect(read(text)).toMatchObject({ outcome: "halt-3a", rca: "## Halt\nCause: a cycle\noutcome: success" });
  });

  test("the row stands in for what the entry lacks, and other files are passed over", () => {
    const { entries } = parse({ [PATH]: "claim: scheduled\n", [ROWS]: ROW, ".afk-runs/note": "x" });
    expect(entries).toMatchObject([
      { title: booking.title, trigger: "trig_A", slot: Date.parse(booking.slot), listed: true },
    ]);
  });

  test("long lines are read without backtracking", () => {
    for (const filler of [" ", "*", "a", "slot ", "trigger:", "#", "-", "·"]) {
      const long = filler.repeat(200_000);
      const text = ["", "PRD: ", "trigger: ", "pr: ", "slices-closed: ", "reconciled: "]
        .map((key) => `${key}${long}!`)
        .join("\n");
      expect(parse({ [PATH]: text, [ROWS]: long }).entries[0].phase).toBe("broken");
    }
  });
});

describe("editing", () => {
  test("a new booking has the exact format, and placing it again changes nothing", () => {
    const files = place({}, booking);
    expect(files).toEqual({ [PATH]: FRESH, [ROWS]: ROW });
    expect(placeEntries(parse(files), NIGHT, [booking])).toEqual([]);
  });

  test("a move keeps unknown lines and line ends, and puts the rows in slot order", () => {
    const crlf = `${FRESH}note: mine\n`.replaceAll("\n", "\r\n");
    const two = place({ [PATH]: crlf, [ROWS]: ROW }, { ...booking, id: "041", slot: "2027-01-15T03:07:00Z" });
    const moved = place(two, { ...booking, slot: "2027-01-15T05:07:00Z" });
    expect(moved[PATH]).toBe(crlf.replace("T01:07", "T05:07"));
    expect(moved[ROWS].match(/^\d+/gm)).toEqual(["041", "023"]);
  });

  test("a cancel can be booked again", () => {
    const cancelled = release(place({}, booking), { stamp: "2027-01-14", dropRow: true });
    const text = FRESH.replace("scheduled", "tracking").replace("reconciled: -", "reconciled: 2027-01-14");
    expect(cancelled).toEqual({ [PATH]: text, [ROWS]: "" });
    expect(place(cancelled, booking)).toEqual({ [PATH]: FRESH, [ROWS]: ROW });
  });

  test.each([
    [HALTED, HALTED.replace("reconciled: -", "reconciled: 2027-01-15")],
    ["claim: in-progress\nrca: |\n  x", "claim: in-progress\nrca: |\n  x\nreconciled: 2027-01-15\n"],
    ["<<<<<<< HEAD\n", "<<<<<<< HEAD\nreconciled: 2027-01-15\n"],
    ["claim: done\nreconciled: 2027-01-01\n", "claim: done\nreconciled: 2027-01-01\n"],
  ])("a stamp is all that changes in %j", (before, expected) => {
    const files = release({ [PATH]: before }, { stamp: "2027-01-15", dropRow: true });
    expect(files).toEqual({ [PATH]: expected });
    expect(read(expected).reconciled).toBe(true);
  });

  test("any title stays text", () => {
    const piece = fc.constantFrom(
      "\n",
      "·",
      " — ",
      "claim: done",
      "slot: 2020-01-01T00:00Z",
      "$&",
      "\u001b",
      "支",
      " ",
      "a",
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const title = pieces.join("");
      const files = place({}, { ...booking, title });
      expect(parse(files).entries).toMatchObject([
        { title: oneLine(title), phase: "scheduled", slot: Date.parse(booking.slot) },
      ]);
      expect(files[ROWS].split("·")).toHaveLength(5);
      expect(place(files, { ...booking, title })).toEqual(files);
    });
    fc.assert(property, { seed: 7 });
  });
});
