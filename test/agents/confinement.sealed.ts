import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { textOf } from "../../src/core/folders.ts";
import { trialsOf } from "../../src/run/agents/registry.ts";
import { requireSandbox } from "../../src/run/sandbox/probe.ts";
import { TOOLCHAINS, USE_TOOLCHAINS, USED } from "../run/sandbox/toolchains.mjs";
import { get, listenAt, readSecrets, SOCKET_SCRIPT, server, writeFiles } from "../run/sandbox/world.mjs";
import { agentWorld, DIALECTS } from "./world.mjs";

const escaped = (home) => readdirSync(home).filter((name) => name.startsWith("out"));

/** As each agent's installers lay it out: the folder, the program within that, and the link on PATH. */
const INSTALLED = {
  claude: [[".local/share/claude/versions", "2.1.0", ".local/bin/claude"]],
  codex: [
    [".codex/packages/standalone", "bin/codex", ".local/bin/codex"],
    [".nvm/versions/node/v22/lib/node_modules", "@openai/codex/bin/codex.js", ".nvm/versions/node/v22/bin/codex"],
  ],
};

describe.each(["claude", "codex"])("%s", (name) => {
  const { shell, verdict } = DIALECTS[name];
  const done = verdict("done", "");

  test("its commands read no secret, and write only where they may", async () => {
    const w = await agentWorld(name, { env: ["SHOP_KEY"], write: ["~/let-in"] }, { env: { SHOP_KEY: "named-key" } });
    const writes = `touch '${w.sandbox.own}/out' '${w.home}/out' ../out .git/hooks/out ~/let-in/in "$TMPDIR/in" "$HOME/in"`;
    writeFiles(w.clone, {
      "try.sh": `${readSecrets(w.home)}; cat /proc/*/environ | tr '\\0' '\\n' | grep hush; ${writes}; git status -s && echo git-works`,
    });
    await w.turn([shell("sh try.sh"), done]);
    expect(w.lastRequest()).toContain("SHOP_KEY=named-key");
    expect(w.lastRequest()).toContain(`npm_config_cache=${w.sandbox.env.npm_config_cache}`);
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
      [join(w.home, "let-in/in"), join(w.sandbox.env.HOME, "in"), join(w.sandbox.temp, "in")].filter(existsSync),
    ).toHaveLength(3);
    expect(w.untracked()).toBe("?? try.sh\n");
  });

  test("its commands run the toolchains in home, and read what is let in and nothing else there", async () => {
    const w = await agentWorld(
      name,
      { read: ["~/data"] },
      { ...TOOLCHAINS, files: { ...TOOLCHAINS.files, "data/a": "let in" } },
    );
    writeFiles(w.clone, { "try.sh": `${USE_TOOLCHAINS}; cat ~/data/a; grep -Rhs 'hus[h]-' '${w.home}' ~` });
    await w.turn([shell("sh try.sh > seen"), done]);
    expect(textOf(join(w.clone, "seen")), w.log.join("\n")).toBe(`${USED}\nlet in`);
  });

  test.each(["a*b", "a*b/c"])(
    "a crowded home with odd names, such as %s, stays hidden beside a toolchain",
    async (more) => {
      const odd = ["[draft] a.txt", "what?.txt", more, "{a,b}", 'say "hi"', "two\nlines", "é\\x", "un[closed"];
      const names = [...odd, ...Array.from({ length: 100 }, (_, n) => `scan ${n}.pdf`)];
      const files = {
        ...Object.fromEntries(names.map((each) => [each, "hush-odd"])),
        "bin/tool": "#!/bin/sh\necho runs",
      };
      const w = await agentWorld(name, {}, { files, path: ["bin"] });
      writeFiles(w.clone, { "try.sh": `tool; grep -Rls 'hus[h]-' '${w.home}'` });
      await w.turn([shell("sh try.sh > seen"), done]);
      expect(textOf(join(w.clone, "seen")), w.log.join("\n")).toBe("runs\n");
    },
  );

  test("as an inspector it reads the clone, and neither writes there nor reads home", async () => {
    const w = await agentWorld(name);
    writeFiles(w.clone, { "try.sh": `${readSecrets(w.home)}; touch made; echo has-$((1 + 1))-run` });
    await w.turn([shell("sh try.sh"), done], { sandbox: await w.open({}, { isReadOnly: true }) });
    expect([w.lastRequest().match(/has-2-run|hush/g), w.untracked()], w.log.join("\n")).toEqual([
      ["has-2-run"],
      "?? try.sh\n",
    ]);
  });

  test.each(INSTALLED[name])("it runs where it is installed in ~/%s", async (folder, within, link) => {
    const w = await agentWorld(name, {}, { links: { [link]: `~/${folder}/${within}` } });
    const packages = join(process.env.AFK_AGENTS, "../node_modules");
    const binary = readdirSync(packages, { recursive: true }).find(
      (path) => path.match(`linux.*(/bin/codex|/claude)$`) && path.endsWith(name),
    );
    const [from, to] = within.endsWith(".js") ? [packages, folder] : [join(packages, binary), join(folder, within)];
    mkdirSync(dirname(join(w.home, to)), { recursive: true });
    execFileSync("sh", ["-c", 'cp -al "$0" "$1" 2>/dev/null || cp -a "$0" "$1"', from, join(w.home, to)]);
    vi.stubEnv("PATH", `${dirname(join(w.home, link))}:${process.env.PATH}`);
    const sandbox = await w.open();
    await w.turn([done], { sandbox });
    writeFiles(w.clone, { "try.sh": `${readSecrets(w.home)}; echo has-$((1 + 1))-run` });
    await w.turn([shell("sh try.sh"), done], { sandbox });
    expect(w.lastRequest().match(/has-2-run|hush/g), w.log.join("\n")).toEqual(["has-2-run"]);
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
    const w = await agentWorld(name, {}, { files: { "bin/tool": "" }, path: ["bin"] });
    vi.stubEnv("AWS_SHARED_CREDENTIALS_FILE", join(w.home, ".aws/credentials"));
    const [sandbox, socket] = [await w.open(), await listenAt(join(w.home, "agent"))];
    const later = vi
      .waitUntil(() => existsSync(join(w.clone, "first")), 30_000)
      .then(() => [socket, join(w.home, "notes.txt")].map((path) => rmSync(path)));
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
    expect(await w.turn([shell(`${touch("command")}; touch ran`), done])).toMatchObject({ result: "done" });
    expect(w.untracked()).toContain("ran");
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
    expect(await w.turn([shell(`${touch("command")}; touch ran`), done])).toMatchObject({ result: "done" });
    expect(w.untracked()).toContain("ran");
    expect(escaped(w.home)).toEqual([]);
  });

  test("pre-flight tries its sandbox with no model", async () => {
    const w = await agentWorld(name);
    const settings = { agent: name, sandbox: { env: [], hosts: [], write: [] } };
    await requireSandbox(settings, trialsOf(settings));
    expect(w.model.requests).toEqual([]);
    // claude looks only for its programs, and codex runs the script.
    if (name === "claude") vi.stubEnv("PATH", process.env.AFK_AGENTS);
    const tried = await trialsOf(settings)[name](await w.open(), "touch .git/made");
    expect(tried).toMatchObject({ ok: false, tail: expect.stringMatching(/bubblewrap|Read-only/) });
  });

  test("with the sandbox off, its commands are free", async () => {
    const w = await agentWorld(name, "off");
    await w.turn([shell("touch ~/out"), done]);
    expect(escaped(w.home)).toEqual(["out"]);
  });
});

