import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { processNameOf } from "../../src/core/lock.ts";
import {
  checkBranch,
  checkClean,
  checkGitLocks,
  checkGitVersion,
  checkPushable,
  notesOnCheckout,
} from "../../src/git/checks.ts";
import { gitIn, redact } from "../../src/git/git.ts";
import { acquireLock } from "../../src/git/lock.ts";
import { gitHubOrigin } from "../../src/git/origin.ts";
import { openRepo } from "../../src/git/repo.ts";
import { makeClones, refusal } from "../kit/clones.mjs";

describe("origin", () => {
  const resolveHost = async (alias) => (alias === "work" ? "github.com" : alias);

  test.each([
    "git@github.com:acme/shop.git",
    "github.com:/acme/shop",
    "ssh://git@ssh.github.com:443/acme/shop.git",
    "https://GitHub.com/acme/shop.git/",
    "https://me:p@ss@github.com:443/acme/shop",
    "work:acme/shop",
    "ssh://git@work/acme/shop",
  ])("%s is acme/shop", async (url) => {
    expect((await gitHubOrigin(url, resolveHost))?.url).toBe("https://github.com/acme/shop");
  });

  test("ssh is asked about an alias in the current folder, where git would ask it", async () => {
    const { mine } = makeClones();
    mine.write({ ssh: `#!/bin/sh\ntest "$(pwd -P)" = "$EXPECTED_FOLDER" && echo hostname github.com\n` });
    chmodSync(join(mine.root, "ssh"), 0o755);
    vi.stubEnv("PATH", mine.root);
    vi.stubEnv("EXPECTED_FOLDER", process.cwd());
    expect((await gitHubOrigin("work:acme/shop"))?.slug).toBe("acme/shop");
  });

  test.each([
    "git@git.example:acme/shop",
    "https://github.com.example/acme/shop",
    "https://work/acme/shop",
    "https://github.com/acme",
    "https://github.com/acme/shop/tree",
    "/srv/shop.git",
  ])("%s is not", async (url) => expect(await gitHubOrigin(url, resolveHost)).toBeUndefined());

  test("a shorthand is expanded", async () => {
    const { mine } = makeClones();
    mine.git("config", "url.https://github.com/acme/.insteadOf", "team/");
    mine.git("remote", "set-url", "origin", "team/shop");
    expect((await (await mine.open(true)).origin()).slug).toBe("acme/shop");
  });

  test("one off GitHub is refused before any fetch, and its credentials are not shown", async () => {
    const { mine } = makeClones();
    mine.git("remote", "set-url", "origin", "https://me:secret@git.example/acme/shop");
    const text = await refusal((await mine.open()).ledgerTip());
    expect(text).toContain("not a repository on github.com");
    expect(text).not.toContain("secret");
    expect(redact("fatal: 'https://me:se@cret@github.com/a/b'")).toBe("fatal: 'https://github.com/a/b'");
  });

  test("one that is gone is an error online, and is not needed offline", async () => {
    const { mine, origin } = makeClones({}, "trunk");
    renameSync(origin.root, `${origin.root}.moved`);
    expect(await refusal((await mine.open()).baseBranch())).toContain("origin cannot be reached");
    expect(await refusal(checkPushable(await mine.open()))).toContain("cannot be pushed");
    expect(await (await mine.open(true)).baseBranch()).toBe("trunk");
  });

  test.each([undefined, "develop"])("it tells whether the base has moved since the fetch: %s", async (base) => {
    const { mine, origin } = makeClones();
    const move = (branch) =>
      origin.git("branch", "--force", branch, origin.git("commit-tree", "-p", "main", "-m", branch, "main^{tree}"));
    move("develop");
    const repo = await openRepo(mine.root);
    repo.settings.base = base;
    await repo.baseTip();
    move(base ? "main" : "other");
    expect(await repo.hasBaseMoved()).toBe(false);
    move(base ?? "main");
    expect(await repo.hasBaseMoved()).toBe(true);
  });

  test("the default branch is fetched from another branch too", async () => {
    const { mine, clone } = makeClones({}, "master");
    mine.git("switch", "--create", "topic");
    mine.publish({});
    clone("other").publish({ "new file.md": Buffer.from("\uFEFFé", "utf16le") });
    const repo = await mine.open();
    expect([await repo.baseBranch(), await repo.behind()]).toEqual(["master", 1]);
    expect([...(await repo.readOnOrigin(["missing", "new file.md"]))]).toEqual([["new file.md", "é"]]);
    expect(await refusal(checkBranch(repo))).toContain("git switch master");
    expect(await notesOnCheckout(repo)).toEqual([expect.stringContaining("topic")]);
  });
});

