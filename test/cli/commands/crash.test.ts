import { expect, vi } from "vitest";
import { SLOTS, workerBody } from "../../kit/fixtures.mjs";
import { anyTracker, occurrences, scenario } from "../../kit/scenario.mjs";

const markdown = { tracker: "markdown", prds: 1 };

/** The apply that is cut off leaves the night safe, and one more finishes it. */
async function recover(w, ids, settings) {
  w.select(ids, settings);
  expect((await w.run("apply", "--auto-approve")).code).not.toBe(0);
  w.assertSafe();
  expect(w.armed().filter(({ id }) => !w.claimed(id))).toEqual([]);
  w.service.heal();
  w.github.onRequest = undefined;
  await w.ok("apply", "--auto-approve");
  await w.assertBooked(ids);
}

for (const [name, fault, options] of [
  ["kill -9 after a create", { action: "create", applied: true }],
  ["kill -9 before an arming", { action: "update", applied: false }, anyTracker],
  ["Ctrl-C during a create", { action: "create", applied: true, signal: "SIGINT" }, anyTracker],
]) {
  scenario(name, { ...options, prds: 2 }, async (w) => {
    w.killAt({ nth: 2, ...fault });
    await recover(w, w.ids);
    expect(w.service.created).toBe(2);
  });
}

scenario("kill -9 halfway through a swap in a full window", { ...anyTracker, prds: 2 }, async (w) => {
  const full = { window: { start: "20:00", end: "00:00" } };
  await w.book(w.ids, full);
  w.killAt({ action: "update", nth: 3, applied: true });
  await recover(w, w.ids.toReversed(), full);
});

scenario("destroy after kill -9 leaves no claim", { prds: 1 }, async (w) => {
  w.select(w.ids);
  w.killAt({ action: "create", applied: true });
  await w.run("apply", "--auto-approve");
  await w.ok("destroy", "--auto-approve");
  w.assertReleased(w.ids[0]);
  expect(w.dirt()).toEqual([]);
});

for (const write of ["labels", "comments"]) {
  scenario(`kill -9 after a write to the PRD's ${write}`, { tracker: "github", prds: 1 }, async (w) => {
    w.github.onRequest = (line, when) => line === `POST /issues/1/${write}` && when === "after" && w.kill();
    await recover(w, w.ids);
    expect(occurrences(w.comments("1"), "Scheduled for")).toBe(1);
  });
}

scenario("a second apply in the same clone is refused", { ...anyTracker, prds: 1 }, async (w) => {
  const second = [];
  w.service.fail({ action: "create", during: async () => second.push(await w.run("apply", "--auto-approve")) });
  await w.book(w.ids);
  expect(second).toMatchObject([{ code: 1 }]);
  await w.assertBooked(w.ids);
});

scenario("a machine that is overtaken undoes only its own edits", { prds: 1 }, async (w) => {
  const [id] = w.ids;
  const cwd = w.clone("laptop");
  w.select([id]);
  w.select([id], { cwd });
  // The laptop's whole apply falls between this machine's claim and its push.
  w.service.fail({ action: "create", during: () => w.run("apply", "--auto-approve", { cwd }) });
  await w.run("apply", "--auto-approve");
  w.assertSafe();
  expect(w.armed()).toMatchObject([{ id }]);
  expect(w.comments(id)).not.toContain("Scheduling failed");
  expect(w.dirt()).toEqual([]);
  if (w.tracker === "github") expect(w.claimed(id)).toBe(true);
});

scenario("two machines that apply at once book each PRD once", { prds: 2 }, async (w) => {
  const clones = [w.repo, w.clone("laptop")];
  for (const cwd of clones) w.select(w.ids, { cwd });
  await Promise.all(clones.map((cwd) => w.run("apply", "--auto-approve", { cwd })));
  w.assertSafe();
  await w.ok("apply", "--auto-approve");
  w.assertSafe();
  expect(w.armed().map(({ id }) => id)).toEqual(w.ids);
});

scenario(
  "an import that was killed before its arming is finished by the next",
  { ...anyTracker, prds: 1 },
  async (w) => {
    const [id] = w.ids;
    w.select([id]);
    const trigger = w.service.add({ ...workerBody({ id, slot: SLOTS[0] }), enabled: false });
    w.killAt({ action: "update", applied: false });
    await w.run("import", id, trigger);
    expect(w.armed()).toEqual([]);
    await w.ok("import", id, trigger);
    await w.assertBooked([id]);
  },
);

for (const hook of ["pre-commit", "post-commit"]) {
  scenario(
    `a release that was killed in git's ${hook} is finished by the next`,
    { tracker: "markdown", booked: 1 },
    async (w) => {
      const [id] = w.ids;
      // The hook's parent is git, and git's is afk.
      w.write({ [`.git/hooks/${hook}`]: '#!/bin/sh\nrm "$0"\nkill -9 $(ps -o ppid= -p $PPID)\nexit 1\n' });
      expect((await w.run("release", id, "--auto-approve")).signal).toBe("SIGKILL");
      await vi.waitFor(() => expect(w.has(".git/index.lock")).toBe(false), 30_000);
      await w.ok("release", id, "--auto-approve");
      w.assertReleased(id);
      expect(w.dirt()).toEqual([]);
    },
  );
}

scenario("a hook that refuses costs one routine, however often it is tried", { ...markdown, prds: 2 }, async (w) => {
  w.write({ ".git/hooks/commit-msg": "#!/bin/sh\nexit 1\n" });
  w.select(w.ids);
  for (const _ of [1, 2]) {
    const { text } = await w.fails("apply", "--auto-approve");
    expect(text).toContain("claims: ledger");
    expect(text).not.toMatch(/Undoing it did not finish|Push the claims/);
  }
  expect([w.service.created, w.armed(), w.dirt()]).toEqual([1, [], []]);
  await w.book(w.ids, { claims: "ledger" });
  expect([w.service.created, w.armed().length]).toEqual([2, 2]);
});
