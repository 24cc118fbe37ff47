import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { hasSandbox } from "../sandbox/available.mjs";
import { BRANCH, slicePath, stage } from "../stage.mjs";

const PLAIN = [slicePath("01"), "src/001-01.txt"];

describe("what an agent leaves", () => {
  test("goes back to it where it cannot be committed, with the reason for each file", async () => {
    const bad = [
      ["ln -s /etc/hostname bad-1", "bad-1 is a link that leads out"],
      ["ln -s ../../elsewhere src/../bad-2", "bad-2 is a link that leads out"],
      ["git init -q bad-3; git -C bad-3 commit -q --allow-empty -m x", "bad-3/ is a git repository"],
      ["dd if=/dev/zero of=bad-4 bs=1 count=0 seek=60000000", "bad-4 is over 50 MB"],
      ["env >bad-5", "bad-5 holds the secret SHOP_TOKEN"],
    ];
    const leave = bad.map(([step]) => step).join("; ");
    const s = stage({ steps: { "01": `implement; if [ $call = 1 ]; then ${leave}; else rm -rf bad-*; fi` } });
    vi.stubEnv("SHOP_TOKEN", "0123456789abcdef");
    expect([(await s.run()).complete, s.changed()]).toEqual([true, PLAIN]);
    for (const [, told] of bad) expect(s.prompt("01.2")).toContain(told);
  });

  test("is unlocked first, so that it is neither left out nor in the way", async () => {
    const step = "implement; mkdir -p shut/in; echo 1 >shut/in/f; chmod 000 shut/in/f shut/in shut; chmod 555 src .";
    const check = "! find . -name .git -prune -o -type d ! -perm -u+rwx -print -o ! -perm -u+r -print | grep .";
    const s = stage({ steps: { "01": step }, settings: { check } });
    expect([(await s.run()).complete, s.changed()]).toEqual([true, [PLAIN[0], "shut/in/f", PLAIN[1]]]);
  });

  test("is committed as it is where it is ordinary", async () => {
    const step =
      "rm a; mkdir a; echo 1 >a/b; rm -r c; echo 2 >c; ln -s ../c a/link; echo 3 >'-é *.sh'; chmod +x ./-*; mkfifo pipe";
    const s = stage({ files: { a: "", "c/d": "" }, steps: { "01": step } });
    await s.run();
    const tree = s.origin.git("-c", "core.quotePath=false", "ls-tree", "-r", "--format=%(objectmode) %(path)", BRANCH);
    expect(tree.split("\n").filter((row) => !/scratch|check|commitlint/.test(row))).toEqual([
      "100755 -é *.sh",
      "100644 a/b",
      "120000 a/link",
      "100644 c",
    ]);
  });

  test("changes neither the tracker nor its own next session", async () => {
    const plant = `mkdir -p .codex; echo x | tee .claude/settings.json .claude/settings.local.json .codex/config.toml afk.yaml ${slicePath("02")}`;
    const look = "cat .claude/* .codex/* afk.yaml >seen.txt; true";
    const files = { ".claude/settings.json": "{}\n", ".gitignore": "*.local.json\n" };
    const s = stage({
      slices: ["None", "None"],
      files,
      steps: { "01": `if [ $call = 1 ]; then ${plant}; answer limit; else ${look}; fi` },
    });
    await s.run();
    expect(s.changed()).toEqual([slicePath("01"), slicePath("02"), "seen.txt", "src/001-02.txt"]);
    expect([s.show("seen.txt"), s.show(slicePath("02")).includes("Build part 2")]).toEqual(["{}", true]);
    expect(s.github.pulls[0].body).toMatch(/took back the agent's edits to .*settings\.json/);
  });

  test("leads afk through no link when it closes the slice", async () => {
    const issues = ".scratch/001-gift-cards/issues";
    const s = stage({
      steps: { "01": `implement; cp -r ${issues} "$here/outside"; rm -r ${issues}; ln -s "$here/outside" ${issues}` },
    });
    await s.run();
    expect([s.changed(), s.home.read("agent/outside/01-part.md").includes("ready-for-agent")]).toEqual([PLAIN, true]);
  });

  test("is not run by afk's git, even with no sandbox", async () => {
    const step = `implement; printf '#!/bin/sh\\ntouch %s/ran; cat\\n' "$here" >.git/x; chmod +x .git/x
      git add -A; git commit -qm 'Its own commit'; git switch -qc elsewhere
      for hook in pre-commit pre-push post-index-change reference-transaction; do cp .git/x .git/hooks/$hook; done
      git config filter.its.clean "$PWD/.git/x"; git config core.fsmonitor "$PWD/.git/x"
      printf '*.txt filter=its\\n*.md filter=users\\n' >.gitattributes; echo more >>src/001-01.txt; echo 1 >notes.md`;
    const s = stage({ steps: { "01": step } });
    s.home.git("config", "--global", "filter.users.clean", `touch '${s.home.root}/agent/ran'; cat`);
    expect([(await s.run()).complete, s.has("agent/ran"), s.subjects()]).toEqual([true, false, ["feat: part 1"]]);
  });

  test("is judged by its files and not by what it has staged, also in a later slice", async () => {
    const steps = { "02": "implement; echo 'check: true' >afk.yaml; git add afk.yaml" };
    const s = stage({ slices: ["None", "None"], steps });
    await s.run();
    expect(s.changed()).toEqual([slicePath("01"), slicePath("02"), "src/001-01.txt", "src/001-02.txt"]);
  });

  test("cannot pass the check by a file that git ignores", async () => {
    const step = "mkdir -p lib test; echo 1 >lib/code; echo 'test -f lib/code' >test/a.sh";
    const s = stage({ files: { ".gitignore": "lib/\n" }, steps: { "01": step } });
    expect((await s.run()).result.outcome).toBe("halt-3d");
    expect(s.prompt("01.2")).toMatch(/taken back[^`]*```text\nlib\//);
  });

  test.skipIf(!hasSandbox)("is all that the commit holds after a run in the sandbox", async () => {
    const sandbox = { env: [], hosts: [], read: ["~/agent"], write: ["~/agent/calls"] };
    const s = stage({
      settings: { sandbox, install: "mkdir deps; touch deps/a" },
      steps: { "01": "implement; ! touch .git/x" },
    });
    expect([(await s.run()).complete, s.changed()]).toEqual([true, PLAIN]);
  });
});

test("what install and the check make is there for the next check, and in no commit", async () => {
  const settings = {
    install: "mkdir -p deps/a; touch deps/a/b 'lock [1]'; echo rewritten >tracked",
    check: "test -f deps/a/b && mkdir -p src && date >src/report.xml && date >src/run-$$.log && echo checked >tracked",
  };
  const s = stage({
    slices: ["None", "None"],
    files: { tracked: "as it was" },
    settings,
    steps: { "02": "implement; echo 1 >src/report.xml; touch deps/c" },
  });
  expect((await s.run()).complete).toBe(true);
  expect(s.changed()).toEqual([slicePath("01"), slicePath("02"), "src/001-01.txt", "src/001-02.txt"]);
});

test("a slice is moved to the archive where the repo does that, but not through a link out of the clone", async () => {
  const done = ".scratch/001-gift-cards/issues/done";
  const s = stage({ files: { [`${done}/00-first.md`]: "# First\n\nStatus: ready-for-agent\n" } });
  await s.run();
  expect(s.changed()).toEqual([slicePath("01"), `${done}/01-part.md`, "src/001-01.txt"]);

  const linked = stage({ files: { ".scratch/000-old/issues/done/01-first.md": "# First\n" } });
  const { ports, go } = await linked.book();
  const work = await ports.readWork();
  linked.home.write({ "outside/.keep": "" });
  symlinkSync(join(linked.home.root, "outside"), join(linked.mine.root, done));
  linked.mine.publish({});
  expect((await go({ readWork: async () => work })).result.closed).toEqual(["01"]);
  expect(linked.has("outside/01-part.md")).toBe(false);
});
