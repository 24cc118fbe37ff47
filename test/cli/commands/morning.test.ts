import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { MORNING, NIGHT } from "../../kit/fixtures.mjs";
import { TRACKER_KINDS, withWorld } from "../../kit/world.mjs";

const schema = (name) => JSON.parse(readFileSync(`schemas/${name}.schema.json`, "utf8"));
const ajv = new Ajv({ schemas: [schema("common")] });
const isStatus = ajv.compile(schema("status"));
const isResult = ajv.compile(schema("result"));

const STAMP = /^reconciled: 2027-01-15$/m;
const statesOf = ({ runs }) => runs.toSorted((a, b) => a.slot.localeCompare(b.slot)).map(({ state }) => state);
const times = (text, part) => text.split(part).length - 1;

describe.each(TRACKER_KINDS)("on a %s tracker", (tracker) => {
  test("a night with every outcome is shown, then brought home once", () =>
    withWorld({ tracker, booked: 6 }, async (w) => {
      const [done, halted, stuck, missed, running, waiting] = w.ids;
      w.now = "2027-01-15T10:30:00Z";
      const pr = w.worker.succeed(done, { checks: ["failure"] });
      w.worker.halt(halted, { rca: "The schema is missing.\nStatus: done" });
      w.worker.halt(stuck, { outcome: "halt-3e", rca: "halt-3e: two slices conflict." });
      w.worker.refuse(missed);
      w.worker.start(running);
      w.originGit("branch", `feature/${stuck}-by-the-worker`, w.branch);
      w.elsewhere(`feature/${stuck}-by-the-worker`, "Half of it", ({ write }) => write({ "half.txt": "Half\n" }));

      const before = w.snapshot();
      const report = await w.json("status");
      expect(isStatus(report), ajv.errorsText(isStatus.errors)).toBe(true);
      expect(statesOf(report)).toEqual(["done", "halted", "stuck", "missed", "running", "waiting"]);
      expect(report.runs.map(({ prd }) => prd)).toEqual([halted, stuck, done, missed, running, waiting]);
      const { stdout } = await w.ok("status");
      for (const part of [pr, "CI failed", "The schema is missing.", "usage limit", "claims: afk reconcile"])
        expect(stdout).toContain(part);
      await w.fails("reconcile");
      expect((await w.terminal("reconcile", "--diff", { answers: [["Reconcile 4 runs?", "n\r"]] })).text).toContain(
        "+reconciled: 2027-01-15",
      );
      expect(w.snapshot()).toEqual(before);

      const live = [w.entry(running), w.entry(waiting)];
      w.write({ "README.md": "Work in progress\n" });
      expect(isResult(await w.json("reconcile", "-y"))).toBe(true);
      expect([done, halted, stuck, missed].map((id) => w.state(id))).toEqual(
        "tracking tracking in-progress tracking".split(" "),
      );
      expect(w.comments(done)).toContain(pr);
      expect([w.state(halted, 1), times(w.comments(halted, 1), "The schema is missing.")]).toEqual(["needs-info", 1]);
      for (const id of [done, halted, stuck, missed]) expect(w.entry(id)).toMatch(STAMP);
      expect([w.entry(running), w.entry(waiting)]).toEqual(live);
      expect([w.armed().map(({ id }) => id), w.rows().length, w.dirt()]).toEqual([[waiting], 6, [" M README.md"]]);

      const settled = w.snapshot();
      const calls = w.service.calls.length;
      await w.ok("reconcile", "-y");
      expect(w.service.calls.length).toBe(calls);
      const after = await w.json("status");
      expect([statesOf(after), after.nights, after.toReconcile]).toEqual([statesOf(report), report.nights, 0]);
      const runOf = (id) => after.runs.find(({ prd }) => prd === id);
      expect(runOf(halted).question).toContain("The schema is missing.");
      expect(runOf(stuck)).toMatchObject({ next: `afk release ${stuck}`, branch: `feature/${stuck}-by-the-worker` });
      expect(runOf(missed).reason).toContain("usage limit");
      expect(statesOf(await w.json("status", "--night", NIGHT))).toEqual(statesOf(report));
      expect(w.snapshot()).toEqual(settled);
    }));

  test("without the service, status shows the rest and reconcile leaves the stamp for later", () =>
    withWorld({ tracker, booked: 3 }, async (w) => {
      const [missed, done, cancelled] = w.ids;
      await w.ok("destroy", cancelled, "-y");
      w.now = MORNING;
      w.worker.succeed(done);
      const env = { AFK_CLAUDE_PATH: `${w.root}/no-claude` };
      const report = await w.json("status", "--night", NIGHT, { env });
      expect([statesOf(report), report.unchecked]).toEqual([["missed", "done"], [expect.stringContaining("claude")]]);

      const requests = w.github.requests.length;
      const offline = await w.json("status", "--offline");
      expect(statesOf(offline)).toEqual(tracker === "github" ? ["unknown", "unknown"] : ["missed", "done"]);
      expect(w.github.requests.length).toBe(requests);

      expect((await w.fails("reconcile", "-y", { env })).text).toContain(w.armed()[0].trigger);
      expect(w.entry(missed)).toMatch(/^claim: tracking$[\s\S]*^reconciled: -$/m);
      expect([w.claimed(missed), STAMP.test(w.entry(done))]).toEqual([false, true]);
      await w.ok("reconcile", "-y");
      expect([w.armed(), STAMP.test(w.entry(missed)), times(w.comments(missed), "no result")]).toEqual([[], true, 1]);
    }));

  test("a worker that starts while its run is being released keeps it", () =>
    withWorld({ tracker, booked: 1 }, async (w) => {
      const [id] = w.ids;
      w.now = "2027-01-15T01:45:00Z";
      w.service.fail({ action: "update", during: () => w.worker.start(id) });
      expect((await w.fails("reconcile", "-y")).text).toContain("its worker has started");
      expect(statesOf(await w.json("status"))).toEqual(["running"]);
    }));

  test("after kill -9 at each step, one more reconcile finishes and says nothing twice", () =>
    withWorld({ tracker, booked: 2 }, async (w) => {
      const [missed, halted] = w.ids;
      w.now = MORNING;
      w.worker.halt(halted);
      const crash = async () => expect((await w.run("reconcile", "-y")).signal).toBe("SIGKILL");
      // A hook's ancestors are git and then afk.
      const killer = `#!/bin/sh\nrm "$0"\nkill -9 $(ps -o ppid= -p $PPID)\nexit 1\n`;
      const killInHook = async (name) => {
        w.write({ [`.git/hooks/${name}`]: killer.replace('rm "$0"', `rm "${w.repo}/.git/hooks/${name}"`) });
        await crash();
      };

      w.killAt({ action: "update", applied: true });
      await crash();
      if (tracker === "markdown") {
        await killInHook("pre-commit");
        await killInHook("post-commit");
      } else {
        for (const step of [/^POST .*comments/, /^DELETE .*labels/]) {
          w.github.onRequest = (line, when) => when === "after" && step.test(line) && w.kill();
          await crash();
        }
        w.github.onRequest = undefined;
      }
      expect(w.entry(missed)).not.toMatch(STAMP);

      await w.ok("reconcile", "-y");
      for (const id of w.ids) expect([w.state(id), STAMP.test(w.entry(id))]).toEqual(["tracking", true]);
      expect([times(w.comments(missed), "no result"), times(w.comments(halted, 1), "cannot pass")]).toEqual([1, 1]);
      expect([w.armed(), w.dirt()]).toEqual([[], []]);
    }));
});

test("a broken entry is named, and spoils only itself", () =>
  withWorld({ prds: 1 }, async (w) => {
    expect((await w.ok("status")).stdout).toContain("No run is booked");
    expect((await w.fails("status", "--night", "someday")).stderr).toContain("not a date");
    await w.book(w.ids);
    w.now = MORNING;
    w.writeLedger({ [`${NIGHT}/077.md`]: "<<<<<<< HEAD\n" });
    expect((await w.ok("status", "--night", "yesterday")).stdout).toContain("077.md is broken");
    expect((await w.ok("reconcile", "-y")).stdout).toContain("077.md cannot be read");
    expect([w.entry("077"), w.state(w.ids[0])]).toEqual(["<<<<<<< HEAD\n", "tracking"]);
  }));
