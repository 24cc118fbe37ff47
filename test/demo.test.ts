import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { BACKLOG } from "../scripts/demo/backlog.mjs";
import { create, settleSandbox } from "../scripts/demo/local-world.mjs";
import { loadSchemas, root } from "../scripts/schemas.mjs";
import { afkBin } from "./kit/launch.mjs";
import { LocalWorld } from "./kit/local.mjs";
import { withWorld } from "./kit/world.mjs";
import { hasSandbox } from "./run/sandbox/available.mjs";

const run = promisify(execFile);

/** Starts the demo with a temp folder of its own. */
function start(...flags) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "a b's ")));
  // The demos on GitHub issues load the files of dist/ themselves, so that those are tested as they ship.
  const STAND_IN_BUNDLE = flags.includes("--github") ? "" : process.env.STAND_IN_BUNDLE;
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, AFK_BIN: afkBin(), STAND_IN_BUNDLE };
  const done = run(process.execPath, [`${root}scripts/demo.mjs`, ...flags], { cwd: home, env });
  onTestFinished(async () => {
    done.child.kill();
    await done.catch(() => {});
    rmSync(home, { recursive: true });
  });
  const folder = () => join(home, readdirSync(home)[0]);
  return { home, done, folder, shell: (commands) => run(join(folder(), "shell"), ["-c", commands], { env }) };
}

const processesIn = (folder) => LocalWorld.prototype.processes.call({ root: folder });

test("the demo takes five PRDs to main in two nights, and leaves a shell that builds one more", async () => {
  const { home, done, folder, shell } = start();
  const { stdout } = await done;
  const story = [
    /stand-ins/,
    /\$ cat afk.yaml/,
    /Overflow.*024/,
    /012: CI: e2e failed/,
    /012: CI: passed/,
    /015: slice 01: the check (exited|failed)/,
    /015 is done/,
    /021: inspection: 0 of 1 criteria met/,
    /021 is done/,
    /\$ afk status/,
    /billing or shipping\?/,
    /#500, #501, #502 and #503 also pass together/,
    /\$ afk answer 017/,
    /017 is done.*\s.*502/,
    /You merge #502 and #504/,
  ];
  expect(stdout).toMatch(new RegExp(story.map(({ source }) => source).join("[^]*")));
  expect(stdout.split("\n").filter((line) => line.length > 80 && !line.includes(home))).toEqual([]);
  expect(processesIn(folder())).toEqual([]);

  const next = await shell("cat src/discounts.js src/invoice.js && afk logs 015 && afk run 028 --auto-approve");
  expect(next.stdout).toMatch(/Math.round.*shipTo.*849\.15.*028 is done/s);
  expect(processesIn(folder())).toEqual([]);
}, 400_000);

test.skipIf(!hasSandbox)(
  "the demo on Actions has a late tick and a job that dies, and ends with two PRs to merge",
  async () => {
    const { home, done, folder } = start("--actions");
    const { stdout } = await done;
    expect(stdout).toMatch(/23:25 012 is due.*01:07 Nothing is due.*015 is due.*015 is due.*switched off.*2 to merge/s);
    expect(
      stdout.split("\n").filter((line) => line.length > 80 && !line.includes(home) && !line.includes("git add")),
    ).toEqual([]);
    expect(processesIn(folder())).toEqual([]);
  },
  400_000,
);

test("Ctrl-C during a run on GitHub issues leaves no process and no file", async () => {
  const { home, done, folder } = start("--github");
  let shown = "";
  done.child.stdout.on("data", (text) => {
    shown += text;
  });
  while (!/12: slice \d+: done/.test(shown)) await Promise.race([once(done.child.stdout, "data"), done]);
  const world = folder();
  expect(processesIn(world)).not.toEqual([]);
  done.child.kill("SIGINT");
  await expect(done).rejects.toMatchObject({ code: 1 });
  expect([processesIn(world), readdirSync(home)]).toEqual([[], []]);
});

test.runIf(process.platform === "linux")(
  "where no sandbox can be made, the demo does without and knows why",
  async () => {
    const w = await create({ tracker: "markdown" });
    onTestFinished(() => w.close());
    w.writeOutside({ "bin/bwrap": "#!/bin/sh\nexit 1\n" });
    expect(await settleSandbox(w)).toMatch(/sandbox/);
    await w.ok("doctor");
  },
);

test.each([[["--routines"]], [["--routines", "--github"]]])(
  "the demo %j runs to the morning, and leaves a repo that books the next night",
  async (flags) => {
    const { done, shell } = start(...flags);
    expect((await done).stdout).toMatch(
      /stand-ins.*\$ afk plan.*Overflow.*routines\/trig_.*\$ afk status.*whose country.*\$ afk reconcile/s,
    );
    const next = await shell("afk init && afk apply -y && afk plan --detailed-exitcode && git push");
    expect(next.stdout).toMatch(/Self-service returns.*Dark mode/s);
  },
);

test("the example in plans/ fits the schemas, and is what the demo's evening gives", () =>
  withWorld({ prds: BACKLOG }, async (w) => {
    const selection = readFileSync(`${root}plans/example.afk.yaml`, "utf8");
    const record = JSON.parse(readFileSync(`${root}plans/example.afk.json`, "utf8"));
    const schemas = loadSchemas();
    expect(schemas.validate("selection.schema.json", parse(selection)), schemas.errorsText()).toBe(true);
    expect(schemas.validate("record.schema.json", record), schemas.errorsText()).toBe(true);

    w.write({ "tonight.afk.yaml": selection });
    const essence = ({ plan: { selection, timetable, overflow }, outcomes }) => ({
      selection,
      timetable,
      overflow,
      outcomes,
    });
    expect(essence(await w.json("apply", "-y")), "Refresh it: npm run demo -- --record").toEqual(essence(record));
  }));
