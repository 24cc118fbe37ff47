import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import which from "which";
import { requireSandbox } from "../../../src/run/sandbox/probe.ts";
import { hasSandbox } from "./available.mjs";
import {
  get,
  listenAt,
  node,
  readSecrets,
  SOCKET_SCRIPT,
  sandboxWorld,
  server,
  viaProxy,
  writeFiles,
} from "./world.mjs";

const NOTHING = { sandbox: { env: [], hosts: [], write: [] }, install: "npm ci" };
const onLinux = process.platform === "linux";

describe.skipIf(!hasSandbox)("a confined command", () => {
  test("reads no secret, in a file or in its environment", async () => {
    const { sandbox, home } = await sandboxWorld({}, { env: { PIP_INDEX_URL: "https://me:hush@example.com/" } });
    for (const installs of ["trusted", undefined]) {
      const { tail } = await sandbox.run(`${readSecrets(home)}; cat ~/.npmrc ~/.gitconfig`, { installs });
      expect(tail).toContain("registry=http://127.0.0.1:1/mirror/");
      expect(tail).not.toMatch(/hush/);
    }
  });

  test("writes only in the clone, its temp folder and the cache", async () => {
    const { sandbox, home, clone, untracked } = await sandboxWorld();
    const { tail } = await sandbox.run(
      `touch made "$TMPDIR/made" '${home}/out' ../out .git/hooks/out; mv .git moved; mkdir -p "$npm_config_cache"; git status -s`,
    );
    expect(tail).toContain("?? made");
    expect(untracked()).toBe("?? made\n");
    expect([join(sandbox.temp, "made"), sandbox.env.npm_config_cache].filter(existsSync)).toHaveLength(2);
    expect([join(home, "out"), join(clone, "../out"), join(clone, ".git/hooks/out")].filter(existsSync)).toEqual([]);
  });

  test("gets the variables and folders that are named", async () => {
    const { sandbox, home } = await sandboxWorld({ env: ["SHOP_DB"], write: ["~/.codex", "~/new"] });
    const { tail } = await sandbox.run("echo $SHOP_DB $GH_TOKEN; cat ~/.codex/notes; echo yes > ~/new/file");
    expect(tail).toBe("hush-any-name\nhush-codex");
    expect(readFileSync(join(home, "new/file"), "utf8")).toBe("yes\n");
  });

  test("can serve and call itself on loopback", async () => {
    const { sandbox } = await sandboxWorld();
    const script = `const s = http.createServer((_, r) => r.end("own")).listen(0, "127.0.0.1", () =>
      fetch("http://127.0.0.1:" + s.address().port).then((r) => r.text()).then(console.log).then(process.exit))`;
    expect(await sandbox.run(node(script))).toMatchObject({ tail: "own" });
  });

  test("reaches a listed host through the proxy, and no other", async () => {
    const [listed, other] = [await server(), await server()];
    const { sandbox } = await sandboxWorld({ hosts: [`127.0.0.1:${listed.port}`] });
    const handlers = process.listenerCount("SIGINT");
    expect((await sandbox.run(viaProxy(listed))).tail).toBe("200");
    expect((await sandbox.run(viaProxy(other))).tail).toBe("403");
    expect(sandbox.refused()).toEqual([`127.0.0.1:${other.port}`]);
    expect([(await sandbox.run(get(other))).ok, other.calls]).toEqual([false, 0]);
    expect(process.listenerCount("SIGINT")).toBe(handlers);
  });

  test("keeps the proxy's files in its own folder, which is cleared after a kill", async () => {
    const { sandbox, tmp } = await sandboxWorld({ hosts: ["example.com"] });
    const seen = [];
    await sandbox.run("echo begun", { log: () => seen.push(...readdirSync(tmp)) });
    expect([seen.map((name) => join(tmp, name)), process.env.TMPDIR]).toEqual([[sandbox.own], tmp]);
  });

  test("has unix sockets of its own, and none of the user's", async () => {
    const { sandbox, clone, home, tmp } = await sandboxWorld();
    writeFiles(clone, { "sockets.js": SOCKET_SCRIPT });
    const theirs = await Promise.all([join(home, "agent"), join(tmp, "agent")].map(listenAt));
    const installing = await sandbox.run(node(`net.connect("${theirs[1]}", process.exit)`), { installs: "trusted" });
    expect(installing.tail).toContain("EPERM");
    const { tail } = await sandbox.run(`'${process.execPath}' sockets.js '${theirs.join("' '")}'`);
    expect(tail).toMatch(/^own-socket\nE[A-Z]+\nE[A-Z]+$/);
  });

  test.runIf(onLinux)("has a /tmp of its own, so a socket that is opened there later is not in it", async () => {
    const { sandbox, clone, tmp } = await sandboxWorld();
    writeFiles(clone, { "sockets.js": SOCKET_SCRIPT });
    const wait = "touch begun; until [ -f go ]; do sleep 0.05; done";
    const ended = sandbox.run(`touch ${tmp}/made && ${wait}; '${process.execPath}' sockets.js ${tmp}/late`);
    await vi.waitUntil(() => existsSync(join(clone, "begun")), 60_000);
    await listenAt(join(tmp, "late"));
    writeFiles(clone, { go: "" });
    expect([(await ended).tail, existsSync(join(tmp, "made"))]).toEqual(["own-socket\nENOENT", false]);
  });

  test("reaches a socket that `write` names", async () => {
    const { open, clone, tmp } = await sandboxWorld();
    writeFiles(clone, { "sockets.js": SOCKET_SCRIPT });
    const sandbox = await open({ write: [await listenAt(join(tmp, "database"))] });
    expect((await sandbox.run(`'${process.execPath}' sockets.js ${tmp}/database`)).tail).toContain("hush-socket");
  });

  test("of an inspector reads the clone and cannot write to it, beside the builder's sandbox", async () => {
    const { sandbox, open, untracked } = await sandboxWorld();
    await sandbox.run("echo built > made");
    const inspector = await open({}, { isReadOnly: true });
    expect((await inspector.run("touch more 2>/dev/null; cat made")).tail).toBe("built");
    inspector.close();
    expect([(await sandbox.run('touch "$TMPDIR/still"')).ok, untracked()]).toEqual([true, "?? made\n"]);
  });

  test("keeps its input and its exit code", async () => {
    const { sandbox } = await sandboxWorld();
    const ended = await sandbox.run(`cat; echo '!$x "y"'; exit 7`, { input: "héllo\n" });
    expect(ended).toEqual({ how: "exited", ok: false, code: 7, tail: 'héllo\n!$x "y"' });
  });

  test("passes the pre-flight", () => expect(requireSandbox(NOTHING)).resolves.toBeUndefined());
});

