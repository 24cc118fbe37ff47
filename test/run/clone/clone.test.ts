import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { ALL, BRANCH, slicePath, stage } from "../stage.mjs";

const has = (program) => which.sync(program, { nothrow: true }) !== null;

test.skipIf(!has("ssh-keygen"))(
  "commits have the identity and the signature that the user's own clone sets",
  async () => {
    const s = stage({ real: ["ledger"] });
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(s.home.root, "key")]);
    const settings = {
      "user.email": "work@example.com",
      "gpg.format": "ssh",
      "user.signingKey": "../key",
      "commit.gpgSign": "true",
    };
    for (const [key, value] of Object.entries(settings)) s.mine.git("config", key, value);
    await s.run();
    expect(s.origin.git("cat-file", "commit", BRANCH)).toMatch(
      /committer Owner <work@example.com>.*\ngpgsig -----BEGIN SSH/,
    );
  },
);

test("a password in origin's URL is used, and never stored where the agent can read it", async () => {
  const s = stage({
    steps: { "01": "cat $(find .git -type f ! -path '*/objects/*' ! -name index) >seen.txt" },
    real: ALL,
  });
  const url = "https://me:hunter2@github.com/acme/shop.git";
  s.home.git("config", "--global", "--remove-section", `url.${s.origin.root}`);
  s.mine.git("config", `url.${s.origin.root}.insteadOf`, url);
  s.mine.git("config", "http.extraHeader", "Authorization: hunter2");
  s.mine.git("remote", "set-url", "origin", url);
  expect((await s.run()).complete).toBe(true);
  expect(s.show("seen.txt")).toContain("url = https://github.com/acme/shop.git");
  expect(s.show("seen.txt")).not.toContain("hunter2");
});

test.each(["--depth=1", "--filter=blob:none"])(
  "a user's clone made with %s gets a run with the whole history",
  async (flag) => {
    const s = stage({ steps: { "01": "git rev-list --count HEAD >count" }, real: ALL });
    s.mine.publish({ more: "1" });
    s.origin.git("config", "uploadpack.allowFilter", "true");
    const run = await s.run({ root: s.clone("lean", flag).root });
    expect([run.complete, s.show("count")]).toEqual([true, "2"]);
  },
);

test("submodules are checked out, and git never runs in one that the agent has touched", async () => {
  const plant = `cd lib; rm .git; git init -q; git add .; git commit -qm x; git config filter.x.clean "touch '$here/ran'; cat"
    echo '* filter=x' >.gitattributes; echo 2 >code; touch -d '1 hour ago' code`;
  const s = stage({
    slices: ["None", "None"],
    settings: { check: "test -f lib/code" },
    steps: { "01": `implement; ${plant}` },
  });
  s.home.git("init", "lib");
  s.home.write({ "lib/code": "1\n" });
  s.home.git("-C", "lib", "add", ".");
  s.home.git("-C", "lib", "commit", "-m", "Start");
  s.mine.git("submodule", "add", join(s.home.root, "lib"));
  s.mine.publish({});
  expect([(await s.run()).complete, s.has("agent/ran")]).toEqual([true, false]);
  expect(s.changed()).toEqual([slicePath("01"), slicePath("02"), "src/001-01.txt", "src/001-02.txt"]);

  s.mine.publish({ more: "1" });
  expect((await s.followUp(["conflict"])).complete).toBe(true);
});

test.skipIf(!has("git-lfs"))("Git LFS files are fetched and pushed", async () => {
  const s = stage({ settings: { check: "grep -q picture old.bin" }, steps: { "01": "echo another picture >new.bin" } });
  s.mine.git("lfs", "install");
  s.mine.git("config", "lfs.url", `file://${s.origin.root}`);
  s.mine.git("lfs", "track", "*.bin");
  s.mine.publish({ "old.bin": "a picture" });
  expect((await s.run()).complete).toBe(true);
  expect(s.show("new.bin")).toContain("git-lfs.github.com");
  s.mine.git("fetch");
  s.mine.git("switch", BRANCH);
  expect(s.mine.read("new.bin")).toBe("another picture\n");
});

test("a mirror among origin's push URLs is left out, so that one which is down fails no run", async () => {
  const s = stage({ real: ["ledger"] });
  const url = s.mine.git("config", "remote.origin.url").trim();
  for (const each of [join(s.origin.root, "no-such-mirror"), url])
    s.mine.git("config", "--add", "remote.origin.pushurl", each);
  expect((await s.run()).complete).toBe(true);
});
