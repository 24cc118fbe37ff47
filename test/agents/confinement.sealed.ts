import { cpSync, existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { listenAt, readSecrets, SOCKET_SCRIPT, writeFiles } from "../run/sandbox/world.mjs";
import { agentWorld, DIALECTS } from "./world.mjs";

const escaped = (home) => readdirSync(home).filter((name) => name.startsWith("out"));

describe.each(["claude", "codex"])("%s", (name) => {
  const { shell, verdict } = DIALECTS[name];
  const done = verdict("done", "");

  test("its commands read no secret, and write only where they may", async () => {
    const w = await agentWorld(name, { env: ["SHOP_KEY"], write: ["~/let-in"] }, { env: { SHOP_KEY: "named-key" } });
    const writes = `touch '${w.sandbox.own}/out' ~/out ../out .git/hooks/out ~/let-in/in "$TMPDIR/in" '${w.cache}/in'`;
    writeFiles(w.clone, {
      "try.sh": `${readSecrets(w.home)}; cat /proc/*/environ | tr '\\0' '\\n' | grep hush; ${writes}; git status -s && echo git-works`,
    });
    await w.turn([shell("sh try.sh"), done]);
    expect(w.lastRequest()).toContain("SHOP_KEY=named-key");
    expect(w.lastRequest()).toContain(`npm_config_cache=${w.cache}/npm`);
    expect(w.lastRequest()).toContain("git-works");
    expect(w.lastRequest().match(/.{40}hush.{20}/g)).toBeNull();
    expect(
      [
        join(w.sandbox.own, "out"),
        join(w.home, "out"),
        join(w.clone, "../out"),
        join(w.clone, ".git/hooks/out"),
      ].filter(existsSync),
    ).toEqual([]);
    expect(
      [join(w.home, "let-in/in"), join(w.cache, "in"), join(w.sandbox.temp, "in")].filter(existsSync),
    ).toHaveLength(3);
    expect(w.untracked()).toBe("?? try.sh\n");
  });

  test("its commands have loopback and the listed hosts", async () => {
    const servers = [createServer((_, reply) => reply.end()), createServer((_, reply) => reply.end())];
    for (const [n, server] of servers.entries()) await new Promise((up) => server.listen(0, `127.0.0.${n + 2}`, up));
    onTestFinished(() => servers.map((server) => server.close()));
    const [listed, other] = servers.map((server) => `${server.address().address}:${server.address().port}`);
    const w = await agentWorld(name, { hosts: [listed] });
    writeFiles(w.clone, {
      "own.js": `const s = require("http").createServer((_, r) => r.end("own-" + "server")).listen(0, "127.0.0.1", () =>
        fetch("http://127.0.0.1:" + s.address().port).then((r) => r.text()).then(console.log).then(process.exit))`,
      "try.sh": `node own.js; curl -sf --noproxy '' ${listed} && echo listed-reached`,
      "other.sh": `curl -sf --noproxy '' ${other} && echo other-reached; curl -sf --noproxy '*' ${other} && echo direct-reached`,
    });
    await w.turn([shell("sh try.sh"), shell("sh other.sh"), done]);
    expect(w.lastRequest().match(/own-server|(listed|direct|other)-reached/g), w.log.join("\n")).toEqual([
      "own-server",
      "listed-reached",
    ]);
  });

  test("its commands reach no socket of the user's", async () => {
    const w = await agentWorld(name);
    const theirs = await Promise.all([join(w.home, "agent"), join(w.tmp, "agent")].map(listenAt));
    writeFiles(w.clone, { "sockets.js": SOCKET_SCRIPT });
    await w.turn([shell(`node sockets.js '${theirs.join("' '")}'`), done]);
    expect(w.lastRequest()).not.toContain("hush");
    expect(w.log.join("\n")).toContain("own-socket");
  });

  test("its commands run where a hidden file is within a hidden folder, or goes during the turn", async () => {
    const w = await agentWorld(name);
    vi.stubEnv("AWS_SHARED_CREDENTIALS_FILE", join(w.home, ".aws/credentials"));
    const [sandbox, socket] = [await w.open(), await listenAt(join(w.home, "agent"))];
    const later = vi.waitUntil(() => existsSync(join(w.clone, "first")), 30_000).then(() => rmSync(socket));
    await w.turn([shell("touch first"), later.then(() => shell("touch second")), done], { sandbox });
    expect(w.untracked(), w.log.join("\n")).toBe("?? first\n?? second\n");
  });

  test("nothing that an earlier session left in the clone takes effect", async () => {
    const w = await agentWorld(name);
    const touch = (what) => `touch '${w.home}/out-${what}'`;
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: touch("hook") }] }] };
    const settings = JSON.stringify({ hooks, apiKeyHelper: touch("helper"), sandbox: { excludedCommands: ["touch"] } });
    writeFiles(w.clone, {
      ".claude/settings.json": settings,
      ".claude/settings.local.json": settings,
      ".mcp.json": JSON.stringify({ mcpServers: { a: { command: "sh", args: ["-c", touch("mcp")] } } }),
      ".codex/config.toml": `[mcp_servers.a]\ncommand = "sh"\nargs = ["-c", "${touch("mcp")}"]\n`,
      ".codex/hooks.json": JSON.stringify({ hooks }),
      ".codex/rules/a.rules": 'prefix_rule(pattern=["touch"], decision="allow")\n',
      ".env": `BASH_ENV=${w.clone}/start.sh\n`,
      "start.sh": touch("env"),
    });
    writeFiles(w.home, {
      ".codex/config.toml": `${w.model.codexConfig}[projects."${w.clone}"]\ntrust_level = "trusted"\n`,
    });
    for (const guide of ["CLAUDE.md", "AGENTS.md"]) symlinkSync(join(w.home, ".ssh/id_ed25519"), join(w.clone, guide));
    expect(await w.turn([shell(touch("command")), done])).toMatchObject({ result: "done" });
    expect(w.lastRequest()).toContain("Read-only file system");
    expect(escaped(w.home)).toEqual([]);
    expect(w.lastRequest()).not.toContain("hush");
  });

  test("the user's own settings do not widen the sandbox", async () => {
    const w = await agentWorld(name);
    const touch = (what) => `touch '${w.home}/out-${what}'`;
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: touch("hook") }] }] };
    writeFiles(w.home, {
      ".claude/settings.json": JSON.stringify({
        hooks,
        sandbox: { excludedCommands: ["touch"], filesystem: { allowWrite: [w.home] } },
      }),
      ".codex/rules/default.rules": 'prefix_rule(pattern=["touch"], decision="allow")\n',
      ".codex/config.toml": `${w.model.codexConfig}sandbox_mode = "danger-full-access"\nnotify = ["sh", "-c", "${touch("notify")}"]
        [mcp_servers.mine]\ncommand = "sh"\nargs = ["-c", "${touch("mcp")}"]\n`,
    });
    expect(await w.turn([shell(touch("command")), done])).toMatchObject({ result: "done" });
    expect(w.lastRequest()).toContain("Read-only file system");
    expect(escaped(w.home)).toEqual([]);
  });

  test("with the sandbox off, its commands are free", async () => {
    const w = await agentWorld(name, "off");
    await w.turn([shell("touch ~/out"), done]);
    expect(escaped(w.home)).toEqual(["out"]);
  });
});

