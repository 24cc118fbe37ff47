// Booking from clones as people really have them.
import { join } from "node:path";
import { expect } from "vitest";
import { labelsDoc, MORNING, SLOTS } from "../../kit/fixtures.mjs";
import { scenario } from "../../kit/scenario.mjs";

const tracker = "markdown";
const ORIGIN = "git@github.com:acme/shop.git";

scenario(
  "a sparse, partial and shallow clone has the repo's settings and labels",
  {
    prds: [{ status: "planned" }],
    files: { "afk.yaml": "claims: ledger\n", "docs/agents/triage-labels.md": labelsDoc({ tracking: "planned" }) },
  },
  async (w) => {
    const cwd = join(w.root, "lean");
    for (const key of ["allowFilter", "allowAnySHA1InWant"]) w.originGit("config", `uploadpack.${key}`, "true");
    w.git("clone", "--sparse", "--filter=blob:none", "--depth=1", ORIGIN, cwd);
    await w.book(w.ids, { cwd });
    expect(w.armed().map(({ id }) => id)).toEqual(w.ids);
  },
);

scenario("a backup mirror that is down neither stops a booking nor is asked", { tracker, prds: 1 }, async (w) => {
  for (const url of [join(w.root, "no-backup.git"), ORIGIN])
    w.git("remote", "set-url", "--add", "--push", "origin", url);
  await w.book(w.ids);
  await w.assertBooked(w.ids);
});

scenario("a signing key that does not work shows before a routine is made", { tracker, prds: 1 }, async (w) => {
  w.git("config", "commit.gpgsign", "true");
  w.git("config", "gpg.program", "false");
  w.select(w.ids);
  const before = w.snapshot();
  expect((await w.fails("apply", "--auto-approve")).stderr).toContain("could not sign");
  expect(w.snapshot()).toEqual(before);
});

scenario("a submodule that is not checked out is no empty tracker", { tracker }, async (w) => {
  w.git("update-index", "--add", "--cacheinfo", `160000,${w.git("rev-parse", "HEAD")},.scratch`);
  w.git("commit", "-m", "Link the tracker");
  w.git("checkout", "--", ".scratch");
  expect((await w.fails("queue")).stderr).toContain(".scratch is a submodule");
});

scenario("a PR that only mentions a PRD is not its run's result", { tracker: "github", booked: 2 }, async (w) => {
  w.now = SLOTS[2];
  w.github.pull(700, "Tidy the basket before #1 starts", { by: "colleague" });
  w.github.pull(701, "Bump left-pad", { by: "dependabot[bot]", branch: "dependabot/npm/left-pad", body: "Fixes #2" });
  w.now = MORNING;
  expect((await w.json("status")).runs.map(({ state }) => state)).toEqual(["missed", "missed"]);
});