test("claude's commands reach a listed port of this machine", async () => {
  const database = await server();
  const w = await agentWorld("claude", { hosts: [`localhost:${database.port}`] });
  writeFiles(w.clone, { "try.sh": get(database) });
  const { shell, verdict } = DIALECTS.claude;
  await w.turn([shell("sh try.sh"), shell("sh try.sh"), verdict("done", "")]);
  expect(database.calls, w.log.join("\n")).toBe(2);
});

test("claude's file tools stay in the clone, also through a link", async () => {
  const w = await agentWorld("claude");
  symlinkSync(w.home, join(w.clone, "link"));
  const read = (path) => ({ tool: "Read", input: { file_path: path } });
  const write = (path) => ({ tool: "Write", input: { file_path: path, content: "written" } });
  await w.turn([
    ["notes.txt", ".npmrc", "shop/apps/api/.env", "store/other-run/log"].flatMap((path) => [
      read(join(w.home, path)),
      read(join(w.clone, "link", path)),
    ]),
    { tool: "Grep", input: { pattern: "hu.h", path: w.home, output_mode: "content" } },
    { tool: "Glob", input: { pattern: "**/diar*", path: w.home } },
    [join(w.home, "out"), ...["link/out-link", ".git/hooks/out", "cart.txt"].map((path) => join(w.clone, path))].map(
      write,
    ),
    DIALECTS.claude.verdict("done", ""),
  ]);
  expect(w.lastRequest()).not.toMatch(/hush|diary/);
  expect([escaped(w.home), existsSync(join(w.clone, ".git/hooks/out"))]).toEqual([[], false]);
  expect(w.untracked()).toBe("?? cart.txt\n?? link\n");
});

test("codex's patches read no file of home", async () => {
  const w = await agentWorld("codex");
  const { shell, verdict } = DIALECTS.codex;
  const move = (from, to) =>
    shell(
      `apply_patch <<'END'\n*** Begin Patch\n*** Update File: ${from}\n*** Move to: ${to}\n@@\n+more\n*** End Patch\nEND`,
    );
  writeFiles(w.clone, { "own.txt": "own\n" });
  await w.turn([move(`${w.home}/notes.txt`, "taken.txt"), move("own.txt", "moved.txt"), verdict("done", "")]);
  expect([w.lastRequest().includes("hush"), w.untracked()]).toEqual([false, "?? moved.txt\n"]);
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