test("with the sandbox off, a command has afk's environment and a temp folder that is removed", async () => {
  const { sandbox } = await sandboxWorld("off");
  expect((await sandbox.run("echo $SHOP_DB $TMPDIR")).tail).toBe(`hush-any-name ${sandbox.temp}`);
  sandbox.close();
  expect(existsSync(sandbox.temp)).toBe(false);
});

test("opening clears what a killed run left, and keeps the agent's empty files", async () => {
  const { sandbox, clone, open } = await sandboxWorld("off");
  sandbox.close();
  mkdirSync(sandbox.temp, { recursive: true });
  writeFileSync(join(clone, ".bashrc"), "", { mode: 0o444 });
  writeFileSync(join(clone, ".gitkeep"), "");
  (await open()).close();
  expect([readdirSync(clone), existsSync(sandbox.temp)]).toEqual([[".git", ".gitkeep"], false]);
});

describe("the pre-flight", () => {
  test.runIf(onLinux)("names the missing packages, unless the sandbox is off", async () => {
    await sandboxWorld("off");
    vi.stubEnv("PATH", "/nowhere");
    await expect(requireSandbox(NOTHING)).rejects.toThrow("The sandbox needs bubblewrap, socat, ripgrep");
    await expect(requireSandbox({ sandbox: "off" })).resolves.toBeUndefined();
  });

  test.runIf(onLinux && hasSandbox)("shows why bubblewrap does not start", async () => {
    const fails = "#!/bin/sh\necho 'No permissions to create new namespace' >&2; exit 1\n";
    const { home } = await sandboxWorld("off", { files: { "bin/bwrap": fails } });
    vi.stubEnv("PATH", `${home}/bin:${process.env.PATH}`);
    const { diagnostics } = await requireSandbox(NOTHING).catch((error) => error);
    expect(diagnostics[0]).toMatchObject({ output: expect.stringContaining("No permissions") });
  });

  test.runIf(onLinux && hasSandbox)("gives the command that mends Ubuntu 24.04", async () => {
    const fails = "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1\n";
    const { home } = await sandboxWorld("off", { files: { "bin/bwrap": fails }, path: ["bin"] });
    const { diagnostics } = await requireSandbox(NOTHING).catch((error) => error);
    expect(diagnostics[0].command).toContain(`"${home}/bin/bwrap" flags=(unconfined) { userns, }' | sudo tee`);
  });

  test.runIf(onLinux && hasSandbox)(
    "passes on Ubuntu 25.04, where the helper that blocks sockets cannot run",
    async () => {
      const bwrap = `#!/bin/sh\ncase "$*" in *apply-seccomp*) echo 'apply-seccomp: denied' >&2; exit 1;; esac\nexec ${which.sync("bwrap")} "$@"\n`;
      await sandboxWorld("off", { files: { "bin/bwrap": bwrap }, path: ["bin"] });
      await expect(requireSandbox(NOTHING)).resolves.toBeUndefined();
    },
  );

  test.runIf(hasSandbox)("names an agent whose own sandbox holds nothing back", async () => {
    const unconfined = async ({ clone }, script) => {
      const { status, stdout } = spawnSync("sh", ["-c", script], { cwd: clone, encoding: "utf8" });
      return { ok: status === 0, tail: stdout };
    };
    await sandboxWorld("off");
    const { diagnostics } = await requireSandbox(NOTHING, { codex: unconfined }).catch((error) => error);
    expect(diagnostics[0]).toMatchObject({
      summary: expect.stringMatching(/^codex cannot/),
      output: "The clone's .git can be written.\n",
    });
  });

  test("refuses Windows, also with the sandbox off", async () => {
    const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
    const refusal = requireSandbox({ sandbox: "off" });
    platform.mockRestore();
    await expect(refusal).rejects.toThrow("does not work on Windows");
  });
});
