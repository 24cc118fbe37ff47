// takeChanges on a real clone, with no agent and no run.
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { takeChanges } from "../../../src/run/clone/changes.ts";
import { checkOut, makeClone } from "../../../src/run/clone/clone.ts";
import { treeOf } from "../../../src/run/clone/commits.ts";
import { noteVariables } from "../../../src/run/secrets/values.ts";
import { makeClones } from "../../kit/clones.mjs";
import { login, noise, PASSWORD, privateKey, TOKEN } from "../secrets/made-up.mjs";

async function cloned(files = {}) {
  const { home, mine } = makeClones({ "README.md": "A shop\n", ...files });
  const clone = await makeClone(await mine.open(), join(home.root, "run"));
  await checkOut(clone, "work", "origin/main");
  const from = await treeOf(clone, "HEAD");
  const write = (edits) =>
    home.write(Object.fromEntries(Object.entries(edits).map(([path, text]) => [`run/clone/${path}`, text])));
  return {
    clone,
    has: (path) => existsSync(join(clone.root, path)),
    read: (path) => home.read(`run/clone/${path}`),
    changedIn: async (tree) => (await clone.git.run(["diff-tree", "-r", "--name-only", from, tree])).split("\n"),
    take(edits, allowed) {
      write(edits);
      return takeChanges(clone, from, (path) => path.startsWith(".scratch/"), allowed);
    },
  };
}

describe("a secret", () => {
  test("keeps its file out of the tree, and is named by its line alone", async () => {
    const c = await cloned();
    vi.stubEnv("DATABASE_URL", login("db.shop.io"));
    noteVariables(["DATABASE_URL"]);
    symlinkSync(TOKEN, join(c.clone.root, "link"));
    const { tree, refused } = await c.take({
      "a.js": `// A key\n\nconst key = "${TOKEN}";\n`,
      "b.db": Buffer.concat([Buffer.from([0, 255, 0]), Buffer.from(PASSWORD)]),
      "c.ps1": Buffer.from(`\uFEFF# A key\r\n$key = "${TOKEN}"`, "utf16le"),
      [`d-${TOKEN}`]: "",
      "fine.js": login("localhost", "shop-dev"),
    });
    expect(refused.map((sentence) => sentence.split(". Read")[0])).toEqual([
      "a.js holds what secretlint's github rule takes for a secret on line 3",
      "b.db holds the secret DATABASE_URL on line 1",
      "c.ps1 holds what secretlint's github rule takes for a secret on line 2",
      "d-[secret] has what secretlint's github rule takes for a secret in its name",
      "link has what secretlint's github rule takes for a secret in its name or target",
    ]);
    expect(await c.changedIn(tree)).toEqual(["fine.js"]);
  });

  test("is found wherever the pieces of a large file meet", async () => {
    const ends = [240, 256, 496, 512].map((kb) => kb * 1024 - 16);
    const files = ends.map((at) => [`at-${at}`, `${"1234567\n".repeat(at / 8)}${TOKEN}\n${"x\n".repeat(200_000)}`]);
    const { refused } = await (await cloned()).take(Object.fromEntries(files));
    expect(refused.map((sentence) => Number(sentence.match(/line (\d+)/)[1]))).toEqual(ends.map((at) => at / 8 + 1));
  });

  test("is no find where the repo has it already, or in an unlocked path", async () => {
    const [key, other] = [privateKey("ed25519", "pkcs8"), `ghp_${noise(36, "other")}`];
    const c = await cloned({ "old.txt": `${TOKEN}\n`, "old.pem": key });
    const edits = {
      "old.txt": `${TOKEN}\nMore\n`,
      "moved.js": `const key = "${TOKEN}";`,
      "key.json": JSON.stringify(key),
      "test/keys/new.txt": other,
      "test/keys-2/new.txt": `${TOKEN}\n${other}`,
      "new.pem": privateKey("ed25519", "pkcs8"),
    };
    const { refused } = await c.take(edits, { unlock: ["test/keys"] });
    expect(refused).toEqual([expect.stringMatching(/^new.pem .* key/), expect.stringMatching(/keys-2.* line 2/)]);
  });
});

describe("an edit to a locked path", () => {
  const [CI, NEW] = [".github/workflows/ci.yml", ".github/actions/new/action.yml"];

  test("is taken back and kept, with those of earlier turns and without a secret", async () => {
    const c = await cloned({ [CI]: "on: push\n" });
    const first = await c.take({ [CI]: "on: pull_request\n", ".github/CODEOWNERS": "", ".scratch/a.md": "" });
    expect(first.undone).toEqual([CI, ".scratch/a.md"]);
    const { tree, locked } = await c.take({ [NEW]: "runs: {}\n", ".mcp.json": TOKEN }, { locked: first.locked });
    expect([await c.changedIn(tree), c.read(CI), c.has(NEW)]).toEqual([[".github/CODEOWNERS"], "on: push\n", false]);
    expect(locked.paths).toEqual([CI, NEW, ".mcp.json"]);
    expect(await c.changedIn(locked.tree)).toEqual([NEW, CI]);
  });

  test("stays where its path is unlocked", async () => {
    const c = await cloned();
    const { tree, locked } = await c.take({ [CI]: "", [NEW]: "" }, { unlock: [".github/workflows"] });
    expect([await c.changedIn(tree), locked.paths]).toEqual([[CI], [NEW]]);
  });

  test("is none where it is litter, or ignored", async () => {
    const c = await cloned({ ".gitignore": "*.local.json\n" });
    const litter = { ".claude/.cc-writes/1": "", ".claude/settings.local.json": "{}" };
    const { undone, locked, removed } = await c.take(litter);
    expect([undone, locked, removed, Object.keys(litter).filter(c.has)]).toEqual([[], undefined, [], []]);
  });
});

test("a path that git will not take is refused", async () => {
  const c = await cloned();
  const { tree, refused } = await c.take({ "git~1/a": "", "src/.GIT/b": "", "it's\nfine": "" });
  expect(refused).toEqual(["git~1/a", "src/.GIT/b"].map((path) => `${path} has a name that git does not allow.`));
  expect(await c.changedIn(tree)).toEqual([expect.stringContaining("fine")]);
});
