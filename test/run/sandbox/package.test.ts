import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";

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
