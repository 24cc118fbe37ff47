import { cpSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { MORNING, SLOTS } from "../../kit/fixtures.mjs";
import { quoted } from "../../kit/git.mjs";
import { afkBin, nodeArguments } from "../../kit/launch.mjs";
import { localScenario } from "../../kit/local-scenario.mjs";
import { booking, OTHER_REPO } from "../../runners/local/bookings.mjs";

const markdown = { tracker: "markdown" };
const told = { notify: 'cat >> "$HOME/told"' };
const linesTold = (w) => readFileSync(join(w.root, "told"), "utf8").trimEnd().split("\n");
const twoSlices = [{ slices: [{}, { blockedBy: [1] }] }];

localScenario(
  "a night runs by itself, is announced, and leaves only logs",
  { ...markdown, prds: 2, settings: told },
  async (w) => {
    const [first, second] = w.ids;
    w.script(second, 1, `answer '{"result":"blocked","summary":"Which currency?"}'`);
    const { stdout } = await w.book(w.ids);
    expect(stdout).toMatch(/sh agent\/main\.sh.*sh test\.sh.*sandbox +off/s);
    await w.until("the machine is kept awake", () => w.isKeptAwake());
    await w.ok("plan", "--detailed-exitcode");
    expect((await w.ok("work")).stdout).toContain("already running");
    expect((await w.fails("logs", first)).stderr).toContain("no log yet");

    w.now = SLOTS[0];
    expect(await w.outcome(first)).toBe("success");
    expect(w.field(second, "claim")).toBe("scheduled");
    w.now = SLOTS[1];
    await w.idle();
    expect(linesTold(w)).toEqual([
      expect.stringMatching(`^acme/shop: .*${first}.*/pull/${w.pullOf(first).number}`),
      expect.stringContaining("Which currency?"),
      `acme/shop: the night of 2027-01-14 is over. Ready for review: ${first}. Needs you: ${second}.`,
    ]);
    expect(w.workLog()).toMatch(new RegExp(`^\\? ${second} .*afk answer ${second}`, "ms"));
    expect([w.isKeptAwake(), w.stateFiles(/\.git$/), w.dirt()]).toEqual([false, [], []]);

    renameSync(w.origin, `${w.origin}.away`);
    expect((await w.ok("logs", first)).stdout).toContain("All tests pass");
  },
);

localScenario("a run that dies goes on from its last slice", { prds: twoSlices }, async (w) => {
  const [id] = w.ids;
  w.script(id, 2, '[ -f "$HOME/second-try" ] || pause; implement');
  await w.book(w.ids);
  w.now = SLOTS[0];
  await w.agentPaused();
  w.killAll();
  expect((await w.ok("status")).stdout).toContain("afk work");
  expect((await w.run("plan", "--detailed-exitcode")).code).toBe(2);

  w.writeOutside({ "second-try": "" });
  expect((await w.ok("work")).stdout).toMatch(/✓.*pull\/.*Nothing is booked/s);
  expect(w.filesOf(id, "calls")).toEqual([1, 2].map((slice) => `${id}-${w.sliceId(id, slice)}.1`));
  expect([w.field(id, "outcome"), w.github.pulls.length]).toEqual(["success", 1]);
});

localScenario("a night that is slept through is missed, once origin is back", { ...markdown, prds: 1 }, async (w) => {
  await w.book(w.ids);
  renameSync(w.origin, `${w.origin}.away`);
  w.now = MORNING;
  await w.until("recording has failed", () => w.bookings()[0].trouble);
  renameSync(`${w.origin}.away`, w.origin);
  expect(await w.outcome("001")).toBe("missed");
  expect(w.field("001", "missed")).toMatch(/the machine slept from 18:0\d to 09:00/);
  await w.idle();
});

localScenario("a slot waits for GitHub, and needs no checkout", { ...markdown, prds: 1 }, async (w) => {
  await w.book(w.ids);
  rmSync(w.repo, { recursive: true });
  w.repo = w.root;
  w.github.fail(/GET \/pulls/, { status: 401, times: Infinity });
  w.now = SLOTS[0];
  await w.until("the start has failed", () => w.bookings()[0].trouble);
  expect([w.bookings()[0].state, w.field("001", "claim")]).toEqual(["armed", "scheduled"]);
  w.github.heal();
  expect(await w.outcome("001")).toBe("success");
  await w.idle();
  expect(w.stateFiles(/\.git$/)).toEqual([]);
});

localScenario("settings change only with an approved apply", { ...markdown, prds: 1 }, async (w) => {
  await w.book(w.ids);
  const [{ id }] = w.bookings();
  w.configure({ check: "sh test.sh && echo The second check" });
  expect(w.bookings()[0].request.settings.check).toBe("sh test.sh");
  await w.ok("apply", "--auto-approve");
  expect(w.bookings()).toMatchObject([{ id, state: "armed" }]);

  w.write({ "afk.yaml": "agent: [", "tonight.afk.yaml": "prds: [" });
  w.now = SLOTS[0];
  await w.idle();
  expect(w.field("001", "outcome")).toBe("success");
  expect((await w.ok("logs", "1")).stdout).toContain("The second check");
});

localScenario("afk work exits when the last booking is cancelled", { ...markdown, prds: 1 }, async (w) => {
  await w.book(w.ids);
  await w.ok("destroy", "--auto-approve");
  await w.idle();
  expect(w.bookings()).toMatchObject([{ state: "off" }]);
});

for (const isDead of [false, true]) {
  const options = { ...markdown, prds: twoSlices, steps: { "001-02": "pause" } };
  localScenario(`release stops a ${isDead ? "dead" : "living"} run, and keeps its slices`, options, async (w) => {
    await w.book(w.ids);
    w.now = SLOTS[0];
    await w.agentPaused();
    if (isDead) w.killAll();
    await w.ok("release", "001", "--auto-approve");
    expect([w.field("001", "cause"), w.filesOf("001", "src"), w.pullOf("001").draft]).toEqual([
      "stopped",
      ["001-01.txt"],
      true,
    ]);
    await w.idle();
  });
}

localScenario(
  "a night survives an upgrade that removes the afk that booked it",
  { ...markdown, prds: 1 },
  async (w) => {
    const old = join(w.root, "old-afk");
    cpSync(dirname(afkBin()), old, { recursive: true });
    w.writeOutside({ "old-afk/package.json": '{ "type": "module" }' });
    w.select(w.ids);
    await w.ok("apply", "--auto-approve", { bin: join(old, "afk.js") });
    rmSync(old, { recursive: true });
    w.writeOutside({ "bin/afk": `#!/bin/sh\nexec node ${nodeArguments([]).map(quoted).join(" ")} "$@"\n` });
    w.now = SLOTS[0];
    expect(await w.outcome("001")).toBe("success");
  },
);

localScenario(
  "a plan keeps clear of another repo's slot, and names it in no file",
  { ...markdown, prds: 1 },
  async (w) => {
    w.writeOutside({
      ".local/state/afk/bookings/local_1.json": JSON.stringify(
        booking(1, {}, { prd: "secret-plan", repoUrl: OTHER_REPO }),
      ),
    });
    w.select(w.ids);
    const { stdout } = await w.ok("apply", "--auto-approve", "--json");
    expect(w.rows()).toMatchObject([{ id: "001", slot: SLOTS[1] }]);
    expect(stdout).not.toMatch(/private-plans|secret-plan/);
    await w.ok("destroy", "--auto-approve");
    expect(w.bookings().map(({ state }) => state)).toEqual(["armed", "off"]);
  },
);

localScenario(
  "afk work by hand takes new bookings, and Ctrl-C leaves its run to go on",
  { ...markdown, prds: 2, steps: { "001-01": "pause" } },
  async (w) => {
    await w.book(["001"]);
    w.killAll();
    const work = w.run("work");
    await w.until("it has the repo", () => w.stateFiles(/^locks\/by-hand.*\//).length > 0);
    await w.book(w.ids);
    w.now = SLOTS[0];
    await w.agentPaused();
    await w.kill("SIGINT");
    expect(await work).toMatchObject({ code: 1, stdout: expect.stringMatching(/002: It starts Thu 22:07.*Stopped/s) });
    await w.idle();
    expect([w.field("001", "outcome"), w.bookings().map(({ state }) => state)]).toEqual([
      "pending",
      ["started", "armed"],
    ]);
  },
);