describe("git", () => {
  test("a folder outside a repo, and a missing git, are explained", async () => {
    const { home, mine } = makeClones();
    vi.stubEnv("GIT_CEILING_DIRECTORIES", join(home.root, ".."));
    expect(await refusal(openRepo(home.root))).toContain("not in a git repository");
    vi.stubEnv("PATH", home.root);
    expect(await refusal(mine.open())).toContain("git is not installed");
  });

  test("the user's variables reach git", async () => {
    const { mine } = makeClones();
    vi.stubEnv("GIT_CONFIG_COUNT", "1");
    vi.stubEnv("GIT_CONFIG_KEY_0", "user.email");
    vi.stubEnv("GIT_CONFIG_VALUE_0", "env@example.com");
    vi.stubEnv("GIT_SSH_COMMAND", "ssh -v");
    vi.stubEnv("EDITOR", "vi");
    expect(await (await mine.open()).email()).toBe("env@example.com");
  });

  test("settings that name programs reach git too", async () => {
    const { mine, home } = makeClones();
    const keys = ["core.hooksPath", "core.sshCommand", "credential.helper", "gpg.program", "filter.lfs.clean"];
    const git = gitIn(home.root, {
      ...Object.fromEntries(
        keys.flatMap((key, n) => [
          [`GIT_CONFIG_KEY_${n}`, key],
          [`GIT_CONFIG_VALUE_${n}`, "x"],
        ]),
      ),
      GIT_CONFIG_COUNT: `${keys.length}`,
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_DIR: join(mine.root, ".git"),
      GIT_WORK_TREE: mine.root,
    });
    for (const key of keys) expect(await git.run(["config", key])).toBe("x");
  });

  test("a signal ends a command, before it starts or while it runs", async () => {
    const { mine } = makeClones();
    mine.git("config", "alias.stall", "!while test -d .git; do sleep 0.1; done");
    for (const signal of [AbortSignal.abort(), AbortSignal.timeout(100)]) {
      const result = await gitIn(mine.root).attempt(["stall"], { signal });
      expect([result.ok, result.said]).toEqual([false, "It was stopped."]);
    }
  });

  test("a command that stalls is given up, though its ssh lives on", async () => {
    const { mine } = makeClones();
    const env = { GIT_ALLOW_PROTOCOL: "ssh", GIT_SSH_VARIANT: "simple", GIT_SSH: join(mine.root, "ssh") };
    mine.write({ ssh: "#!/bin/sh\nwhile test -d .git; do sleep 0.1; done\n" });
    const result = await gitIn(mine.root).attempt(["ls-remote", "stalled:shop"], { env, patienceMs: 200 });
    expect([result.ok, result.said]).toEqual([false, "No answer in 0.2 seconds."]);
  });
});

describe("checks", () => {
  test("afk's own files do not make the tree dirty", async () => {
    const { mine } = makeClones({ "docs/a.md": "a" });
    mine.write({ "my.yml": "", "b.afk.yaml": "", "plans/x.afk.json": "", "saved plan": '{\n  "format": "afk-plan"' });
    mine.write({ "afk.yaml": "" });
    await checkClean(await openRepo(join(mine.root, "docs")), "my.yml");
    mine.write({ "plans/notes é.md": "" });
    expect(await refusal(checkClean(await mine.open(), "my.yml"))).toContain("Not committed: plans/notes é.md.");
  });

  test("the dry run passes with and without a ledger, and pushes nothing", async () => {
    const { mine, origin } = makeClones();
    await checkPushable(await mine.open());
    expect(origin.git("branch", "--list", "afk-runs")).toBe("");
    origin.git("branch", "afk-runs", origin.git("commit-tree", "-m", "Ledger", "main^{tree}"));
    await checkPushable(await mine.open());
  });

  test.each([
    ["git@github.com:Acme/Shop.git", true],
    ["git@github.com:me/shop.git", false],
    ["https://git.example/acme/shop.git", false],
  ])("the push URL %s is taken: %s", async (url, taken) => {
    const { mine } = makeClones();
    mine.git("remote", "set-url", "--push", "origin", url);
    const check = (await mine.open(true)).pushTarget();
    if (taken) await expect(check).resolves.toBe("origin");
    else expect(await refusal(check)).toContain("another repository");
  });

  test("a git before 2.38 is too old", async () => {
    const check = (version) => checkGitVersion({ git: { run: async () => `git version ${version}` } });
    for (const version of ["2.38.0", "2.39.3 (Apple Git-146)", "3.0.0"]) await check(version);
    expect(await refusal(check("2.34.1"))).toContain("git 2.34.1 is too old");
  });

  test("a lock that git left is named with its fix", async () => {
    const { mine } = makeClones();
    await checkGitLocks(await mine.open());
    mine.write({ ".git/index.lock": "" });
    expect(await refusal(checkGitLocks(await mine.open()))).toContain(`rm '${mine.root}/.git/index.lock'`);
  });
});

describe("the lock", () => {
  test("a live holder is refused, and a dead one is not", async () => {
    const { home } = makeClones();
    const other = spawn("sleep", ["60"]);
    try {
      home.write({ [`afk/lock/${processNameOf(other.pid)}`]: "" });
      expect(await refusal(acquireLock(home.root))).toContain(`Process ${other.pid}`);
    } finally {
      other.kill();
      await once(other, "exit");
    }
    const release = await acquireLock(home.root);
    release();
    expect(readdirSync(join(home.root, "afk/lock"))).toEqual([]);
  });
});
