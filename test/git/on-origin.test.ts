import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeClones, refusal } from "../kit/clones.mjs";

const PRD = ".scratch/[1] café/PRD.md";
const FOLDERS = [".scratch", "docs/agents"];
const shop = () => makeClones({ [PRD]: "\uFEFFpushed\r\n", ".scratch/a.png": "", "docs/agents/a.md": "a" });
const onOrigin = async (folder, offline = false) => (await folder.open(offline)).onOrigin(FOLDERS);

function link(folder, links) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder.root, path)), { recursive: true });
    symlinkSync(target, join(folder.root, path));
  }
}

async function ready(folder) {
  const repo = await folder.open();
  await repo.ready();
  return repo.checkout;
}

test("origin's files are read whatever is checked out, and one note names what differs", async () => {
  const { mine, clone } = shop();
  expect(await (await mine.open()).noteOnDifference(".scratch")).toBeUndefined();
  clone("other").publish({ ".scratch/new/PRD.md": "new" });
  mine.git("switch", "--detach");
  mine.write({ [PRD]: "edited", "elsewhere.md": "" });
  const repo = await mine.open();
  const checkout = await repo.onOrigin(FOLDERS);
  expect(checkout.list(".scratch")).toEqual([
    { name: "[1] café", isFolder: true },
    { name: "a.png", isFolder: false },
    { name: "new", isFolder: true },
  ]);
  expect([PRD, "docs/agents/a.md", ".scratch/none.md"].map(checkout.read)).toEqual([
    "\uFEFFpushed\r\n",
    "a",
    undefined,
  ]);
  expect([checkout.list(".scratch/none"), await checkout.history(PRD)]).toEqual([[], ["\uFEFFpushed\r\n"]]);
  expect(await refusal(checkout.commit([], "Claim"))).toContain("does not write");
  expect(await repo.noteOnDifference(".scratch")).toBe(
    `The tracker is read from origin/main, and your checkout differs in .scratch/new/PRD.md, ${PRD}. A worker sees only what is pushed to main.`,
  );
});

test("links are followed within the repo, and what cannot be read is refused by name", async () => {
  const { mine } = makeClones({
    "work/1/PRD.md": "one",
    "site/agents/a.md": "a",
    "notes.txt": "notes",
    "work/big.md": "a".repeat(6e6),
  });
  link(mine, { ".scratch": "work", docs: "./site/", "work/1/a.md": "../../notes.txt", "work/up": "..", "work/2": "1" });
  link(mine, { "work/out": "../..", "work/abs.md": "/etc/hostname", "work/loop.md": "loop.md" });
  mine.publish({});
  const { list, read } = await onOrigin(mine);
  expect([".scratch/2/PRD.md", ".scratch/1/a.md", "docs/agents/a.md"].map(read)).toEqual(["one", "notes", "a"]);
  expect(list(".scratch")).toContainEqual({ name: "2", isFolder: true });
  expect(() => list(".scratch/out")).toThrow("outside the repo");
  expect(() => read(".scratch/abs.md")).toThrow("outside the repo");
  expect(() => read(".scratch/loop.md")).toThrow("links to itself");
  expect(() => read(".scratch/big.md")).toThrow("over 5 MB");
  expect(() => read(".scratch/1")).toThrow("is not a file");
});

test("a partial clone gets the tracker in one fetch", async () => {
  const { mine, origin, clone, home } = shop();
  origin.git("config", "uploadpack.allowFilter", "true");
  const partial = clone("partial", "--filter=blob:none");
  mine.publish(Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`.scratch/${n}/PRD.md`, `PRD ${n}`])));
  partial.git("fetch");
  partial.git("config", "remote.origin.uploadpack", `printf x >>'${home.root}/connections'; git-upload-pack`);
  expect(await refusal(onOrigin(partial, true))).toContain("once without --offline");
  expect(existsSync(join(home.root, "connections"))).toBe(false);
  expect((await onOrigin(partial)).read(".scratch/19/PRD.md")).toBe("PRD 19");
  expect(home.read("connections")).toBe("xxx");
});

describe("a tracker that the checkout does not show is never empty", () => {
  test.each([["docs"], [".scratch/other"]])("in a sparse checkout of %s", async (cone) => {
    const { mine } = shop();
    mine.git("sparse-checkout", "set", cone);
    const checkout = await ready(mine);
    expect(() => checkout.list(".scratch")).toThrow("sparse checkout");
    expect(() => checkout.read(PRD)).toThrow("sparse checkout");
    expect((await onOrigin(mine)).read(PRD)).toContain("pushed");
    mine.git("sparse-checkout", "add", ".scratch");
    expect((await ready(mine)).list(".scratch")).toHaveLength(2);
  });

  test("in a submodule, checked out or not", async () => {
    const { mine, origin, clone } = makeClones({ "PRD.md": "" });
    mine.git("submodule", "add", origin.root, ".scratch");
    mine.publish({});
    for (const checkout of [await ready(mine), await ready(clone("fresh")), await onOrigin(mine)])
      expect(() => checkout.list(".scratch")).toThrow(".scratch is a submodule");
  });

  test("in a repository of its own", async () => {
    const { mine } = makeClones();
    mine.git("init", ".scratch");
    const checkout = await ready(mine);
    expect(() => checkout.list(".scratch")).toThrow("repository of its own");
  });
});
