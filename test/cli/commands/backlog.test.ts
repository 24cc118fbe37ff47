// What the queue says where it has nothing to offer.
import { expect } from "vitest";
import { prdFiles } from "../../kit/fixtures.mjs";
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
