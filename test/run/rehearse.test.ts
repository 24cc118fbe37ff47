import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { rehearse } from "../../src/run/rehearse.ts";
import { refusal } from "../kit/clones.mjs";
import { hasSandbox } from "./sandbox/available.mjs";
import { get, server } from "./sandbox/world.mjs";
import { stage } from "./stage.mjs";

test("a rehearsal tries origin's files, not the user's, and leaves nothing", async () => {
  const s = stage({ settings: { install: "touch installed", check: "test -f installed && sh check.sh" } });
  const { request, ports: booked } = await s.book();
  const ports = { ...booked, logFolder: `${booked.folder}-log` };
  s.mine.write({ FAILING: "no database" });
  await rehearse(request.settings, ports);

  s.mine.publish({});
  expect(await refusal(rehearse(request.settings, ports))).toMatch(
    /check fails in a fresh clone of origin's main[\s\S]*no database/,
  );
  expect(await refusal(rehearse({ ...request.settings, install: "exit 4" }, ports))).toContain(
    "The install (exit 4) exited with 4.",
  );
  expect(existsSync(ports.folder)).toBe(false);
});

test("a failed rehearsal names the line, the tests, the edit and the log", async () => {
  const tests = "(echo not ok 1 - VAT is $RATE; seq 5000; echo environment variable REGION is not set; exit 1)";
  const s = stage({ settings: { check: `set -e\necho first\n${tests}\necho last`, env: { RATE: "20" } } });
  const { request, ports } = await s.book();
  const logFolder = `${ports.folder}-log`;
  const [problem] = await rehearse(request.settings, { ...ports, logFolder }).catch((error) => error.diagnostics);
  expect(problem.detail).toContain(`The check (${tests}) exited with 1.`);
  expect(problem.output).toMatch(/^not ok 1 - VAT is 20\n…\n49\d\d\n/);
  expect(problem.fix).toContain("`env: { REGION: VALUE }`");
  expect(readFileSync(problem.fix.match(/The whole log: (.*)/)[1], "utf8")).toMatch(/^ +first$/m);
});

test.skipIf(!hasSandbox)("an install that works only on the open network is found in the evening", async () => {
  const sandbox = { hosts: [], env: [], write: [] };
  const s = stage({ settings: { sandbox, install: get(await server()) } });
  const { request, ports } = await s.book();
  expect(await refusal(rehearse(request.settings, { ...ports, logFolder: `${ports.folder}-log` }))).toContain(
    "The install fails without the open network",
  );
});
