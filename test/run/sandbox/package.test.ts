import { readFileSync, statSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { LocalWorld } from "../../kit/local.mjs";
import { hasSandbox } from "./available.mjs";

const json = (path) => JSON.parse(readFileSync(path, "utf8"));

// Without it, the sandbox library lets unix sockets through and says nothing.
test.each(["x64", "arm64"])("the build holds the sandbox's helper for %s", (arch) => {
  expect(statSync(`dist/vendor/seccomp/${arch}/apply-seccomp`).mode & 0o100).toBe(0o100);
});

test("the build lists the bundled libraries, and theirs, with versions", () => {
  const versions = Object.fromEntries(json("dist/bom.json").components.map(({ name, version }) => [name, version]));
  for (const name of ["@anthropic-ai/sandbox-runtime", "@pondwader/socks5-server", "yaml"])
    expect(versions[name]).toBe(json(`node_modules/${name}/package.json`).version);
  expect(versions).not.toHaveProperty("vitest");
});

// The other tests of the sandbox load the library whole, and the build leaves parts of it out.
test.skipIf(!hasSandbox)("the build makes a sandbox, with a proxy for install and without", async () => {
  const w = await LocalWorld.create({ prds: 1, settings: { sandbox: undefined, install: "true" } });
  onTestFinished(() => w.close());
  expect((await w.run("doctor")).stdout).toMatch(/passed +The sandbox works/);
});
