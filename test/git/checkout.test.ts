import { chmodSync, lstatSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Outage } from "../../src/core/diagnostics.ts";
import { checkClean } from "../../src/git/checks.ts";
import { makeClones, refusal } from "../kit/clones.mjs";

const PRD = ".scratch/[1] café/PRD.md";
const TEXT = "Status: tracking\n\nBody\n";
const CLAIMED = TEXT.replace("tracking", "scheduled");
const claim = { path: PRD, edit: (text) => text.replace("tracking", "scheduled") };
const shop = () => makeClones({ [PRD]: TEXT, "a.txt": "a\n" });
const commit = async (folder) => (await folder.open()).checkout.commit([claim], "Claim");
const draft = async (folder) => (await folder.open()).checkout.draft(claim);
const dirt = (folder) => folder.git("status", "--porcelain");

describe("reading", () => {
  test("keeps the bytes, and refuses by name what it cannot take", async () => {
    const { mine, home } = shop();
    home.write({ "outside/x.md": "x" });
    mine.write({ "t/bom.md": "\uFEFFa\r\n", "t/big.md": "a".repeat(6e6), "t/latin.md": Buffer.from([0xe9]) });
    symlinkSync(join(home.root, "outside"), join(mine.root, "t/out"));
    const { checkout } = await mine.open();
    expect(checkout.list("t")).toContainEqual({ name: "out", isFolder: true });
    expect([checkout.read("t/bom.md"), checkout.read("t/none"), checkout.list("none")]).toEqual([
      "\uFEFFa\r\n",
      undefined,
      [],
    ]);
    for (const size of [0, 65_536, 200_000]) {
      mine.write({ "t/sized.md": "a".repeat(size) });
      expect(checkout.read("t/sized.md")).toHaveLength(size);
    }
    expect(() => checkout.read("t/big.md")).toThrow("t/big.md is over 5 MB");
    expect(() => checkout.read("t/latin.md")).toThrow("t/latin.md is not UTF-8");
    expect(() => checkout.read("t")).toThrow("t is not a file");
    expect(() => checkout.list("t/out")).toThrow("outside the repo");
    expect(() => checkout.read("t/out/x.md")).toThrow("outside the repo");
    expect(await refusal(checkout.draft({ path: "t/out/x.md", edit: () => "y" }))).toContain("outside the repo");
  });

  test("divergence says which side has changed", async () => {
    const { mine, clone } = makeClones({ "t/ours": "1", "t/theirs": "1", "t/same": "1", ".gitignore": "t/hidden/\n" });
    clone("other").publish({ "t/theirs": "2" });
    mine.commit({ "t/ours": "2", "elsewhere.md": "" });
    mine.write({ "t/new": "", "t/hidden/x": "" });
    expect(await (await mine.open()).checkout.divergence("t")).toEqual({
      files: [
        { path: "t/ours", side: "not-pushed", onOrigin: "1" },
        { path: "t/theirs", side: "behind", onOrigin: "2" },
        { path: "t/new", side: "not-pushed", onOrigin: undefined },
      ],
      ignored: ["t/hidden/"],
    });
  });
});

