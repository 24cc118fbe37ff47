import { expect, test, vi } from "vitest";
import { fetchWork } from "../../src/git/branches.ts";
import { makeClones } from "../kit/clones.mjs";

test("branches are fetched and compared, and the checkout stays as it is", async () => {
  const { mine, clone, origin } = makeClones({ "a.txt": "a\n" });
  const narrow = clone("narrow", "--single-branch");
  const branches = {
    "feature/1": { "a.txt": "one\n" },
    "feature/2": { "a.txt": "two\n" },
    "feature/3": { "b.txt": "" },
    "feature/4": { "c.txt": "" },
  };
  for (const [branch, files] of Object.entries(branches)) {
    mine.git("switch", "--create", branch, "main");
    mine.write(files);
    if (branch === "feature/4") mine.git("rm", "a.txt");
    mine.git("add", "--all");
    mine.git("commit", "--message=feat: work", "--message=Afk-Slice: 01\nAfk-Slice: 02");
    mine.git("push", "origin", branch);
  }
  origin.git("branch", "empty", "main");
  origin.git("branch", "unrelated", origin.git("commit-tree", "-m", "Root", "main^{tree}"));
  narrow.write({ "a.txt": "edited\n" });

  const names = [...Object.keys(branches), "empty", "unrelated", "gone", "bad:name*", "--upload-pack=x"];
  const { conflict, commits } = await fetchWork(await narrow.open(), names);
  const others = ["feature/2", "feature/3", "main", "unrelated", "gone"];
  expect(await Promise.all(others.map((other) => conflict("feature/1", other)))).toEqual([
    true,
    false,
    false,
    undefined,
    undefined,
  ]);
  const pairs = [
    ["feature/2", "feature/4"],
    ["feature/2", "feature/3"],
    ["feature/1", "feature/4"],
    ["feature/3", "feature/4"],
  ];
  expect(await Promise.all(pairs.map((pair) => conflict(...pair)))).toEqual([true, false, true, false]);
  expect(await commits("feature/1")).toMatchObject([
    { id: origin.git("rev-parse", "feature/1"), message: "feat: work\n\nAfk-Slice: 01\nAfk-Slice: 02\n" },
  ]);
  expect([await commits("empty"), await commits("gone")]).toEqual([[], []]);
  expect(narrow.git("status", "--porcelain")).toBe(" M a.txt");

  origin.git("branch", "--delete", "--force", "feature/1");
  expect(await (await fetchWork(await narrow.open(true), names)).commits("feature/1")).toHaveLength(1);
  expect(await (await fetchWork(await narrow.open(), names)).commits("feature/1")).toEqual([]);
});

test("branches that are asked about together take one git command, and each gets its own commits", async () => {
  const { mine, origin } = makeClones();
  const commit = (message, ...parents) =>
    origin.git("commit-tree", "-m", message, ...parents.flatMap((parent) => ["-p", parent]), "main^{tree}");
  origin.git("branch", "lower", commit("1", "main"));
  origin.git("branch", "other", commit("2", "main"));
  origin.git("branch", "upper", commit("4", commit("3", "lower"), "main"));
  const [repo, names] = [await mine.open(), ["upper", "other", "lower"]];
  const { commits, conflict } = await fetchWork(repo, names);
  const [run, attempt] = [vi.spyOn(repo.git, "run"), vi.spyOn(repo.git, "attempt")];

  const found = await Promise.all(names.map(commits));
  expect(found.map((each) => each.map(({ message }) => message.trim()).join())).toEqual(["4,3,1", "2", "1"]);
  expect(await Promise.all(names.map((name) => conflict(name, "main")))).toEqual([false, false, false]);
  expect(run).toHaveBeenCalledTimes(1);
  expect(attempt).toHaveBeenCalledTimes(/ 2\.38\./.test(origin.git("version")) ? 4 : 1);
});
