import { expect, test } from "vitest";
import { FAILED_COMMENT } from "../../../src/apply/create.ts";
import { CLAIMS } from "../../../src/claims/index.ts";
import { haltsOf, wasEdited } from "../../../src/history/halts.ts";
import { withReplies } from "../../../src/history/replies.ts";
import { fingerprintOf } from "../../../src/model/wording.ts";
import { UNASKED } from "../../../src/plan/existing.ts";
import { reconcileOf } from "../../../src/plan/replay.ts";
import { questionNotice } from "../../../src/run/notices.ts";
import { scheduledComment } from "../../../src/trackers/comments.ts";
import { openTracker } from "../../kit/github-tracker.mjs";

const SLOT = "2027-01-15T01:07:00Z";
const ASKED = { slice: "24", question: "Which rate, @everyone? It fixes #7." };
const seen = (text) => text.replace(/\s*<!--.*?-->/g, "");

async function withPrd() {
  const opened = await openTracker({ own: true });
  const { github, read } = opened;
  github.isPrivate = false;
  github.issue(23, "VAT", { labels: ["tracking"] });
  github.issue(24, "Print it", { parent: 23, labels: ["ready-for-agent"], body: "On the invoice." });
  return { ...opened, prd: async () => (await read())[0] };
}

const runOf = (fields) => ({
  ...{ id: "23", night: "2027-01-14", trigger: "local_1", slot: 0, phase: "ended", outcome: "halt-3d", mine: true },
  ...{ assignment: { branch: "b", todo: [], checks: [] }, closed: [], left: ["24"], needsInfo: ["24"] },
  ...{ questions: [ASKED], answers: [], ...fields },
});

async function reconcile({ tracker, prd }, entry) {
  const existing = { entries: [entry], prds: [await prd()], claims: CLAIMS.labels, account: UNASKED };
  const { replay } = reconcileOf(entry, { existing, now: Date.parse(SLOT) });
  await tracker.commit(replay.edits, "");
  return replay;
}

test("an issue has one comment for its state, which also tells whose claim the label is", async () => {
  const { github, tracker, prd } = await withPrd();
  const book = async (trigger) =>
    tracker.commit([{ prd: await prd(), state: "scheduled", comment: scheduledComment(SLOT, trigger) }], "");
  github.fail(/POST .*comments/, { status: 502, applied: true });
  await book("local_1");
  expect(github.commentsOn(23).map(seen)).toEqual(["afk is booked to work on this on 2027-01-15 at 01:07 UTC."]);
  await tracker.commit([{ prd: await prd(), state: "unscheduled", comment: "Booking cancelled, claim released." }], "");
  expect(github.commentsOn(23).map(seen)).toEqual(["afk is no longer booked to work on this."]);
  await book("local_2");
  expect([github.commentsOn(23).length, (await prd()).mark.trigger, (await prd()).text]).toEqual([1, "local_2", ""]);
});

test("a booking that is rolled back changes the comment for the state, and adds none", async () => {
  const { github, tracker, prd } = await withPrd();
  await tracker.commit([{ prd: await prd(), state: "scheduled", comment: scheduledComment(SLOT, "local_1") }], "");
  await tracker.draft(await prd(), "unscheduled");
  await tracker.commit([{ prd: await prd(), comment: FAILED_COMMENT }], "");
  expect(github.commentsOn(23).map(seen)).toEqual(["afk is no longer booked to work on this."]);
});

test("a question is posted once, as text, and a reply by a person with rights answers it", async () => {
  const world = await withPrd();
  const { github, tracker, prd } = world;
  const answerTo = async (run) => haltsOf(await prd(), withReplies([run], [await prd()]))[0].answer?.answer;
  github.comment(24, "Said before.", "colleague");
  const [slice] = (await prd()).slices;
  await tracker.showRun({ prd: await prd(), slice, notice: questionNotice("local_1", ASKED) });
  expect((await reconcile(world, runOf())).haltsInLedger).toBeDefined();
  expect(github.commentsOn(24).slice(1).map(seen)).toEqual([expect.stringContaining("`@everyone`? It fixes issue 7.")]);
  expect([github.get(24).labels, github.commentsOn(23).map(seen)]).toEqual([
    ["ready-for-agent"],
    ["afk has asked a question on #24."],
  ]);

  github.comment(24, "Mine it.", "passer-by");
  github.comment(24, "Stale?", "stale[bot]");
  expect(await answerTo(runOf())).toBeUndefined();
  const reply = `> ${github.commentsOn(24)[1].replaceAll("\n", "\n> ")}\n\nBilling, which is safe with afk.`;
  github.comment(24, reply, "colleague");
  expect(await answerTo(runOf())).toBe(reply);

  const again = runOf({ trigger: "local_2" });
  await reconcile(world, again);
  expect(await answerTo(again)).toBeUndefined();
  github.comment(24, "Shipping.");
  expect([await answerTo(runOf()), await answerTo(again)]).toEqual([reply, "Shipping."]);
});

test("a slice that failed needs information, and its comment has the cause and no log", async () => {
  const world = await withPrd();
  await reconcile(world, runOf({ questions: [], rca: "Slice 24 failed. The check failed.\n\nFAIL at line 3" }));
  expect([world.github.get(24).labels, world.github.commentsOn(24).map(seen)]).toEqual([
    ["needs-info"],
    ["afk could not finish this. Slice 24 failed. The check failed. `afk status 23` says what it needs."],
  ]);
});

test("comments have author and date, and what 0.2 wrote and stored still holds", async () => {
  const { github, prd } = await withPrd();
  github.comment(24, "Use cents.", "colleague");
  github.comment(24, "The run of 2027-01-14 halted (halt-3d) on this slice.\n\n```text\nWhich rate?\n```");
  github.comment(24, "Answered with afk answer, for the run of 2027-01-14 (ab12cd):\n\n```text\nBilling.\n```");
  github.comment(24, "It is safe to run with afk.");
  const [slice] = (await prd()).slices;
  expect(slice.text).toBe(
    "On the invoice.\n\n## Comments\n\ncolleague, 2027-01-14:\n\nUse cents.\n\n---\n\nowner, 2027-01-14:\n\nIt is safe to run with afk.",
  );
  // Release 0.2 gave this for the same issue.
  expect(wasEdited(slice, { fingerprints: { 24: "1360b2a96ecc7972" } })).toBe(false);
  github.comment(24, "Try it again with afk.");
  expect(wasEdited((await prd()).slices[0], { fingerprints: { 24: fingerprintOf(slice) } })).toBe(true);
});
