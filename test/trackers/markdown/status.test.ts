import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { wordingOfPrd } from "../../../src/model/wording.ts";
import { scheduledComment } from "../../../src/trackers/comments.ts";
import { ISSUES, PARENT, scratch } from "../../kit/scratch.mjs";

/** `@` stands for the value. */
const FORMS = [
  "Status: @",
  "**Status:** @",
  "**Status**: @  ",
  "**Status: @**",
  "__Status:__ _@_",
  "- Status: @",
  "- **Status:** `@`",
  "> Status: @",
  "Status: `@`",
  "status: @",
  "STATUS : @",
  "Status:@",
  "Status：@",
  "状态: @",
  "**状态：**@",
  "Status: 🟢 @",
  "Status: ℹ️ @",
  "Status: :construction: @",
  "📌 Status: @",
  "## Status: @",
  "## Status\n\n@",
  "## Status\n\n- **@** (since May)",
  "## Status\n\n@ ever since we split the work up",
  "Status\n------\n\n@",
  "### Status\n\n@",
  "Status:\n@",
  "**Status**\n\n@",
  "| Status | @ |",
  "| Field | Value |\n|---|---|\n| **Status** | `@` |",
  "| Status | @ |\n|---|---|\n| Owner | me |",
  "| Owner | Status |\n|---|---|\n| me | @ |",
  "<!-- Status: @ -->",
  "Date: 2027-01-02 · Status: @ · Owner: me",
  "Date: 2027-01-02 | Status: @ | Owner: me",
  "**Date:** 2027-01-02  **Status:** @",
  "Status: @ (was ready-for-agent)",
  "Status: @（已拆分）",
  "Status: @ — split in three",
  `${"Text.\n".repeat(40)}\nStatus: @`,
];

const DECOYS = [
  "```\nStatus: done\n```",
  "~~~yaml\nstatus: done\n~~~",
  "````\n```\nStatus: done\n```\n````",
  "- Example:\n  ```\n  Status: done\n  ```",
  "> ```\n> Status: done\n> ```",
  "Example:\n\n    Status: done",
  "`status: done` is what the API says",
  "### Status\n\ndone",
  "## Status\n\nDone is what we call a finished order.",
  "| Status | Meaning |\n|---|---|\n| done | Paid |",
  "Labels: done",
  "The order has status: done",
  "HTTP status: 200",
  "# Status: page redesign",
  "Status:",
];

const SLOT = "2027-01-15T01:07:00Z";
const claim = { state: "scheduled", comment: scheduledComment(SLOT, "trig_1") };

describe("a status", () => {
  const heads = FORMS.map((form) => `# T\n\n${form}\n`);
  const others = [
    "Status: @\n# T\n",
    "---\nstatus: @\n---\n# T\n",
    '---\nid: 1\nstatus: "@"\n---\n',
    "\uFEFFStatus: @",
  ];

  test.each([...heads, ...others])("is read, and only its value is changed: %j", async (form) => {
    const w = scratch({ [PARENT]: form.replace("@", "tracking") });
    expect(await w.first()).toMatchObject({ role: "tracking", state: "tracking" });
    await w.edit({ state: "scheduled" });
    expect(w.files[PARENT]).toBe(form.replace("@", "scheduled"));
  });

  test.each(DECOYS)("is not taken from %j", async (decoy) => {
    expect((await scratch({ [PARENT]: `# T\n\n${decoy}\n\nStatus: tracking\n` }).first()).role).toBe("tracking");
  });

  test.each([
    ["Status: Ready for agent", "ready-for-agent", "Ready for agent"],
    ["Status: READY_FOR_AGENT, at last", "ready-for-agent", "READY_FOR_AGENT"],
    ["Status: In Progress", "in-progress", "In Progress"],
    ["Status: trácking", "tracking", "trácking"],
    ["Status: done (was ready-for-agent)", "closed", "done"],
    ["Status: tracking-later", "other", "tracking-later"],
    ["Status: not tracking", "other", "not tracking"],
    ["Status: draft\n\n> Status: tracking", "other", "draft"],
    ["## Status\n\ndraft\n\n## Notes\n\nStatus: tracking", "other", "draft"],
    ["No status here.", "other", ""],
  ])("%j is %s", async (text, role, state) => {
    expect(await scratch({ [PARENT]: text }).first()).toMatchObject({ role, state });
  });

  test.each(["agent:ready", "待开发", "Prêt pour l'agent"])("goes through the label %s", async (label) => {
    const files = { [PARENT]: `Status: ${label} (new)`, [`${ISSUES}/01-a.md`]: `Status: ${label}` };
    const prd = await scratch(files, { labels: { "ready-for-agent": label, tracking: label } }).first();
    expect([prd.role, prd.slices[0].ready]).toEqual(["tracking", true]);
  });
});

