import { describe, expect, test } from "vitest";
import { CLAIMS } from "../../../src/claims/index.ts";
import { HOUR } from "../../../src/core/time.ts";
import { fingerprintOf } from "../../../src/model/wording.ts";
import { answerable, onlyHalt } from "../../../src/plan/answer.ts";
import { OwnEvening } from "./own.mjs";

const E2E = { name: "e2e", output: "The basket is empty." };
const comment = (at) => ({ author: "colleague", at, text: `Comment ${at}` });

/** PRD 1 has run, and its PR is open. */
function withOpenPr() {
  const evening = new OwnEvening("1");
  evening.ran("1", { closed: ["01"] });
  return { evening, pr: evening.pull("1") };
}

test("a build does not get the branch that another PRD's run has", () => {
  const evening = new OwnEvening("12");
  evening.ran("1", { assignment: { branch: "feature/2-feature-2" } });
  expect(evening.work("2").branch).toBe("feature/2-feature-2-2");
});

test("a build keeps what a run with no PR was told", () => {
  const evening = new OwnEvening("1");
  evening.ran("1", { outcome: "halt-3d", told: ["Only octal."] });
  expect(evening.work("1").told).toEqual(["Only octal."]);
});

test("PRDs that are booked together get a branch each, which stays when one of them starts", () => {
  const evening = new OwnEvening("123");
  const ids = ["notes", "notes-export", "notes-export-2"];
  for (const [index, id] of ids.entries()) Object.assign(evening.existing.prds[index], { id, title: "Notes export" });
  const branches = ["feature/notes-export", "feature/notes-export-4", "feature/notes-export-2"];
  const branchIn = ({ request }) => JSON.stringify(request).match(/switch --no-track -c (\S+)/)[1];
  expect(evening.plan(ids).changes.map(branchIn)).toEqual(branches);
  evening.ran("notes", { assignment: { branch: branches[0] } });
  expect(evening.work("notes-export").branch).toBe(branches[1]);
});

