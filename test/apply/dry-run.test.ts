import { expect } from "vitest";
import { dryRun } from "../../src/apply/dry-run.ts";
import { planNight } from "../../src/survey/planning.ts";
import { surveyReconcile } from "../../src/survey/reconcile.ts";
import { COMMANDS } from "../histories/afk.mjs";
import { ask, select } from "../histories/scenes.mjs";
import { sessionOf } from "../histories/session.mjs";
import { story } from "../histories/user.mjs";
import { ZONE } from "../kit/fixtures.mjs";

const SURVEYS = {
  apply: (session, { machine }) => planNight(session, { ...session.terms, selection: machine.selection }),
  reconcile: (session) => surveyReconcile(session, ZONE),
};

COMMANDS.diff = async (process, { command }) => {
  const session = await sessionOf(process);
  return dryRun(await SURVEYS[command](session, process), session);
};

const withoutIds = (text) => text.replace(/(trig|local)_\w+/g, "$1_ID");

/** Shows the command's diff and then runs it. Returns what the diff showed of the tracker. */
async function expectDiffToHold(world, user, command) {
  const before = new Map(world.branch.files);
  const { result: shown } = await world.run(world.laptop, "diff", { args: { command } });
  expect(world.branch.files).toEqual(before);

  await user.ok(command);
  const changed = [...world.branch.files].filter(([path, text]) => before.get(path) !== text);
  const ofLedger = shown.filter(({ path }) => world.branch.files.has(path));
  expect(changed).not.toEqual([]);
  expect(Object.fromEntries(ofLedger.map(({ path, after }) => [path, withoutIds(after)]))).toEqual(
    Object.fromEntries(changed.map(([path, text]) => [path, withoutIds(text)])),
  );
  return shown.filter((change) => !ofLedger.includes(change));
}

story("--diff shows a cancel, a move and a new booking as apply then makes them", {}, async (world, user) => {
  await user.book([0, 1, 2]);
  select(world, world.laptop, [2, 1, 3]);
  const [cancelled, moved, booked] = await expectDiffToHold(world, user, "apply");
  expect(cancelled.after).toContain("claim released");
  expect(moved.after).toContain("Scheduled for");
  expect(booked.after).toContain("(routine trig_KNOWN_AFTER_APPLY)");
});

const inLedger = { tracker: "markdown", runner: "local", claims: "ledger" };

story("--diff of a reconcile leaves the tracker out where claims are in the ledger", inLedger, async (world, user) => {
  await ask(world);
  expect(await expectDiffToHold(world, user, "reconcile")).toEqual([]);
});
