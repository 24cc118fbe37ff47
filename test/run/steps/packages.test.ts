import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hasSandbox } from "../sandbox/available.mjs";
import { stage } from "../stage.mjs";

/** A package manager whose packages are the lines of requirements.txt. It has none named "unknown". */
const files = { "requirements.txt": "base\n", ".gitignore": "vendor/\n" };
const install =
  "! grep unknown requirements.txt && mkdir -p vendor && cp requirements.txt vendor/ && cp vendor/* yarn.lock";
const installs = (run) => run.log().match(/[^\d\n]*\d*: running install/g).length;

test("a package that the agent adds is installed for the check, and the lock file is committed", async () => {
  const s = stage({
    slices: ["None", "None"],
    files: { ...files, "yarn.lock": "base\n", "package.json": "{}" },
    settings: { install },
    steps: {
      "01": "echo dates >>requirements.txt; mkdir test; echo 'grep dates vendor/*' >test/dates.sh",
      "02": `echo '{ "scripts": { "lint": "true" } }' >package.json`,
    },
  });
  const run = await s.run();
  expect([run.complete, s.show("yarn.lock"), installs(run)]).toEqual([true, "base\ndates", 3]);
});

test("packages that the agent deletes are installed again", async () => {
  const settings = { install, check: "test -d vendor" };
  const s = stage({ files, settings, steps: { "01": "implement; rm -r vendor" } });
  expect([(await s.run()).complete, s.calls()]).toEqual([true, ["01.1"]]);
});

test("a package that does not install fails its slice, and one of a failed slice is not there for the next", async () => {
  const s = stage({
    slices: ["None", "None", "None"],
    files,
    settings: { install },
    steps: {
      "01": "echo unknown >>requirements.txt",
      "02": "echo dates >>requirements.txt; echo red >FAILING",
      findings: "true",
      "03": "mkdir test; echo '! grep dates vendor/*' >test/clean.sh",
    },
  });
  const { result } = await s.run();
  expect(result).toMatchObject({ closed: ["03"], needsInfo: ["01", "02"] });
  expect(s.prompt("01.2")).toMatch(/The install .* exited with 1/);
});

test.runIf(hasSandbox && process.platform === "linux")(
  "what the agent has just written installs with no network",
  async () => {
    const calls = [];
    const registry = createServer(({ url }, reply) => reply.end(`${calls.push(url)}`));
    await new Promise((up) => registry.listen(0, "127.0.0.1", up));
    onTestFinished(() => registry.close());
    const settings = {
      agent: ["sh", "-c", "echo dates >>requirements.txt"],
      install: `'${process.execPath}' -e 'fetch("http://127.0.0.1:${registry.address().port}/" + fs.readFileSync("requirements.txt")).then(() => process.exit())'`,
      sandbox: { env: [], hosts: [], write: [] },
    };
    const { result } = await stage({ files, settings }).run();
    expect([[...new Set(calls)], result.rca]).toEqual([
      ["/base"],
      expect.stringContaining("`sandbox.hosts` in afk.yaml lists its registry"),
    ]);
  },
);

test.runIf(hasSandbox)("a check that fails on a hidden file halts with the line to add", async () => {
  const s = stage({ settings: { check: "cat ~/rates.txt", sandbox: { env: [], hosts: [], write: [] } } });
  writeFileSync(join(homedir(), "rates.txt"), "");
  expect((await s.run()).result.rca).toContain("`sandbox: { read: [~/rates.txt] }`");
});