describe("a claim", () => {
  test("and its release give back the original, apart from the comments", async () => {
    const block = fc.constantFrom(...DECOYS, "Some text.  ", "## Notes", "- a\n- b", "请求 · é");
    const file = fc.record({
      form: fc.constantFrom(...FORMS),
      value: fc.constantFrom("tracking", "Tracking", "Ready for agent", "ready-for-agent"),
      before: fc.subarray(DECOYS.slice(0, 7)),
      after: fc.array(block, { maxLength: 4 }),
      comments: fc.constantFrom("", "\n\n## Comments\n\n- Old", "\n\n## Comments\n\n- Old\n\n## Last\n\nText"),
      bom: fc.constantFrom("", "\uFEFF"),
      eol: fc.constantFrom("\n", "\r\n", "\r"),
      end: fc.constantFrom("", "\n"),
    });
    const property = fc.asyncProperty(file, async ({ form, value, before, after, comments, bom, eol, end }) => {
      const native = (text) => text.replaceAll("\n", eol);
      const body = ["# T", ...before, form.replace("@", value), ...after].join("\n\n");
      const original = bom + native(body + comments + end);
      const w = scratch({ [PARENT]: original, [`${ISSUES}/01-a.md`]: "" });
      fc.pre((await w.first()).state === value);
      await w.edit(claim);
      expect(await w.first()).toMatchObject({ role: "scheduled", mark: { slot: Date.parse(SLOT), trigger: "trig_1" } });
      await w.edit({ state: "unscheduled", comment: "Cancelled." });
      const added = `\n- ${claim.comment}\n- Cancelled.`;
      const expected = comments
        ? body + comments.replace("- Old", `- Old${added}`) + end
        : `${body}\n\n## Comments\n${added}\n`;
      expect(w.files[PARENT]).toBe(bom + native(expected));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("made twice changes nothing more", async () => {
    const w = scratch({ [PARENT]: "Status: tracking\n" });
    await w.edit(claim);
    expect(await w.tracker.preview([{ prd: await w.first(), ...claim }])).toEqual([]);
  });

  test("is seen as a draft, and while HEAD still has it", async () => {
    const w = scratch({ [PARENT]: "Status: Ready for agent\n", [`${ISSUES}/01-a.md`]: "" });
    const prd = await w.first();
    expect(await w.tracker.claimOf(prd)).toBeUndefined();
    await w.tracker.draft(prd, "scheduled");
    expect(await w.tracker.claimOf(prd)).toBe("scheduled");
    await w.edit({ state: "scheduled" });
    await w.tracker.draft(prd, "unscheduled");
    expect([w.files[PARENT], await w.tracker.claimOf(prd)]).toEqual(["Status: Ready for agent\n", "scheduled"]);
  });

  test.each([
    ["in-progress", "unscheduled", "in-progress"],
    ["in-progress", "scheduled", "in-progress"],
    ["in-progress", "released", "tracking"],
    ["scheduled", "released", "tracking"],
    ["needs-triage", "released", "needs-triage"],
    ["done", "in-progress", "done"],
    ["needs-info", "scheduled", "needs-info"],
    ["On hold", "in-progress", "On hold"],
    ["ready-for-human", "needs-info", "ready-for-human"],
    ["thinking", "scheduled", "thinking"],
    ["needs-info", "ready-for-agent", "tracking"],
    ["done", "ready-for-agent", "done"],
  ])("%s, made %s, is %s", async (from, state, to) => {
    const w = scratch({ [PARENT]: `Status: ${from}\n`, [`${ISSUES}/01-a.md`]: "" });
    await w.edit({ state });
    expect(w.files[PARENT]).toBe(`Status: ${to}\n`);
  });

  test.each([
    ["# T\nText\n", "# T\n\nStatus: needs-info\nText\n"],
    ["\uFEFFText\r\n", "\uFEFFStatus: needs-info\r\n\r\nText\r\n"],
  ])("adds a status to %j", async (before, after) => {
    const w = scratch({ [PARENT]: before });
    await w.edit({ state: "needs-info" });
    expect(w.files[PARENT]).toBe(after);
  });
});

describe("a comment", () => {
  test.each([
    ["## Comments\n\n## Next\n", "## Comments\n\n- New\n\n## Next\n"],
    ["## comments\nOld\n\n---\n\n## Next\n", "## comments\nOld\n\n- New\n\n---\n\n## Next\n"],
    ["## Comments\n\n### May\n\n- Old\n", "## Comments\n\n### May\n\n- Old\n- New\n"],
    ["### Comments\n\nA feature.\n", "### Comments\n\nA feature.\n\n## Comments\n\n- New\n"],
    ["```\n## Comments\n", "```\n## Comments\n```\n\n## Comments\n\n- New\n"],
  ])("goes at the end of the section in %j", async (before, after) => {
    const w = scratch({ [PARENT]: before });
    await w.edit({ comment: "New" });
    expect(w.files[PARENT]).toBe(after);
  });

  test("keeps what it quotes from being a field, a heading or a booking", async () => {
    const quote = `\`\`\`\nType: HITL\r## Blocked by\n\n07\n\`\`\`\`\nverify-after: staging\n${scheduledComment(SLOT, "trig_2")}`;
    const w = scratch({
      [PARENT]: "Status: tracking\n",
      [`${ISSUES}/01-a.md`]: "# [AFK] A\n\nStatus: ready-for-agent\n",
    });
    await w.edit(claim);
    const before = await w.first();
    for (const slice of [undefined, before.slices[0]]) await w.edit({ slice, comment: "Halted.", quote });
    await w.edit({ comment: "Later." });
    const withoutText = (prd) => JSON.stringify(prd, (key, value) => (key === "text" ? undefined : value));
    expect(withoutText(await w.first())).toBe(withoutText(before));
    expect(w.files[PARENT]).toMatch(/trig_2\)\.\n {2}`{5}\n\n- Later\.\n$/);
  });
});

test.each([...FORMS, ""])("a claim on a PRD with %j is no rewrite, and a new sentence is", async (form) => {
  const w = scratch({
    [PARENT]: `# 礼品卡\n\n${form.replace("@", "tracking")}\n\n金额: 向上取整\n`,
    [`${ISSUES}/01-a.md`]: "# [AFK] A\n\nStatus: ready-for-agent\n",
  });
  const before = wordingOfPrd(await w.first());
  await w.edit(claim);
  const claimed = await w.first();
  expect([claimed.role, wordingOfPrd(claimed)]).toEqual(["scheduled", before]);
  w.files[PARENT] = w.files[PARENT].replace("向上", "向下");
  expect(wordingOfPrd(await w.first())).not.toBe(before);
});
