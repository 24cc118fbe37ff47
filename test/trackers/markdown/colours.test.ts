import { expect, test } from "vitest";
import { ISSUES, PARENT, scratch } from "../../kit/scratch.mjs";

const coloured = (text) => text.replace(/.+/g, (line) => `\x1b[1;32m${line}\x1b[0m`);

test("a file that was copied from a terminal reads as the plain one, and keeps its colours in an edit", async () => {
  const slice = "# Pay\n\nStatus: ready-for-agent\nType: HITL\nverify-after: staging\n";
  const w = scratch({ [PARENT]: coloured("# Shop\n\nStatus: tracking\n"), [`${ISSUES}/01-pay.md`]: coloured(slice) });
  const prd = await w.first();
  expect(prd).toMatchObject({
    title: "Shop",
    role: "tracking",
    slices: [{ title: "Pay", ready: true, type: "hitl", verifyAfter: "staging" }],
  });
  await w.tracker.commit([{ prd, state: "scheduled" }], "Book it");
  expect(w.files[PARENT]).toBe(coloured("# Shop\n\nStatus: scheduled\n"));
});
