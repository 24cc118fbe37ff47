import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { toolSettings } from "../../../src/run/sandbox/tool-settings.ts";
import { hasSandbox } from "./available.mjs";
import { TOOLCHAINS, USE_TOOLCHAINS, USED } from "./toolchains.mjs";
import { sandboxWorld, writeFiles } from "./world.mjs";

describe.skipIf(!hasSandbox)("with home hidden", () => {
  test("the toolchains that PATH leads to run, and what lies beside them is not there", async () => {
    const { sandbox, home } = await sandboxWorld({}, TOOLCHAINS);
    expect((await sandbox.run(`${USE_TOOLCHAINS}; grep -Rhs 'hus[h]-' '${home}' ~`)).tail).toBe(USED);
  });

  test("home itself on PATH, or a folder of the checkout, opens nothing", async () => {
    const files = { "shop/.venv/bin/pytest": "#!/bin/sh\necho hush", "shop/.venv/pyvenv.cfg": "" };
    const { sandbox, home } = await sandboxWorld({}, { files, path: ["", "shop/.venv/bin"] });
    expect((await sandbox.run(`pytest; cat '${home}/notes.txt'`)).tail).not.toContain("hush");
  });

  test("`read` lets a path in by either name, and not for writing", async () => {
    const { sandbox, home } = await sandboxWorld({ read: ["~/data", "~/gone"] }, { files: { "data/rates": "7\n" } });
    const { tail } = await sandbox.run(`cat ~/data/rates '${home}/data/rates'; touch ~/data/new 2>/dev/null`);
    expect([tail, existsSync(join(home, "data/new")), existsSync(join(home, "gone"))]).toEqual(["7\n7", false, false]);
  });

  test("a checkout outside home is hidden too, with the one that it is a worktree of", async () => {
    const { open, root } = await sandboxWorld();
    writeFiles(root, {
      "main/.env": "hush",
      "tree/.env": "hush",
      "tree/.git": "gitdir: ../main/.git/worktrees/tree\n",
    });
    writeFiles(root, { "beside/file": "seen" });
    const sandbox = await open({}, { checkout: join(root, "tree") });
    expect((await sandbox.run(`cd '${root}'; cat main/.env tree/.env beside/file 2>/dev/null`)).tail).toBe("seen");
  });

  test("what a link in home leads to is hidden, and a `~/.local` that was moved opens only its programs", async () => {
    const { open, root, home } = await sandboxWorld();
    writeFiles(root, {
      "disk/keys/id": "hush",
      "disk/local/share/key": "hush",
      "disk/local/bin/tool": "#!/bin/sh\necho runs",
    });
    rmSync(join(home, ".local"), { recursive: true });
    for (const name of ["keys", "local"]) symlinkSync(join(root, "disk", name), join(home, `.${name}`));
    vi.stubEnv("PATH", `${home}/.local/bin:${process.env.PATH}`);
    expect((await (await open()).run(`tool; grep -rhs hush '${root}/disk'`)).tail).toBe("runs");
  });

  test("a home that is reached through a link is hidden all the same, and keeps its toolchains", async () => {
    const { open, root, home } = await sandboxWorld({}, TOOLCHAINS);
    symlinkSync(home, join(root, "linked"));
    vi.stubEnv("HOME", join(root, "linked"));
    vi.stubEnv("PATH", process.env.PATH.replaceAll(home, join(root, "linked")));
    expect((await (await open()).run(`${USE_TOOLCHAINS}; grep -Rhs 'hus[h]-' '${root}/linked/' ~`)).tail).toBe(USED);
  });

  test("a link that an agent left in the place of a `write` folder lets nothing in", async () => {
    const { open, clone, home } = await sandboxWorld();
    symlinkSync(join(home, "other"), join(clone, "build"));
    expect((await (await open({ write: ["build"] })).run("cat build/.env")).tail).not.toContain("hush");
  });

  test("a test can commit as the user, who signs", async () => {
    const files = { ".gitconfig": '[user]\nname = Ada "A" L\nemail = ada@example.com\n[commit]\ngpgSign = true\n' };
    const { sandbox } = await sandboxWorld({}, { files });
    const commit = 'cd "$(mktemp -d)" && git init -q && git commit -q --allow-empty -m x && git log --format=%an';
    expect((await sandbox.run(commit)).tail).toBe("Ada A L");
  });
});

test.each([
  [
    ".npmrc",
    "# old: hush\n@a:registry=https://r.example.com/\n//r.example.com/:_authToken=hush",
    "@a:registry=https://r.example.com/",
  ],
  [
    ".npmrc",
    `//r.example.com/:_authToken=\${NPM_TOKEN}\n//s/:_auth=\${OTHER}`,
    `//r.example.com/:_authToken=\${NPM_TOKEN}`,
  ],
  [
    ".config/pip/pip.conf",
    "[global]\r\nindex-url = https://me:hush@p.example.com/\r\n",
    "[global]\r\nindex-url = https://p.example.com/\r\n",
  ],
  [".yarnrc.yml", "npmAuthToken: >-\n  hush\nnodeLinker: pnp", ""],
  [
    ".cargo/config.toml",
    'registry.global-credential-providers = ["cargo:token"]',
    'registry.global-credential-providers = ["cargo:token"]',
  ],
  [
    ".config/mise/config.toml",
    '[env]\nSHOP = "hush"\n[tools]\nnode = "22"\n[tasks.a]\nrun = "hush"',
    '[tools]\nnode = "22"',
  ],
  [".bundle/config", '---\nBUNDLE_GEMS__EXAMPLE__COM: "me:hush"\nBUNDLE_JOBS: "4"', '---\nBUNDLE_JOBS: "4"'],
  [".gradle/gradle.properties", "signingKey=hush\norg.gradle.parallel=true", "org.gradle.parallel=true"],
  [".m2/settings.xml", "<settings><servers>\nhush</servers><mirrors/></settings>", "<settings><mirrors/></settings>"],
])("the copy of %s has no credential", async (name, text, copy) => {
  const { home } = await sandboxWorld("off", { files: { [name]: text } });
  const { copies, readable } = toolSettings(["NPM_TOKEN"]);
  expect([copies[name], readable.includes(join(home, name))]).toEqual([copy, copy === text]);
});

test("a certificate in home stays in sight, where a variable or the settings name it", async () => {
  const { home, open } = await sandboxWorld("off", { files: { "certs/a.pem": "", "certs/b.pem": "" } });
  const [a, b] = ["a", "b"].map((name) => join(home, `certs/${name}.pem`));
  writeFiles(home, { ".npmrc": `cafile=${a}\n` });
  vi.stubEnv("NODE_EXTRA_CA_CERTS", b);
  expect((await open({})).policy.readable).toEqual(expect.arrayContaining([a, b]));
});
