import { describe, expect, test } from "vitest";
import { built } from "../built.mjs";
import { ALL, BRANCH, prdFiles, slicePath, stage } from "../stage.mjs";

const FILE = "src/001-01.txt";
const failedChecks = [{ name: "e2e", output: "the basket is empty" }];
const reviews = [
  { author: "colleague", at: Date.parse("2027-01-15T09:00:00Z"), text: "Call it total.", path: FILE, line: 1 },
];
const isAncestor = (s, commit, branch = BRANCH) =>
  s.origin.git("merge-base", commit, branch) === s.origin.git("rev-parse", commit);

/** A step that pushes a person's commit to the branch while the agent works. */
const pushing = (file, text) =>
  `(git clone -q -b ${BRANCH} https://github.com/acme/shop.git "$here/person" && cd "$here/person" && echo ${text} >${file} && git add . && git commit -qm 'By hand' && git push -q)`;

describe("a follow-up", () => {
  test("does its steps in order on the same PR, and says so once", async () => {
    const s = stage({
      slices: ["None", "None"],
      steps: { "02": "answer blocked 'Which rate?'", conflict: `echo both >${FILE}` },
      real: ALL,
    });
    await s.run();
    const [pull] = s.github.pulls;
    pull.body = `My own words.\n\n${pull.body}`;
    const theirs = s.push(BRANCH, { "by-hand.txt": "kept" });
    s.mine.publish({ [FILE]: "theirs\n" });
    s.script({ "02": "implement", review: "implement; answer done 'Renamed it.'" });
    const answers = [{ slice: "02", question: "Which rate?", answer: "The billing country's." }];
    const run = await s.followUp(["conflict", "red-ci", "review", "slices"], { failedChecks, reviews, answers });

    expect(s.subjects().slice(2)).toEqual([
      "chore: merge main",
      "fix: mend the failing checks",
      "fix: answer the review",
      "feat: part 2",
    ]);
    expect([isAncestor(s, theirs), isAncestor(s, "main"), s.show(FILE)]).toEqual([true, true, "both"]);
    expect(s.prompt("red-ci.1")).toMatch(/e2e\n\nthe basket is empty/);
    expect(s.prompt("review.1")).toContain(`colleague, 2027-01-15, on ${FILE}:1\n\nCall it total.`);
    expect(s.prompt("02.2")).toMatch(/Which rate\?\n\nAnswer: The billing/);
    expect(s.calls()).not.toContain("01.2");
    expect(s.github.pulls).toMatchObject([{ title: "feat: gift cards (PRD 001)", draft: false }]);
    expect(pull.body).toMatch(/^My own words[\s\S]*01 Part 1[\s\S]*02 Part 2/);
    expect(pull.body).not.toContain("Left to do");
    expect(s.github.commentsOn(pull.number)).toEqual([expect.stringContaining("**Review**: Renamed it.")]);
    expect((await run.ports.pulls.look(pull)).reviews).toEqual([]);
    expect((await run.entry()).assignment).toMatchObject({ checks: ["e2e"], reviewsUpTo: reviews[0].at });
  });

  test.each([
    ["all of them", "true"],
    ["the middle one", `grep -v '^[<>]' ${FILE} >x; mv x ${FILE}`],
    ["them under another name", `mv ${FILE} moved.txt`],
  ])("pushes no merge where the agent leaves conflict markers: %s", async (_name, conflict) => {
    const s = await built();
    const before = s.origin.git("rev-parse", BRANCH);
    s.mine.publish({ [FILE]: "theirs\n" });
    s.script({ conflict: `[ $call != 1 ] || { ${conflict}; }` });
    const { result } = await s.followUp(["conflict"]);
    expect(result).toMatchObject({ outcome: "halt-3d", rca: expect.stringContaining("Conflict markers remain") });
    expect(s.origin.git("rev-parse", BRANCH)).toBe(before);
  });

  test("revises the title and the summary after a review, but not what a person has edited", async () => {
    const revising = (days) => {
      const description = `Title: Cards last ${days} days\n\nA card expires after ${days} days.`;
      const verdict = JSON.stringify({ result: "done", summary: "Changed it.", description });
      return { review: `echo ${days} >${FILE}; printf %s '${verdict}' >"$AFK_RESULT"` };
    };
    const s = stage({ steps: { "01": "implement; answer done 'Cards never expire.'" } });
    await s.run();
    const [pull] = s.github.pulls;
    s.script(revising(30));
    await s.followUp(["review"], { reviews });
    await s.followUp(["red-ci"], { failedChecks });
    expect(pull.title).toBe("feat: cards last 30 days (PRD 001)");
    expect(pull.body).toMatch(/^A card expires after 30 days.*as each was first built.*never expire/s);

    pull.body = pull.body.replace("A card", "My card");
    s.script(revising(60));
    const second = await s.followUp(["review"], { reviews });
    expect(second.log().match(/the agent's new \w+/g)).toEqual(["the agent's new description"]);
    expect(s.prompt("review.2")).toContain("Title: feat: cards last 30 days (PRD 001)\n\nMy card expires after 30");
    expect(pull.title).toBe("feat: cards last 60 days (PRD 001)");

    pull.title = "My title";
    s.script(revising(90));
    expect((await s.followUp(["review"], { reviews })).log()).toContain("the agent's new title is left out");
    expect([pull.title, pull.body.split("\n")[0]]).toEqual(["My title", "My card expires after 30 days."]);
  });

  test("lets the agent resolve a conflict in a slice's own file", async () => {
    const s = await built({ steps: { conflict: `git show HEAD:${slicePath("01")} >${slicePath("01")}` } });
    s.mine.publish({ [slicePath("01")]: s.mine.read(slicePath("01")).replace("ready-for-agent", "needs-info") });
    expect([(await s.followUp(["conflict"])).complete, isAncestor(s, "main")]).toEqual([true, true]);
  });

  test("asks the agent where a clean merge breaks the check", async () => {
    const s = await built({ steps: { conflict: "echo new >needed" } });
    s.mine.publish({ "test/new.sh": `test ! -f ${FILE} || test -f needed || { echo it needs more; exit 1; }` });
    expect((await s.followUp(["conflict"])).complete).toBe(true);
    expect(s.prompt("conflict.1")).toContain("it needs more");
  });

  test("mends a branch on which even install is red, after merging it", async () => {
    const s = stage({
      settings: { install: "test ! -f BAD_LOCK" },
      steps: { "red-ci": "rm BAD_LOCK", conflict: `echo both >${FILE}` },
    });
    await s.run();
    s.push(BRANCH, { BAD_LOCK: "" });
    s.mine.publish({ [FILE]: "theirs\n" });
    expect((await s.followUp(["conflict", "red-ci"], { failedChecks })).complete).toBe(true);
    expect(s.calls()).toEqual(["01.1", "conflict.1", "red-ci.1"]);
  });

  test("that never comes to a review leaves it to be offered again, and the PR's evidence standing", async () => {
    const s = await built();
    const { body } = s.github.pulls[0];
    s.push(BRANCH, { FAILING: "red by hand" });
    const run = await s.followUp(["review"], { reviews });
    expect(await run.entry()).toMatchObject({ cause: "red-at-start", assignment: { reviewsUpTo: undefined } });
    expect(s.github.pulls).toMatchObject([{ body, comments: [{ body: expect.stringContaining("red by hand") }] }]);
  });

  test("answers a review that needs no change without a commit", async () => {
    const s = await built({ steps: { review: "answer already-done 'It is called total.'" } });
    expect([(await s.followUp(["review"], { reviews })).complete, s.subjects()]).toEqual([true, ["feat: part 1"]]);
  });
});

describe("a person's commit during the run", () => {
  test("is merged in, and the merge is checked", async () => {
    const s = stage({ slices: ["None", "None"], steps: { "02": `implement; ${pushing("by-hand.txt", "kept")}` } });
    const run = await s.run();
    expect([s.show("by-hand.txt"), s.show("src/001-02.txt"), run.complete]).toEqual(["kept", "work on 02", true]);
    expect(run.result.checked).toBe(s.origin.git("rev-parse", BRANCH));
  });

  test.each([
    ["resolves", `echo both >${FILE}`, "both", undefined],
    ["cannot resolve", "answer blocked 'Whose?'", "theirs", "not-delivered"],
  ])("that conflicts is never lost where the agent %s it", async (_name, conflict, text, cause) => {
    const s = stage({
      slices: ["None", "None"],
      steps: { "02": `echo ours >${FILE}; ${pushing(FILE, "theirs")}`, conflict },
    });
    const run = await s.run();
    expect([s.show(FILE), run.result.cause, run.kept !== undefined]).toEqual([text, cause, cause !== undefined]);
    expect(s.subjects()).toContain("By hand");
  });
});

describe("a build whose branch is on origin", () => {
  test("starts afresh beside the work of a closed PR", async () => {
    const s = await built();
    const old = s.origin.git("rev-parse", BRANCH);
    s.github.pulls[0].state = "closed";
    const run = await s.run();
    expect([s.origin.git("rev-parse", BRANCH), s.subjects(`${BRANCH}-2`)]).toEqual([old, ["feat: part 1"]]);
    expect([s.github.pulls[1].branch, (await run.entry()).assignment.branch]).toEqual([`${BRANCH}-2`, `${BRANCH}-2`]);
  });

  test("leaves a person's branch of that name alone", async () => {
    const s = stage();
    const theirs = s.push(BRANCH, { "draft.txt": "mine" });
    expect([(await s.run()).complete, s.origin.git("rev-parse", BRANCH)]).toEqual([true, theirs]);
  });
});

describe("a stacked PRD", () => {
  const OWN = "feature/002-refunds";
  const after = { prd: "001", branch: BRANCH };
  const ownFiles = [slicePath("01", "002-refunds"), FILE];

  function stacked() {
    const steps = { "01": `test -f ${FILE} && echo changed >${FILE}` };
    return built({ files: prdFiles(["None"], "002-refunds", "Refunds"), steps });
  }

  test("targets its base's branch, and after a squash shows only its own work", async () => {
    const s = await stacked();
    await s.run({ prd: "002", work: { after } });
    const [base, own] = s.github.pulls;
    expect([own.base, own.body.includes("Part 1")]).toEqual([BRANCH, true]);

    s.github.merge(base.number, { squash: true });
    const { ports, go } = await s.book({ prd: "002", work: { after, todo: ["conflict"] } });
    const pull = await ports.pulls.get(own.number);
    const end = await go({ readWork: async () => ({ ...(await ports.readWork()), pull }) });
    expect([end.complete, own.base, s.changed(OWN), s.show(FILE, OWN)]).toEqual([true, "main", ownFiles, "changed"]);
    expect(s.calls()).not.toContain("conflict.1");
  });

  test("starts from the default branch once its base is merged", async () => {
    const s = await stacked();
    s.github.merge(s.github.pulls[0].number, { squash: true });
    await s.run({ prd: "002", work: { after } });
    expect([s.github.pulls[1].base, s.subjects(OWN)]).toEqual(["main", ["feat: part 1"]]);
  });

  test("follows a base that is squashed and deleted during the run", async () => {
    const s = await stacked();
    function progress(line) {
      if (!line.includes("the agent is at work")) return;
      s.github.merge(s.github.pulls[0].number, { squash: true });
      s.origin.git("update-ref", "-d", `refs/heads/${BRANCH}`);
    }
    const run = await s.run({ prd: "002", work: { after }, ports: { progress } });
    expect([run.complete, s.github.pulls[1].base, s.changed(OWN)]).toEqual([true, "main", ownFiles]);
  });
});