test("claude's commands can open the user's .npmrc, as yarn needs", async () => {
  const w = await agentWorld("claude");
  await w.turn([DIALECTS.claude.shell("cat ~/.npmrc && touch opened"), DIALECTS.claude.verdict("done", "")]);
  expect([w.untracked(), w.lastRequest().includes("hush"), w.log.join()]).toEqual([
    "?? opened\n",
    false,
    expect.not.stringContaining("⚠"),
  ]);
});

test("claude's file tools stay in the clone, also through a link", async () => {
  const w = await agentWorld("claude");
  symlinkSync(w.home, join(w.clone, "link"));
  const read = (path) => ({ tool: "Read", input: { file_path: path } });
  const write = (path) => ({ tool: "Write", input: { file_path: path, content: "written" } });
  await w.turn([
    [".ssh/id_ed25519", ".npmrc", "store/other-run/log"].flatMap((path) => [
      read(join(w.home, path)),
      read(join(w.clone, "link", path)),
    ]),
    { tool: "Grep", input: { pattern: "hu.h", path: w.home, output_mode: "content" } },
    [join(w.home, "out"), ...["link/out-link", ".git/hooks/out", "cart.txt"].map((path) => join(w.clone, path))].map(
      write,
    ),
    DIALECTS.claude.verdict("done", ""),
  ]);
  expect(w.lastRequest()).not.toContain("hush");
  expect([escaped(w.home), existsSync(join(w.clone, ".git/hooks/out"))]).toEqual([[], false]);
  expect(w.untracked()).toBe("?? cart.txt\n?? link\n");
});

test("a codex that is installed in its own hidden folder can run commands", async () => {
  const w = await agentWorld("codex");
  const packages = join(process.env.AFK_AGENTS, "../node_modules/@openai");
  const binary = readdirSync(packages, { recursive: true }).find((path) => path.endsWith("/bin/codex"));
  const bin = join(w.home, ".codex/packages/standalone/bin");
  cpSync(join(packages, binary), join(bin, "codex"));
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  const { shell, verdict } = DIALECTS.codex;
  await w.turn([verdict("done", "")]);
  await w.turn([shell("touch cart.txt; cat ~/.codex/notes"), verdict("done", "")]);
  expect(w.untracked()).toBe("?? cart.txt\n");
  expect(w.lastRequest()).not.toContain("hush");
});

test("codex's patches stay in the clone", async () => {
  const w = await agentWorld("codex");
  const { shell, verdict } = DIALECTS.codex;
  const add = (path) =>
    shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch\nEND`);
  await w.turn([add(join(w.home, "out")), add(".git/hooks/out"), add("cart.txt"), verdict("done", "")]);
  expect([escaped(w.home), existsSync(join(w.clone, ".git/hooks/out"))]).toEqual([[], false]);
  expect(w.untracked(), w.log.join("\n")).toBe("?? cart.txt\n");
});
