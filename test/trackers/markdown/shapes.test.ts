import { describe, expect, test } from "vitest";
import { canStart, isOwnSlice, sameId } from "../../../src/model/prd.ts";
import { fingerprintOf } from "../../../src/model/wording.ts";
import { scheduledComment } from "../../../src/trackers/comments.ts";
import { ISSUES, PARENT, scratch } from "../../kit/scratch.mjs";

const FOLDER = ".scratch/001-shop";
const READY = "Status: ready-for-agent\n";
const own = { own: true, startsFrom: ["tracking", "ready-for-agent"] };
const slices = (prd) => prd.slices.map(({ id, ready }) => id + (ready ? "+" : "-")).join(" ");

const SHAPES = {
  "one file": [{ [PARENT]: `# Shop\n\n${READY}` }, "001+"],
  "no parent": [{ [`${ISSUES}/01-a.md`]: READY }, "01+"],
  "no status": [{ [PARENT]: "# Shop\r\n\r\nText.\r\n", [`${ISSUES}/01-a.md`]: READY }, "01+"],
  "no status, and text under the title": [{ [PARENT]: "# Shop\nText.", [`${ISSUES}/01-a.md`]: READY }, "01+"],
  "no status or title": [{ [PARENT]: "\uFEFFText.\n", [`${ISSUES}/01-a.md`]: READY }, "01+"],
  "only front matter": [{ [PARENT]: "---\nowner: me\n---\nText.\n", [`${ISSUES}/01-a.md`]: READY }, "01+"],
  "an empty parent": [{ [PARENT]: "", [`${ISSUES}/01-a.md`]: READY }, "01+"],
  "a triage line for a status": [{ [PARENT]: "# Shop\n\nTriage: ready-for-agent\nState: open\n" }, "001+"],
  "a tickets folder": [
    { [PARENT]: READY, [`${FOLDER}/tickets/01-a.md`]: "Status: done", [`${FOLDER}/tickets/02-b.md`]: READY },
    "01- 02+",
  ],
  "no issues folder": [
    {
      [PARENT]: READY,
      [`${FOLDER}/01-a.md`]: READY,
      [`${FOLDER}/done/02-b.md`]: "",
      [`${FOLDER}/03-notes.md`]: "Notes.",
      [`${FOLDER}/research.md`]: "Status: done",
    },
    "01+ 02-",
  ],
};

test.each(Object.entries(SHAPES))("%s can be booked, and a release leaves no trace", async (_, [files, expected]) => {
  const w = scratch(files);
  const prd = await w.first();
  expect([slices(prd), canStart(prd, own), prd.problems, prd.hold]).toEqual([expected, true, [], undefined]);
  await w.edit({ state: "scheduled" });
  expect(slices(await w.first())).toBe(expected);
  expect(await w.tracker.claimOf(prd)).toBe(prd.ledgerOnly ? undefined : "scheduled");
  await w.edit({ state: "released" });
  expect(w.files).toEqual(files);
});

test("/afk-worker gets none of these", async () => {
  const read = async (name) => (await scratch(SHAPES[name][0]).tracker.read({ own: false }))[0];
  expect((await read("one file")).slices).toEqual([]);
  expect((await read("no parent")).problems).toMatchObject([{ code: "no-parent" }]);
  expect(canStart(await read("no status"), { own: false, startsFrom: ["tracking"] })).toBe(false);
  expect((await read("no issues folder")).ownWorkersOnly).toBe("its slices are not in an issues folder");
});

test.each([
  [{ [PARENT]: "Status: tracking" }, ""],
  [{ [PARENT]: "Only an idea." }, ""],
  [{ [PARENT]: READY, [`${ISSUES}/_done/01-a.md`]: READY }, "01-"],
])("%j is not its own slice", async (files, expected) => expect(slices(await scratch(files).first())).toBe(expected));

test.each([
  ["needs-info", "needs-info"],
  ["On hold (until May)", "On hold"],
  ["done", "done"],
  ["approved", undefined],
  ["tracking", undefined],
])("the status %s is the hold %s", async (status, hold) => {
  expect((await scratch({ [PARENT]: `Status: ${status}` }).first()).hold).toBe(hold);
});