describe("committing", () => {
  test("takes in a draft, keeps the mode, and is made once", async () => {
    const { mine } = shop();
    chmodSync(join(mine.root, PRD), 0o755);
    mine.commit({});
    const { checkout } = await mine.open();
    await checkout.draft(claim);
    expect(checkout.read(PRD)).toBe(CLAIMED);
    await checkout.commit([claim], "Claim");
    await checkout.commit([claim], "Again");
    expect([dirt(mine), mine.git("log", "-1", "--format=%s")]).toEqual(["", "chore(afk): claim"]);
    expect(await checkout.history(PRD)).toEqual([CLAIMED, TEXT, TEXT]);
  });

  test("leaves out the user's staged and unstaged work, also in the same file", async () => {
    const { mine } = shop();
    mine.write({ [PRD]: `${TEXT}staged\n`, "a.txt": "staged\n", "new.txt": "" });
    mine.git("add", "--all");
    mine.write({ [PRD]: `${TEXT}staged\nunstaged\n` });
    const before = dirt(mine);
    await commit(mine);
    expect(mine.git("show", "--format=", "--numstat")).toMatch(/^1\t1\t[^\n]+$/);
    expect([mine.git("show", `:${PRD}`), mine.read(PRD), dirt(mine)]).toEqual([
      `${CLAIMED}staged`,
      `${CLAIMED}staged\nunstaged\n`,
      before,
    ]);
  });

  test("a hook that refuses in silence leaves everything as it was", async () => {
    const { mine } = shop();
    mine.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
    expect(await refusal(commit(mine))).toMatch(/git refused the commit.*claims: ledger/s);
    await expect(commit(mine)).rejects.toBeInstanceOf(Outage);
    expect(dirt(mine)).toBe("");
    mine.write({ [PRD]: `${TEXT}staged\n` });
    mine.git("add", "--all");
    await refusal(commit(mine));
    expect([dirt(mine).slice(0, 2), mine.read(PRD)]).toEqual(["M ", `${TEXT}staged\n`]);
  });

  test("a key that cannot sign is not blamed on a hook", async () => {
    const { mine } = shop();
    mine.git("config", "commit.gpgsign", "true");
    mine.git("config", "gpg.program", "false");
    expect(await refusal(commit(mine))).toContain("git could not sign the commit");
    expect(dirt(mine)).toBe("");
  });

  test("leaves nothing staged at the moment that the commit exists", async () => {
    const { mine } = shop();
    const look = "env -u GIT_INDEX_FILE git status --porcelain --branch >.git/seen";
    mine.write({ ".git/hooks/post-commit": `#!/bin/sh\n${look}\n` });
    await commit(mine);
    expect(mine.read(".git/seen")).toBe("## main...origin/main [ahead 1]\n");
  });

  test("what a formatting hook adds leaves the tree clean", async () => {
    const { mine } = shop();
    mine.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho more | tee -a a.txt .scratch/*/PRD.md\ngit add --upd\n" });
    await commit(mine);
    expect([dirt(mine), mine.read(PRD)]).toEqual(["", `${CLAIMED}more\n`]);
  });

  test("follows a symlink within the repo", async () => {
    const { mine } = shop();
    symlinkSync(PRD, join(mine.root, "link.md"));
    mine.commit({});
    await (await mine.open()).checkout.commit([{ ...claim, path: "link.md" }], "Claim");
    expect([dirt(mine), mine.read(PRD), lstatSync(join(mine.root, "link.md")).isSymbolicLink()]).toEqual([
      "",
      CLAIMED,
      true,
    ]);
  });

  test("is refused off the default branch and during a merge", async () => {
    const { mine } = shop();
    mine.git("switch", "--create", "topic");
    mine.commit({ "b.txt": "" });
    expect(await refusal(commit(mine))).toContain("HEAD is on topic");
    mine.git("switch", "main");
    mine.git("merge", "--no-ff", "--no-commit", "topic");
    expect(await refusal(commit(mine))).toContain("A merge is under way");
    expect(mine.read(PRD)).toBe(TEXT);
  });
});

describe("after a crash", () => {
  async function recover(mine, expected) {
    const repo = await mine.open();
    await checkClean(repo);
    expect(repo.checkout.read(PRD)).toBe(expected);
    await repo.undoHalfDone();
    expect([dirt(mine), mine.read(PRD)]).toEqual(["", expected]);
  }

  test.each([
    ["a draft", () => {}],
    ["a draft that was staged", (mine) => mine.git("add", "--all")],
    ["a write that was cut short", (mine) => mine.write({ [`${PRD}.12345`]: CLAIMED })],
  ])("%s is afk's own, and is undone", async (_name, then) => {
    const { mine } = shop();
    await draft(mine);
    then(mine);
    await recover(mine, TEXT);
  });

  test("an index that missed the commit catches up", async () => {
    const { mine } = shop();
    await draft(mine);
    mine.git("commit", "--all", "--message=Claim");
    mine.git("read-tree", "HEAD~");
    await recover(mine, CLAIMED);
  });

  test("converted line ends come back", async () => {
    const { mine } = makeClones({ [PRD]: TEXT, ".gitattributes": "*.md text eol=crlf\n" });
    rmSync(join(mine.root, PRD));
    mine.git("restore", ".");
    await draft(mine);
    await recover(mine, TEXT.replaceAll("\n", "\r\n"));
    await commit(mine);
    expect([dirt(mine), mine.read(PRD)]).toEqual(["", CLAIMED.replaceAll("\n", "\r\n")]);
  });

  test.each(["before the draft", "after the draft", "while afk waits for approval"])(
    "an edit made %s is kept",
    async (when) => {
      const { mine } = shop();
      const editAt = (moment) => moment === when && mine.write({ [PRD]: `${mine.read(PRD)}mine\n` });
      editAt("before the draft");
      await draft(mine);
      editAt("after the draft");
      const repo = await mine.open();
      await repo.ready();
      editAt("while afk waits for approval");
      await repo.undoHalfDone();
      expect(mine.read(PRD)).toBe(`${CLAIMED}mine\n`);
    },
  );

  test("corrupt notes count as none", async () => {
    const { mine } = shop();
    mine.write({ ".git/afk/edits.json": '[null, {"path' });
    await draft(mine);
    await recover(mine, TEXT);
  });
});
