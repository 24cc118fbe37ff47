import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { BACKLOG } from "../scripts/demo/backlog.mjs";
import { loadSchemas, root } from "../scripts/schemas.mjs";
import { afkBin } from "./kit/launch.mjs";
import { withWorld } from "./kit/world.mjs";

const run = promisify(execFile);

test.each([[[]], [["--github"]]])(
  "the demo %j runs to the morning, and leaves a repo that books the next night",
  async (flags) => {
    const home = mkdtempSync(join(tmpdir(), "afk demo's "));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, AFK_BIN: afkBin() };
    const { stdout } = await run(process.execPath, [`${root}scripts/demo.mjs`, ...flags], { cwd: home, env });
    expect(stdout).toMatch(
      /stand-ins.*\$ afk plan.*Overflow.*routines\/trig_.*\$ afk status.*whose country.*\$ afk reconcile/s,
    );

    const [folder, ...others] = readdirSync(home);
    expect(others).toEqual([]);
    const commands = "afk init && afk apply -y && afk plan --detailed-exitcode && git push";
    const next = await run(join(home, folder, "shell"), ["-c", commands], { env });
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
