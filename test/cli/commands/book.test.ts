import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { entryText, SLOTS, workerBody } from "../../kit/fixtures.mjs";
import { anyTracker, occurrences, scenario } from "../../kit/scenario.mjs";

const FAILED = "Scheduling failed, claim released.";
const records = (w) => readdirSync(join(w.repo, "plans")).map((name) => JSON.parse(w.read(`plans/${name}`)));

const mixed = [{}, { status: "needs-triage" }, { slices: [{ type: "HITL" }] }, {}];
scenario("the queue gives a reason for each PRD that is left out", { prds: mixed }, async (w) => {
  const [ready, untracked, human, delivered] = w.ids;
  w.github.pull(900, "Work", { branch: `feature/${delivered}-work` });
  const { prds } = await w.json("queue");
  const reasons = (id) => prds.find((prd) => prd.id === id).reasons.map(({ code }) => code);
  expect(prds.filter(({ queueable }) => queueable).map(({ id }) => id)).toEqual([ready]);
  expect([reasons(human), reasons(delivered)]).toEqual([["no-ready-slices"], ["open-pr"]]);
  w.select([untracked]);
  expect((await w.fails("plan")).stderr).toContain("tonight.afk.yaml");
});

scenario("init, plan and apply book a night, and a second apply changes nothing", { prds: 2 }, async (w) => {
  await w.ok("init", ...w.ids.toReversed());
  const planned = w.snapshot();
  expect((await w.run("plan", "--diff", "--detailed-exitcode")).code).toBe(2);
  await w.fails("apply");
  expect(w.snapshot()).toEqual(planned);

  await w.ok("apply", "--auto-approve");
  await w.assertBooked(w.ids.toReversed());
  for (const [index, { id, slot, trigger }] of w.armed().entries()) {
    expect(slot).toBe(SLOTS[index]);
    expect(w.entry(id)).toBe(entryText({ id, slot, trigger }));
    expect(w.comments(id)).toContain(`Scheduled for ${slot} via /afk-fanout (routine ${trigger}).`);
  }
  expect(records(w)).toMatchObject([{ outcomes: [{ result: "done" }, { result: "done" }] }]);

  const applied = w.snapshot();
  await w.ok("apply", "--auto-approve");
  expect(w.snapshot()).toEqual(applied);
});

scenario("overflow is named and not claimed", { ...anyTracker, prds: 2 }, async (w) => {
  await w.book(w.ids, { window: { start: "20:00", end: "22:00" } });
  await w.assertBooked([w.ids[0]]);
  w.assertReleased(w.ids[1]);
  expect(records(w)[0].plan.overflow).toEqual([w.ids[1]]);
});

for (const [name, fault, options] of [
  ["a refused create", { action: "create", status: 400 }],
  ["an arming that the service drops in silence", { action: "update", ignore: ["enabled"] }, anyTracker],
]) {
  scenario(`${name} rolls back that PRD alone`, { ...options, prds: 2 }, async (w) => {
    const [first, second] = w.ids;
    w.select(w.ids);
    w.service.fail(fault);
    await w.fails("apply", "--auto-approve");
    w.assertReleased(first);
    expect(w.state(first)).toBe("tracking");
    expect(occurrences(w.comments(first), FAILED)).toBe(1);
    expect(w.armed()).toMatchObject([{ id: second, slot: SLOTS[1] }]);

    await w.ok("apply", "--auto-approve");
    await w.assertBooked(w.ids);
  });
}

scenario("a refused ledger push leaves no claim and nothing armed", { prds: 2 }, async (w) => {
  w.select(w.ids);
  w.writeOutside({ "origin.git/hooks/pre-receive": "#!/bin/sh\necho protected >&2\nexit 1\n" });
  await w.fails("apply", "--auto-approve");
  for (const id of w.ids) w.assertReleased(id);
  expect(w.service.created).toBeLessThanOrEqual(1);
});

scenario("a saved plan applies once, and only while it holds", { ...anyTracker, prds: 2 }, async (w) => {
  w.select(w.ids);
  await w.ok("plan", "--out", "saved.afk.json");
  w.github.pull(900, "Work", { branch: `feature/${w.ids[1]}-work` });
  const before = w.snapshot();
  await w.fails("apply", "saved.afk.json", "--auto-approve");
  expect(w.snapshot()).toEqual(before);

  w.github.get(900).state = "closed";
  await w.ok("apply", "saved.afk.json", "--auto-approve");
  await w.assertBooked(w.ids);
  const applied = w.snapshot();
  await w.ok("apply", "saved.afk.json", "--auto-approve");
  expect(w.snapshot()).toEqual(applied);
});

scenario("no file or document names another repo of the account", { tracker: "markdown", prds: 1 }, async (w) => {
  const repoUrl = "https://me:hunter2@github.com/acme/merger-talks";
  w.service.add(workerBody({ id: "layoffs", slot: SLOTS[0], repoUrl }));
  w.select(w.ids);
  const texts = [];
  for (const args of [
    ["plan", "--out", "plans/saved.afk.json"],
    ["apply", "--auto-approve"],
    ["destroy", "--auto-approve"],
  ])
    texts.push((await w.ok(...args, "--json")).stdout);
  texts.push(...readdirSync(join(w.repo, "plans")).map((name) => w.read(`plans/${name}`)));
  texts.push(w.originGit("log", "-p", "afk-runs"));
  expect(texts.join()).toContain("another repo");
  expect(texts.join()).not.toMatch(/hunter2|merger-talks|layoffs/);
});

for (const [ignored, command] of [
  ["plans/\n", "git add tonight.afk.yaml && git commit"],
  ["*.afk.*\n", "  git push"],
]) {
  const options = { tracker: "markdown", prds: 1, files: { ".gitignore": ignored } };
  scenario(`the command that pushes the claims adds nothing of ${ignored.trim()}`, options, async (w) => {
    const { stdout } = await w.book(w.ids);
    expect(stdout).toContain(command);
    expect(stdout).not.toMatch(/git add.*plans/);
  });
}
