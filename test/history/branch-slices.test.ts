import { expect, test } from "vitest";
import { fetchWork } from "../../src/git/branches.ts";
import { droppedSlices } from "../../src/history/branch-slices.ts";
import { makeClones } from "../kit/clones.mjs";

const squash = (...message) => [
  ["reset", "--soft", "main"],
  ["commit", ...message],
];
const dropLast = ["reset", "--hard", "HEAD~"];

/** What a person does to a branch of three slices, and the slices that are off it: with a recorded commit, and by guess. */
const CASES = {
  nothing: [[], [], []],
  "a reset": [[dropLast], ["03"], ["03"]],
  "a revert": [[["revert", "--no-edit", "HEAD"]], ["03"], ["03"]],
  "a revert that is reverted": [Array(2).fill(["revert", "--no-edit", "HEAD"]), [], []],
  "a squash with a new message": [squash("--message=All of it"), [], []],
  "a squash with the first message": [squash("--reuse-message=first", "--date=2020-01-01T00:00Z"), [], []],
  "a squash with all messages": [
    [
      ["reset", "--hard", "main"],
      ["merge", "--squash", "origin/work"],
      ["commit", "--no-edit"],
    ],
    [],
    [],
  ],
  "a reset and a squash": [[dropLast, ...squash("--message=Some of it")], ["03"], []],
  "a rebase without the second": [[["rebase", "--onto", "HEAD~2", "HEAD~"]], ["02"]],
};

test.each(Object.entries(CASES))("after %s", async (_, [commands, dropped, guessed]) => {
  const { mine, clone } = makeClones({ "app.js": "start();\n" });
  const reader = clone("reader");
  mine.git("switch", "--create", "work");
  const work = {
    "01": { "app.js": "start();\none();\n" },
    "02": { "two.bin": "\0" },
    "03": { "app.js": "start();\none();\nthree();\n" },
  };
  for (const [slice, files] of Object.entries(work)) {
    mine.write(files);
    mine.git("add", "--all");
    mine.git("commit", "--message=feat: work", `--message=Afk-Prd: 7\nAfk-Slice: ${slice}`);
    if (slice === "01") mine.git("tag", "first");
  }
  mine.git("push", "origin", "work");
  const checked = mine.git("rev-parse", "HEAD");
  for (const args of commands) mine.git(...args);
  mine.git("push", "--force", "origin", "work");

  const origin = await fetchWork(await reader.open(), ["work"]);
  const off = async (run) =>
    droppedSlices(
      [{ id: "007", closed: ["01", "02", "03"], ...run }],
      origin.tip("work"),
      await origin.commits("work"),
      origin,
    );
  expect(await off({ checked })).toEqual(dropped);
  if (guessed) expect(await off({})).toEqual(guessed);
});
