// What someone meets who is new to afk.
import { expect, test } from "vitest";
import { configFiles, ENVIRONMENT, MORNING } from "../../kit/fixtures.mjs";
import { withLocalWorld } from "../../kit/local.mjs";
import { withWorld } from "../../kit/world.mjs";

const FILE = "tonight.afk.yaml";
const files = Object.fromEntries(Object.keys(configFiles()).map((path) => [path, null]));

test("before setup, doctor and run name that one step, and claude is not started", () =>
  withWorld({ files }, async (w) => {
    const { stdout } = await w.fails("doctor", "--live", "-y");
    expect(stdout).toMatch(/not set up for afk.*afk setup.*1 check failed/s);
    expect(stdout).not.toMatch(/routine|worker/);
    expect((await w.fails("run", "7", "-y")).stderr).toMatch(/has no afk\.yaml.*afk setup --runner local/s);
    expect((await w.ok("status")).stdout).toContain("afk setup");
    expect(w.claude.launches).toEqual([]);
  }));

test("a mistake in the settings brings no error that follows from a default", () =>
  withLocalWorld({ prds: 1, settings: { runner: "local." } }, async (w) => {
    const errorsOf = async (...args) => (await w.fails(...args)).text.match(/^(?:Error:|✗ failed) .*/gm);
    w.select(w.ids);
    expect(await errorsOf("plan")).toEqual(['Error: Unknown value "local." for runner']);
    expect(await errorsOf("doctor")).toEqual([expect.stringContaining("afk.yaml can be read")]);
    expect((await w.ok("destroy", "-y")).stderr).toContain('"local." for runner');
    w.configure({ runner: undefined });
    w.select(w.ids, { runer: "local" });
    expect(await errorsOf("plan")).toEqual(['Error: Unknown key "runer"']);
  }));

test("an inspector's script that is not pushed, and a branch in the way, are found in the evening", () =>
  withLocalWorld({ prds: 1, settings: { inspector: ["sh", "inspect.sh"] } }, async (w) => {
    w.select(w.ids);
    expect((await w.fails("apply", "-y")).stderr).toContain("cannot be started in a fresh clone: sh inspect.sh");
    w.git("push", "origin", "main:feature");
    expect((await w.fails("plan")).stderr).toContain("origin has a branch feature");
  }));

test("the first setup for GitHub says how an issue becomes work", () =>
  withWorld({ files }, async (w) => {
    expect((await w.ok("setup", "--tracker", "github", "--check", "true")).stdout).toContain("ready-for-agent");
    expect((await w.ok("setup", "--check", "make")).stdout).not.toContain("ready-for-agent");
  }));

test("set-up files that are not pushed are one problem", () =>
  withWorld({ files, prds: 1 }, async (w) => {
    await w.ok("setup", "--environment", ENVIRONMENT);
    w.commit();
    const { checks } = JSON.parse((await w.fails("doctor", "--json")).stdout);
    expect(checks.find(({ name }) => name.includes("worker's files")).problems).toMatchObject([
      { detail: expect.stringContaining("ledger.sh is missing"), command: "git push" },
    ]);
  }));

test("a file from an empty queue gives way once there is work, and a lone issue is listed once", () =>
  withLocalWorld({ tracker: "github" }, async (w) => {
    await w.ok("init", "--window", "22:00-07:00");
    w.github.issue(7, "Gift notes", { labels: ["ready-for-agent"], body: "A buyer can add a note." });
    expect((await w.json("init", "--all")).selected).toEqual(["7"]);
    const text = w.read(FILE);
    expect(text).toContain('start: "22:00"');
    expect(text.split("\n").filter((line) => line.length > 80)).toEqual([]);
    for (const shown of [text, (await w.ok("queue")).stdout]) expect(shown.match(/Gift notes/g)).toHaveLength(1);
    await w.fails("init", "--all");
  }));

test("Ctrl-C at the question changes nothing", () =>
  withWorld({ prds: 1 }, async (w) => {
    w.select(w.ids);
    const before = w.snapshot();
    const { code, text } = await w.terminal("apply", { answers: [[/\[y\/N\]/, "\x03"]] });
    expect([code, w.snapshot()]).toEqual([1, before]);
    expect(text).toContain("Run the command again to carry on.");
  }));

test("reconcile asks for a push only where it has committed", () =>
  withWorld({ booked: 2 }, async (w) => {
    const [merged, halted] = w.ids;
    w.publish();
    w.now = MORNING;
    w.worker.halt(halted, { rca: "Which rate?" });
    w.worker.start(merged);
    expect((await w.ok("reconcile", "-y")).stdout).toContain("git push");
    w.worker.succeed(merged);
    w.git("push");
    w.closePrd(merged);
    w.git("pull");
    const head = w.git("rev-parse", "HEAD");
    const { stdout } = await w.ok("reconcile", "-y");
    expect(w.git("rev-parse", "HEAD")).toBe(head);
    expect(stdout).toContain("reconciled");
    expect(stdout).not.toContain("git push");
  }));

test("a lone issue's question is answered without naming a slice", () =>
  withLocalWorld(
    { tracker: "github", steps: { "7-7": `answer '{"result":"blocked","summary":"Which?"}'` } },
    async (w) => {
      w.github.issue(7, "Gift notes", { labels: ["ready-for-agent"], body: "A buyer can add a note." });
      await w.fails("run", "7", "-y");
      expect((await w.fails("answer", "7")).stderr).toContain('afk answer 7 "…"');
    },
  ));

test("init names the results that wait for reconcile", () =>
  withWorld({ booked: 1 }, async (w) => {
    w.publish();
    w.now = MORNING;
    w.worker.halt(w.ids[0], { rca: "Which rate?" });
    expect((await w.json("init")).notes.join()).toContain("not reconciled yet for 001");
    await w.ok("reconcile", "-y");
    expect((await w.json("init", "--force")).notes.join()).not.toContain("not reconciled");
  }));
