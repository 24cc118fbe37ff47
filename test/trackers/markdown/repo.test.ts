// The markdown tracker through the built command, in a real repo.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withWorld } from "../../kit/world.mjs";

const parent = (folder) => `.scratch/${folder}/PRD.md`;
const slice = (folder) => `.scratch/${folder}/issues/01-a.md`;
const prd = (folder, text = "# T\n\nStatus: tracking\n") => ({
  [parent(folder)]: text,
  [slice(folder)]: "# [AFK] A\n\nStatus: ready-for-agent\n",
});

test("each folder that cannot be queued has its reason, and spoils no other", async () => {
  const folders = ["001-sound", "002-large", "003-linked", "004-ignored", "005-edited", "006-commented", "007-behind"];
  const files = { ...Object.assign({}, ...folders.map((folder) => prd(folder))), ".gitignore": "004-ignored/\n" };
  await withWorld({ files }, async (w) => {
    w.writeOutside({ "outside.md": "# [AFK] Private\n\nStatus: ready-for-agent\n" });
    symlinkSync(join(w.root, "outside.md"), join(w.repo, ".scratch/003-linked/issues/02-b.md"));
    w.publish({ [slice("002-large")]: "x".repeat(6 * 1024 * 1024) });
    w.elsewhere(w.branch, "Close a slice", ({ write }) => write({ [slice("007-behind")]: "Status: done\n" }));
    w.commit({
      [parent("005-edited")]: "# T\n\nStatus: tracking\n\nMore scope.\n",
      [parent("006-commented")]: "# T\n\nStatus: tracking\n\n## Comments\n\n- A note\n",
    });
    const report = await w.json("queue");
    const reasons = report.prds.map(({ reasons }) =>
      reasons.map(({ code }) => code).filter((code) => code !== "no-ready-slices"),
    );
    expect(reasons).toEqual([[], ["unreadable"], ["unreadable"], ["not-pushed"], ["not-pushed"], [], ["behind"]]);
    expect(JSON.stringify(report)).not.toContain("Private");
  });
});

test("a cancel after the claim was pushed gives back the value as it was written", async () => {
  const original = "\uFEFF# T\r\n\r\n**Status:** 🟢 Tracking (since May)  \r\n";
  await withWorld({ files: prd("001-a", original) }, async (w) => {
    await w.book(["001"]);
    expect(w.read(parent("001-a"))).toContain("🟢 scheduled (since May)  \r\n");
    w.publish();
    await w.ok("destroy", "--auto-approve");
    expect(w.read(parent("001-a")).split("\r\n## Comments\r\n")[0]).toBe(original);
  });
});