describe("an open PR", () => {
  test("with nothing wrong waits for its merge", () => {
    expect(withOpenPr().evening.offer("1")).toBe("open-pr");
  });

  test("gets its causes in the order of the run's steps", () => {
    const { evening, pr } = withOpenPr();
    Object.assign(pr, { conflicts: true, failedChecks: [E2E], reviews: [comment(5)] });
    evening.addSlice("1");
    expect(evening.offer("1")).toBe("conflict red-ci review slices");
    expect(evening.work("1").prd.slices.map(({ open }) => open)).toEqual([false, true]);
  });

  test("keeps what earlier runs were told, and the unmet criteria that a person has accepted", () => {
    const evening = new OwnEvening("1");
    const doubts = [{ code: "unmet", message: "No binary." }];
    evening.ran("1", { closed: ["01"], told: ["Only octal."], doubts, drafted: true });
    evening.pull("1", { draft: false });
    expect(evening.work("1").told).toEqual(["Only octal.", "A person has accepted this as it is: No binary."]);
  });

  test("keeps an unverified criterion that a person has accepted, and no other failed inspection", () => {
    const evening = new OwnEvening("1");
    const messages = ['"It prints" was not verified: It takes a printer.', "It was not inspected. It gave no verdict."];
    const doubts = messages.map((message) => ({ code: "not-inspected", message }));
    evening.ran("1", { closed: ["01"], doubts, drafted: true });
    evening.pull("1", { draft: false });
    expect(evening.work("1").told).toEqual([`A person has accepted this as it is: ${messages[0]}`]);
  });

  test("is followed up for a note alone", () => {
    expect(withOpenPr().evening.offer("1", { 1: { note: "Keep the old URL." } })).toBe("review");
  });

  test("gets the same red check twice at most, and a new one all the same", () => {
    const { evening, pr } = withOpenPr();
    pr.failedChecks = [E2E];
    for (const _try of [1, 2]) {
      expect(evening.offer("1")).toBe("red-ci");
      evening.ran("1", { assignment: { todo: ["red-ci"], checks: ["e2e"] } });
    }
    expect(evening.offer("1")).toBe("open-pr");
    pr.failedChecks = [E2E, { name: "lint", output: "" }];
    expect(evening.work("1").failedChecks.map(({ name }) => name)).toEqual(["lint"]);
  });

  test("is given up on after two conflicts that could not be resolved, until that halt is answered", () => {
    const { evening, pr } = withOpenPr();
    pr.conflicts = true;
    const failed = () => evening.ran("1", { outcome: "halt-3d", assignment: { todo: ["conflict"] } });
    failed();
    expect(evening.offer("1")).toBe("conflict");
    const second = failed();
    expect(evening.queued("1").queueable).toBe(false);
    second.answers.push({ question: "Whose side?", answer: "Ours." });
    expect([evening.offer("1"), evening.work("1").answers[0].answer]).toEqual(["conflict", "Ours."]);
  });

  test("is mended for every new conflict", () => {
    const { evening, pr } = withOpenPr();
    pr.conflicts = true;
    for (const _night of [1, 2, 3]) evening.ran("1", { assignment: { todo: ["conflict"] } });
    expect(evening.offer("1")).toBe("conflict");
  });

  test("gets only the comments that no run has had, and a dead worker has had none", () => {
    const { evening, pr } = withOpenPr();
    pr.reviews = [comment(5), comment(9)];
    evening.ran("1", { assignment: { todo: ["review"], reviewsUpTo: 5 } });
    evening.ran("1", { phase: "working", outcome: undefined, assignment: { todo: ["review"], reviewsUpTo: 9 } });
    expect(evening.work("1").reviews).toEqual([comment(9)]);
  });

  test("goes back to a bot's findings twice, and to a person's whenever they come", () => {
    const { evening, pr } = withOpenPr();
    pr.reviews = [{ ...comment(5), byBot: true }];
    evening.ran("1", { assignment: { todo: ["review"], botRounds: 1 } });
    expect(evening.offer("1")).toBe("review");
    evening.ran("1", { assignment: { todo: ["review"], botRounds: 1 } });
    expect(evening.offer("1")).toBe("open-pr");
    pr.reviews.push(comment(9));
    expect(evening.work("1").reviews).toEqual([comment(9)]);
  });

  test.each([
    ["tried twice", { assignment: { checks: ["e2e", "e2e"] } }],
    ["asked about", { outcome: "halt-3d", questions: [{ question: "Is it down?" }], assignment: { checks: ["e2e"] } }],
  ])("is not offered for a check that its build has %s", (_name, fields) => {
    const evening = new OwnEvening("1");
    evening.ran("1", { closed: ["01"], ...fields });
    evening.pull("1").failedChecks = [E2E];
    expect(evening.work("1").todo).toEqual([]);
  });

  test("says what afk has given up on", () => {
    const { evening, pr } = withOpenPr();
    pr.failedChecks = [E2E];
    for (const _try of [1, 2]) evening.ran("1", { assignment: { todo: ["red-ci"], checks: ["e2e"] } });
    expect(evening.queued("1").reasons[0].message).toBe("Its PR #500 is open, and afk could not mend the check e2e");
  });

  test("keeps the comments of a cloud run that could try nothing", () => {
    const { evening, pr } = withOpenPr();
    pr.reviews = [comment(5)];
    evening.ran("1", { outcome: "halt-3a", assignment: { todo: ["review"], reviewsUpTo: 5 } });
    expect(evening.work("1").reviews).toEqual([comment(5)]);
  });

  test("waits while a question about its conflict is open, and takes a reply with the comments before it", () => {
    const { evening, pr } = withOpenPr();
    Object.assign(pr, { conflicts: true, reviews: [comment(5)] });
    const assignment = { todo: ["conflict", "review"], reviewsUpTo: 5 };
    evening.ran("1", { outcome: "halt-3d", questions: [{ question: "Whose side?" }], assignment });
    expect(evening.queued("1").reasons[0]).toMatchObject({ message: "It waits for an answer" });
    pr.reviews.push(comment(9));
    expect([evening.offer("1"), evening.work("1").reviews]).toEqual(["conflict review", [comment(5), comment(9)]]);
  });

  test("from a fork is nobody's result, whatever its branch is called", () => {
    const evening = new OwnEvening("1");
    evening.ran("1", { outcome: "halt-3a", cause: "window" });
    evening.pull("1", { fromFork: true }).failedChecks = [E2E];
    expect(evening.offer("1")).toBe("build");
  });

  test("is left to a person where the worker is /afk-worker", () => {
    const { evening, pr } = withOpenPr();
    pr.failedChecks = [E2E];
    evening.worker = { ...evening.worker, own: false };
    evening.existing.openPrs.set("1", evening.existing.delivered.pulls[0]);
    expect(evening.offer("1")).toBe("open-pr");
  });
});

