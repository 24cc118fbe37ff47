// A run that lost its machine reads its work again, while its own entry says that it is under way.
import { expect, test } from "vitest";
import { workAtSlot } from "../../../src/plan/queue/start.ts";
import { OwnEvening } from "./own.mjs";

const UNDER_WAY = { phase: "working", outcome: undefined, reconciled: false, closed: [] };
const workOf = (evening) => workAtSlot("1", evening.existing, evening.worker);

/** `assignment` is that of the run which was cut off. Without one, that run is the build which opened the PR. */
function cutOff(assignment) {
  const evening = new OwnEvening("1");
  evening.ran("1", { closed: ["01"] });
  const pr = evening.pull("1");
  if (assignment) evening.ran("1", { assignment });
  evening.existing.entries.push({ ...evening.existing.past.pop(), ...UNDER_WAY });
  return { evening, pr };
}

test("a build goes on as a build, on its branch and in spite of its own PR", () => {
  const { evening } = cutOff();
  expect(workOf(evening)).toMatchObject({ kind: "build", branch: evening.existing.entries[0].assignment.branch });
});

test("a follow-up gets the review that it had been given again", () => {
  const { evening, pr } = cutOff({ todo: ["review"], reviewsUpTo: 5 });
  pr.reviews = [{ author: "colleague", at: 5, text: "Rename it." }];
  expect(workOf(evening).todo).toEqual(["review"]);
});

test("a follow-up that had pushed all of its work still finishes its PR", () => {
  expect(workOf(cutOff({ todo: ["red-ci"], checks: ["e2e"] }).evening).todo).toEqual(["slices"]);
});

test("no second PR follows one that a person has closed meanwhile", () => {
  const { evening } = cutOff();
  evening.existing.delivered.pulls[0].state = "closed";
  evening.existing.openPrs.clear();
  expect(() => workOf(evening)).toThrow("Its PR was closed in the meantime");
});
