// What the queue does not offer, and what it says then.
import { expect } from "vitest";
import { prdFiles } from "../../kit/fixtures.mjs";
import { settingsFile } from "../../kit/local-files.mjs";
import { scenario } from "../../kit/scenario.mjs";

const tracker = "markdown";
const words = ({ text }) => text.replace(/\s+/g, " ");

scenario("an unknown status is named", { tracker, prds: [{ slices: [{ status: "verified" }] }] }, async (w) => {
  expect(words(await w.ok("queue", "--all"))).toContain('does not know the status "verified" of slice 01');
});

scenario("a mistake in afk.yaml gives no queue of another worker", { tracker, prds: 1 }, async (w) => {
  w.write({ "afk.yaml": "runer: local\n" });
  expect((await w.fails("queue")).stderr).toContain("afk.yaml:1");
});

scenario(
  "a PRD that is not pushed is not asked for again",
  { tracker, files: { "afk.yaml": "claims: ledger\n" } },
  async (w) => {
    w.write(prdFiles({ number: 1 }));
    const said = words(await w.ok("queue"));
    expect(said).toContain("A worker sees only what is pushed to main");
    expect(said).not.toContain("Write .scratch");
  },
);

const mirror = (issue, more = "") => `# [AFK] Part\n\nStatus: ready-for-agent\ngithub: ${issue}\n${more}`;
const MIRRORS = {
  "afk.yaml": settingsFile(),
  ".scratch/001-built/issues/01-part.md": mirror(11),
  ".scratch/002-alone/PRD.md": mirror(12),
  ".scratch/003-reopened/PRD.md": mirror(13),
  ".scratch/004-turned-down/PRD.md": mirror(14),
  ".scratch/005-shared/issues/01-part.md": mirror(15),
  ".scratch/005-shared/issues/02-part.md": mirror(15),
  ".scratch/006-next/PRD.md": mirror(16, "Blocked by: PRD 001\n"),
};

scenario("a slice is closed where a person's merged PR closed its issue", { tracker, files: MIRRORS }, async (w) => {
  for (const number of [11, 12, 14, 15]) w.github.issue(number, "Part", { state: "closed" });
  for (const number of [13, 16]) w.github.issue(number, "Part");
  w.github.pull(20, "By hand", {
    state: "closed",
    merged: true,
    body: "Closes #11, fixes #12, closes #13, closes #15",
  });
  w.github.pull(21, "Given up", { state: "closed", body: "Closes #14" });
  const { prds } = await w.json("queue", "--all");
  expect(
    prds.map(({ id, after = [], reasons }) => [id, ...after, ...reasons.map(({ code }) => code)].join(" ")),
  ).toEqual(["001 finished", "002 finished", "003", "004", "005", "006"]);
});