describe("a PR that is over", () => {
  test("and merged finishes its slices, whatever their files say, until a person rewrites one", () => {
    const evening = new OwnEvening("1");
    const [slice] = evening.prd("1").slices;
    evening.ran("1", { closed: ["1"], fingerprints: { "01": fingerprintOf(slice) } });
    evening.pull("1", { state: "merged" });
    expect(evening.offer("1")).toBe("finished");
    slice.text = "Do it again, in blue.";
    expect(evening.offer("1")).toBe("build");
    slice.looksFinished = true;
    expect(evening.offer("1")).toBe("finished");
  });

  test.each(["merged", "closed"])("and %s leaves the next build a branch of its own", (state) => {
    const evening = new OwnEvening("1");
    evening.addSlice("1");
    evening.ran("1", { closed: ["01"] });
    evening.pull("1", { state });
    evening.existing.delivered.branches.set("feature/1-feature-1", ["01"]);
    expect(evening.work("1")).toMatchObject({ kind: "build", branch: "feature/1-feature-1-2" });
    expect(evening.queued("1").slices.map(({ id }) => id)).toEqual(state === "merged" ? ["02"] : ["01", "02"]);
  });
});

describe("a run that is not reconciled", () => {
  function withRun(fields) {
    const evening = new OwnEvening("1");
    evening.addSlice("1");
    evening.ran("1", { reconciled: false, ...fields });
    evening.existing.entries.push(evening.existing.past.pop());
    evening.existing.delivered.branches.set("feature/1-feature-1", ["01"]);
    return evening;
  }

  test("is reconciled by its follow-up's booking", () => {
    const evening = withRun({ outcome: "halt-3a", cause: "budget" });
    const { changes } = evening.attempt("1").changeset;
    expect(changes).toMatchObject([
      { action: "reconcile" },
      { action: "create", replaces: [], assignment: { todo: ["slices"] } },
    ]);
  });

  test("leaves a dead worker's finished slices alone, and holds its PRD while the worker may live", () => {
    const evening = withRun({ phase: "working", outcome: undefined });
    expect([evening.offer("1"), evening.queued("1").slices.map(({ id }) => id)]).toEqual(["slices", ["02"]]);
    evening.entry("1").slot = evening.now - HOUR;
    expect(evening.offer("1")).toBe("claimed");
  });

  test("holds its PRD offline, where its PR cannot be seen", () => {
    const evening = withRun({});
    evening.existing.delivered = undefined;
    expect(evening.offer("1")).toBe("claimed");
  });

  test("whose slices are all pushed still needs its PR", () => {
    const evening = withRun({ outcome: "halt-3a", cause: "not-delivered" });
    evening.existing.delivered.branches.set("feature/1-feature-1", ["01", "02"]);
    expect(evening.offer("1")).toBe("slices");
  });
});

test("what a deleted branch held is built again, although the new branch has its name", () => {
  const evening = new OwnEvening("1");
  evening.addSlice("1");
  evening.ran("1", { outcome: "halt-3a", cause: "window", closed: ["01"] });
  evening.ran("1", { outcome: "halt-3a", cause: "window", closed: ["02"] });
  evening.existing.delivered.branches.set("feature/1-feature-1", ["02"]);
  expect(evening.queued("1").slices.map(({ id }) => id)).toEqual(["01"]);
});

test("a question about the whole PRD holds its slices, and its answer outlasts a dead worker", () => {
  const evening = new OwnEvening("1");
  const entry = evening.ran("1", { outcome: "halt-3d", questions: [{ question: "Is this still wanted?" }] });
  expect(evening.offer("1")).toBe("no-ready-slices");
  entry.answers.push({ question: "Is this still wanted?", answer: "Yes." });
  evening.ran("1", { phase: "working", outcome: undefined });
  expect([evening.offer("1"), evening.work("1").answers]).toEqual(["build", entry.answers]);
});

