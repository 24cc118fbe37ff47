import { expect } from "vitest";
import { SLOTS, workerBody } from "../../kit/fixtures.mjs";
import { anyTracker, scenario } from "../../kit/scenario.mjs";

scenario("destroy cancels one or all, despite a broken file and uncommitted work", { booked: 2 }, async (w) => {
  const [first, second] = w.ids;
  w.write({ "tonight.afk.yaml": "prds: [", "README.md": "Half a thought\n" });
  await w.ok("destroy", first, "--auto-approve");
  w.assertReleased(first);
  expect(w.armed()).toMatchObject([{ id: second, slot: SLOTS[1] }]);

  await w.ok("destroy", "--auto-approve");
  w.assertReleased(second);
  expect(w.ids.map((id) => w.state(id))).toEqual(["tracking", "tracking"]);
  expect(w.dirt()).toEqual([" M README.md"]);
});

scenario("destroy in an outage releases the claim, and a later run disarms", { booked: 1 }, async (w) => {
  const [{ id, trigger }] = w.armed();
  w.service.fail({ action: "update", status: 400, times: Infinity });
  expect((await w.fails("destroy", "--auto-approve")).text).toContain(trigger);
  expect(w.state(id)).toBe("tracking");
  expect(w.entry(id)).toMatch(/claim: tracking.*reconciled: -/s);

  w.service.heal();
  await w.ok("destroy", "--auto-approve");
  w.assertReleased(id);
  expect(w.entry(id)).toContain("reconciled: 2027-01-14");
});

scenario("release frees a PRD whose worker died", { booked: 1 }, async (w) => {
  const [id] = w.ids;
  w.now = SLOTS[0];
  w.worker.start(id);
  w.advance(48);
  expect((await w.json("queue")).prds).toMatchObject([{ queueable: false }]);

  await w.ok("release", id, "--auto-approve");
  expect(w.state(id)).toBe("tracking");
  expect((await w.json("queue")).prds).toMatchObject([{ queueable: true }]);
  const released = w.snapshot();
  await w.ok("release", id, "--auto-approve");
  expect(w.snapshot()).toEqual(released);
});

scenario("import books a routine that was made by hand, at its own time", { prds: 2 }, async (w) => {
  const [id, other] = w.ids;
  const trigger = w.service.add(workerBody({ id, slot: SLOTS[2] }));
  w.select([id]);
  await w.fails("import", other, "trig_01Unknown");
  w.assertReleased(other);

  await w.ok("import", id, trigger);
  await w.assertBooked([id]);
  expect(w.armed()).toEqual([{ id, slot: SLOTS[2], trigger }]);
});

scenario(
  "import refuses a second routine for a PRD, and one too close to another worker",
  { ...anyTracker, prds: 1 },
  async (w) => {
    const [id] = w.ids;
    const first = w.service.add(workerBody({ id, slot: SLOTS[0] }));
    const second = w.service.add(workerBody({ id, slot: SLOTS[2] }));
    expect((await w.fails("import", id, second)).stderr).toContain(first);
    w.service.remove(first);
    w.service.add(workerBody({ id: "9", slot: SLOTS[2], repoUrl: "https://github.com/acme/site" }));
    expect((await w.fails("import", id, second)).stderr).toMatch(/two hours.*another\s+repo/s);
    expect([w.claimed(id), w.entry(id)]).toEqual([false, undefined]);
  },
);

scenario("destroy switches off a routine that was refused and stays armed", { ...anyTracker, booked: 1 }, async (w) => {
  w.advance(3);
  w.worker.refuse(w.ids[0]);
  await w.ok("destroy", "--auto-approve");
  expect(w.armed()).toEqual([]);
});

scenario("a run that is reconciled in its night leaves the file settled", { ...anyTracker, booked: 3 }, async (w) => {
  const [done, missed] = w.ids;
  w.advance(5);
  w.worker.succeed(done);
  await w.ok("reconcile", "--auto-approve");
  await w.ok("plan", "--detailed-exitcode");
  await w.ok("release", missed, "--auto-approve");
  expect((await w.json("plan")).changes).toContainEqual(expect.objectContaining({ action: "create", prd: missed }));
});

const onGitHub = { tracker: "github", prds: 2 };

scenario("a closed parent loses its label too", { tracker: "github", booked: 2 }, async (w) => {
  for (const id of w.ids) w.github.get(id).state = "closed";
  await w.ok("destroy", w.ids[1], "--auto-approve");
  w.advance(5);
  await w.ok("reconcile", "--auto-approve");
  expect(w.ids.map((id) => w.github.get(id).labels)).toEqual([["tracking"], ["tracking"]]);
});

scenario("destroy does not promise an exit while the label is on", onGitHub, async (w) => {
  await w.book([w.ids[0]]);
  w.claude.behave({ signedOut: true });
  w.github.fail(/./, { status: 401, times: Infinity });
  const { text } = await w.fails("destroy", "--auto-approve");
  expect(text).toContain(w.armed()[0].trigger);
  expect(text).not.toContain("exit");
});

scenario("release switches off a routine that only a comment names", onGitHub, async (w) => {
  const [id] = w.ids;
  const trigger = w.service.add(workerBody({ id, slot: SLOTS[0] }));
  w.setState(id, "scheduled");
  w.github.comment(id, `Scheduled for ${SLOTS[0]} via /afk-fanout (routine ${trigger}).`);
  await w.ok("release", id, "--auto-approve");
  expect([w.armed(), w.state(id)]).toEqual([[], "tracking"]);
});

scenario(
  "import works where claude may not change routines, or cannot be asked",
  { ...anyTracker, prds: 2 },
  async (w) => {
    const [first, second] = w.ids;
    const triggers = w.ids.map((id, at) => w.service.add(workerBody({ id, slot: SLOTS[at] })));
    w.select(w.ids);
    w.claude.behave({ askWith: { requires_user_interaction: true }, askOn: "update" });
    expect((await w.ok("import", first, triggers[0])).stdout).toContain("connectors");
    w.claude.behave({ signedOut: true });
    expect((await w.fails("import", second, triggers[1])).stderr).toContain("--slot");
    await w.ok("import", second, triggers[1], "--slot", SLOTS[1]);

    w.claude.behave();
    await w.ok("apply", "--auto-approve");
    await w.assertBooked(w.ids);
    expect(w.armed().map(({ trigger }) => trigger)).toEqual(triggers);
  },
);

scenario("a worker that starts although its cancel released the entry is running", onGitHub, async (w) => {
  const [id] = w.ids;
  await w.book([id]);
  w.worker.report(id, { claim: "tracking" });
  w.advance(3);
  w.worker.start(id);
  expect((await w.json("status")).runs).toMatchObject([{ state: "running" }]);
});

scenario(
  "with the ledger deleted and the list cut short, only the clone that booked can be sure",
  { prds: 1, tracker: "markdown", files: { "afk.yaml": "version: 1\nclaims: ledger\n" } },
  async (w) => {
    await w.book(w.ids);
    for (let n = 0; n < 20; n++)
      w.service.add({
        ...workerBody({ id: n, slot: SLOTS[5], repoUrl: "https://github.com/acme/site" }),
        enabled: false,
      });
    w.git("push", "origin", ":afk-runs");
    const { code, stderr } = await w.run("destroy", "--auto-approve", { cwd: w.clone("laptop") });
    expect([code, stderr, w.armed().length]).toEqual([1, expect.stringContaining("may still be armed"), 1]);
    await w.ok("destroy", "--auto-approve");
    expect(w.armed()).toEqual([]);
  },
);