describe("a PRD that is its own slice", () => {
  test.each(["\n", "\r\n"])(
    "is halted and made ready again, and only a person changes its fingerprint",
    async (eol) => {
      const w = scratch({
        [PARENT]: `# PRD: [AFK] Shop\n\n**Status:** ready-for-agent\n\nBuild it.`.replaceAll("\n", eol),
      });
      const slice = async () => (await w.first()).slices[0];
      expect([isOwnSlice(await w.first()), (await slice()).title]).toEqual([true, "Shop"]);
      const before = fingerprintOf(await slice());
      await w.edit({ state: "scheduled", comment: scheduledComment("2027-01-15T01:07:00Z", "trig_1") });
      const comment = "The run of 2027-01-14 halted (halt-3d) on this slice.";
      await w.edit({ slice: await slice(), state: "needs-info", comment, quote: "Which?\n\n```\nDone.\n```" });
      await w.edit({ state: "released", comment: "Booking cancelled, claim released." });
      expect([slices(await w.first()), fingerprintOf(await slice())]).toEqual(["001-", before]);
      await w.edit({ slice: await slice(), state: "ready-for-agent" });
      expect([slices(await w.first()), fingerprintOf(await slice())]).toEqual(["001+", before]);
      await w.edit({ comment: "Use the billing address." });
      expect(fingerprintOf(await slice())).not.toBe(before);
    },
  );

  test("gets no claim, which would conflict with the run that closes it", async () => {
    const w = scratch({ [PARENT]: READY });
    await w.edit({ state: "scheduled", comment: "Scheduled." });
    expect(w.files[PARENT]).toBe(READY);
  });

  test("whose claim is all that the history has goes back to ready", async () => {
    const w = scratch({ [PARENT]: "Status: scheduled\n" });
    expect(slices(await w.first())).toBe("001+");
    await w.edit({ state: "released" });
    expect(w.files[PARENT]).toBe(READY);
  });
});

test.each([
  ["#5a", "05A", true],
  ["0", "000", true],
  ["5", "5a", false],
  ["01-a", "1-a", false],
])("ids: %s and %s are the same: %s", (a, b, same) => expect(sameId(a, b)).toBe(same));

describe("a long halt report", () => {
  const quote = `START\0${"`\n".repeat(3_000_000)}END`;

  test("keeps its start and its end", async () => {
    const w = scratch({ [PARENT]: READY });
    await w.edit({ comment: "Halted.", quote });
    expect(w.files[PARENT]).toMatch(/START [^\0]{60000,200000}END/);
  });

  test("is left out of a file that has no room for it", async () => {
    const text = `${READY}\n${"x".repeat(4_990_000)}\n`;
    const w = scratch({ [PARENT]: text });
    await w.edit({ comment: "Halted.", quote });
    expect(w.files[PARENT].slice(text.length)).toBe("\n## Comments\n\n- Halted.\n");
  });
});

test.each([
  ["Triage: ready-for-agent\nState: closed", false, []],
  ["Status: ready-for-agent (on hold until May)", true, ["ambiguous"]],
  ["Labels: ready-for-agent", true, ["unknown-status"]],
])("a slice with %j is not ready", async (text, open, codes) => {
  const prd = await scratch({ [PARENT]: READY, [`${ISSUES}/01-a.md`]: text }).first();
  expect(prd.slices).toMatchObject([{ open, ready: false }]);
  expect(prd.warnings.map(({ code }) => code)).toEqual(codes);
});

test("a file that is its own slice names its blockers as a slice does", async () => {
  const text = `${READY}\n## What to build\n\nA basket.\n\nDepends on: 002`;
  const prd = await scratch({ [PARENT]: text, ".scratch/002-auth/PRD.md": READY }).first();
  expect(prd.blockers).toEqual([{ kind: "prd", id: "002" }]);
});

test("a result leaves a file that is its own slice as its PR expects it", async () => {
  const w = scratch({ [PARENT]: READY });
  await w.edit({ state: "released", comment: "The run of 2027-01-14 is done." });
  expect(w.files[PARENT]).toBe(READY);
});