test("a merged slice stays finished when its parent issue is closed without it", () => {
  const evening = new OwnEvening("2");
  evening.existing.claims = CLAIMS.labels;
  Object.assign(evening.prd("2").slices[0], { id: "2", where: evening.prd("2").where });
  evening.ran("1", { closed: ["2"] });
  evening.pull("1", { state: "merged" });
  expect(evening.offer("2")).toBe("finished");
});

test("a single issue that asks, or is on hold, gets that one reason", () => {
  const evening = new OwnEvening("1");
  const prd = Object.assign(evening.prd("1"), { role: "needs-info", state: "needs-info", hold: "needs-info" });
  Object.assign(prd.slices[0], { id: "1", where: prd.where, ready: false });
  expect(evening.offer("1")).toBe("not-tracking");
  evening.ran("1", { outcome: "halt-3d", needsInfo: ["1"] });
  expect(evening.queued("1").reasons).toMatchObject([{ message: "It waits for an answer" }]);
});

test("a slice that mirrors an issue is known in somebody's PR", () => {
  const evening = new OwnEvening("1");
  evening.prd("1").slices[0].issue = 41;
  evening.pull("other", { closes: [41] });
  expect(evening.queued("1").warnings).toMatchObject([{ code: "in-other-pr", message: "The open PR #500 closes #41" }]);
});

describe("a slice that asks", () => {
  function asking(fields) {
    const evening = new OwnEvening("1");
    const [slice] = evening.prd("1").slices;
    const halt = { outcome: "halt-3d", needsInfo: ["1"], fingerprints: { "01": fingerprintOf(slice) } };
    return { evening, slice, entry: evening.ran("1", { ...halt, haltsInLedger: true, ...fields }) };
  }

  test("is not run again, and the queue says how to answer", () => {
    expect(asking().evening.queued("1").reasons).toMatchObject([{ fix: "Answer it: afk answer 1" }]);
  });

  test.each([
    ["answered", ({ entry }) => entry.answers.push({ slice: "01", question: "Which?", answer: "This." })],
    ["edited", ({ slice }) => Object.assign(slice, { text: "Use the billing country." })],
    ["released", ({ entry }) => Object.assign(entry, { dismissed: true })],
    ["made ready in the tracker that got its halt", ({ entry }) => Object.assign(entry, { haltsInLedger: false })],
  ])("runs again once it is %s", (_how, act) => {
    const scene = asking();
    act(scene);
    expect(scene.evening.offer("1")).toBe("build");
  });

  test("is named as what the others wait for", () => {
    const { evening } = asking();
    evening.addSlice("1", { blockers: [{ kind: "slice", index: 0 }] });
    expect(evening.queued("1").warnings).toMatchObject([{ fix: "Answer it: afk answer 1 01" }]);
  });

  test.each([
    ["edited", ({ slice }) => Object.assign(slice, { text: "A remark." })],
    ["released", ({ entry }) => Object.assign(entry, { dismissed: true })],
  ])("still takes an answer once it is %s", (_how, act) => {
    const scene = asking();
    act(scene);
    expect(onlyHalt("1", answerable("1", scene.evening.existing)).slice).toBe(scene.slice);
  });

  test("gets its first answer again beside its second", () => {
    const [first, second] = ["Which?", "Why?"].map((question) => ({ slice: "01", question, answer: "So." }));
    const { evening } = asking({ answers: [first] });
    evening.ran("1", { outcome: "halt-3d", needsInfo: ["01"], answers: [second] });
    expect(evening.work("1").answers).toEqual([first, second]);
  });

  test("keeps its answer through a run that never reached it, and needs a new one for a new question", () => {
    const { evening } = asking({ answers: [{ slice: "01", question: "Which?", answer: "This." }] });
    evening.ran("1", { outcome: "halt-3a", cause: "window" });
    expect(evening.work("1").answers).toHaveLength(1);
    evening.ran("1", { outcome: "halt-3d", needsInfo: ["01"], haltsInLedger: true });
    expect(evening.offer("1")).toBe("no-ready-slices");
  });
});
