import { expect, test } from "vitest";
import { ISSUES, PARENT, scratch } from "../../kit/scratch.mjs";

const around = {
  [PARENT]: "Status: tracking",
  [`${ISSUES}/01-schema.md`]: "# [AFK] 1 — Add the schema\n\ngithub: 12",
  [`${ISSUES}/02-api.md`]: "# [AFK] 1 — Read, and write\n\ngithub: https://github.com/acme/shop/issues/13",
  [`${ISSUES}/_done/03-old.md`]: "# Old",
  [`${ISSUES}/05a-ui.md`]: "# UI",
  [`${ISSUES}/06-one.md`]: "# One",
  [`${ISSUES}/06-two.md`]: "# Two",
  ".scratch/002-auth/PRD.md": "Status: tracking",
  ".scratch/002-auth/issues/01-login.md": "github: #40",
  ".scratch/002-auth/issues/02-logout.md": "Status: done\ngithub: #41",
  ".scratch/_done/000-base/PRD.md": "Status: tracking",
};

async function blockersIn(text) {
  const { slices } = await scratch({ ...around, [`${ISSUES}/09-last.md`]: text }).first();
  return slices
    .at(-1)
    .blockers.map((blocker) => (blocker.kind === "slice" ? slices[blocker.index].id : blocker.kind))
    .join(" ");
}

test.each([
  "## Blocked by\n\n- #01\n- #02\n\n## Next\n\n- #03",
  "### Blocked By:\n1. #01\n2. #02\n\n---\n\nA footer.",
  "## Blocked by\n\n<!-- One a line,\nsuch as 07 -->\n01\n02\n\n**verify-after:** ci",
  "## Blocked by\n\n01\n02\n\nStatus: ready-for-agent",
  "**Blocked by:** 01, 02.\n\n- [ ] 3 tests pass",
  "**Blocked by:**\n\n- 01\n- 02\n\nText.",
  "**Blocked by:** 01\n**Blocked by:** 02",
  "Blocked by #01\nBlocked by #02\n\n> Blocked by: 03\n\n## Comments\n\nBlocked by: 05a",
  "Blocked by: None\n\n## Blocked by (hard)\n\n- Blocked by: 01\n- 02\n\n(See the design.)",
  "Status: ready-for-agent Blocked by: 01, 02 Type: AFK",
  "阻塞：01、02",
  "## 被阻塞於\n\n- 01\n- 02",
  "Depends on: 01, Redis\nBlocked by: 02",
  "Blocked by: 01 and 02",
  "\x1b[1;31mBlocked by: 01, 02\x1b[0m",
  "- \x1b[1mBlocked by\x1b[0m: \x1b[32m01\x1b[0m, \x1b[32m02\x1b[0m",
  "\x1b[1m## Blocked by\x1b[0m\n\n\x1b[2m- 01\x1b[0m\r\n- 02",
  "Blocked by #01, #02",
  "- Blocked by:\n  - 01\n  - 02\n- Owner: me",
  "---\nblocked_by: [01, 02]\n---",
])("the field %j is read", async (text) => expect(await blockersIn(text)).toBe("01 02"));

test.each([
  ["#01", "01"],
  ["1", "01"],
  ["Issue 01", "01"],
  ["Issues 01 & 02", "01 02"],
  ["- [ ] Blocked by #01", "01"],
  ["#01 #02 #01", "01 02"],
  ["01–03", "01 02 03"],
  ["01 to 03", "01 02 03"],
  ["01/02", "01 02"],
  ["05a", "05a"],
  ["01 (needs the table, as 02 does)", "01"],
  ["01 — Schema, 2 tables; 02 — API", "01 02"],
  ["01 in particular", "01"],
  ["#01. Runs beside 02, 03.", "01"],
  ["- #01, which adds the table\n  and its index\n  - see the design", "01"],
  ["[The schema](./01-schema.md)", "01"],
  ["[#02](https://example.com/board)", "02"],
  ["`.scratch/001-shop/issues/02-api.md`", "02"],
  ["issues/03-old.md", "03"],
  ["_done/03-old.md", "03"],
  ["02-api.md", "02"],
  ["06-two", "06"],
  ["Add the schema", "01"],
  ["“read, and WRITE” (for its types)", "02"],
  ["1 — Read, and write", "02"],
  ["The table (#01)", "01"],
  ["None — can start now. Runs in parallel with 01.", ""],
  ["_None_\n\n01 is related.", ""],
  ["Nothing.", ""],
  ["(none)", ""],
  ["_(nothing)_", ""],
  ["（无）", ""],
  ["Nothing hard; best after 01", ""],
  ["No hard blockers", ""],
  ["Nothing but 01", "unclear"],
  ["None except 01", "unclear"],
  ["01 [schema, types], 02 (the API (v2), mostly)", "01 02"],
  ["#74 05a UI", "05a"],
  ["#12 01 Add the schema", "01"],
  ["#13 01 Add the schema", "unclear"],
  ["PRD 002", "outside"],
  ["PRD 000", ""],
  ["N/A", ""],
  ["—", ""],
  ["无", ""],
  ["- ~~#01~~\n- #02", "02"],
  ["#12, #13", "01 02"],
  ["https://github.com/acme/shop/issues/13", "02"],
  ["#40", "outside"],
  ["#41", ""],
  ["../../002-auth/issues/01-login.md", "outside"],
  [".scratch/002-auth/issues/02-logout.md", ""],
  ["002-auth/01", "outside"],
  ["002-auth", "outside"],
  ["../../002-auth/PRD.md", "outside"],
  [".scratch/000-base/issues/01-schema.md", ""],
  [".scratch/404-gone/issues/01-schema.md", "missing"],
  ["404-gone/01", "missing"],
  ["07", "missing"],
  ["01-other.md", "missing"],
  ["06", "unclear"],
  ["other/repo#12", "unclear"],
  ["#01 of the auth PRD", "unclear"],
  ["01 or 02", "unclear"],
  ["2 reviewers", "unclear"],
  ["2027-02-01", "unclear"],
  ["01, the design review", "01 unclear"],
])("%j is %j", async (value, expected) => expect(await blockersIn(`## Blocked by\n\n${value}`)).toBe(expected));

test("a blocker that is not understood has its line, and a closed one outside the PRD is kept apart", async () => {
  const text = "# Last\n\nBlocked by: #41\nBlocked by: the audit";
  expect((await scratch({ ...around, [`${ISSUES}/09-last.md`]: text }).first()).slices.at(-1)).toMatchObject({
    blockers: [{ kind: "unclear", text: "the audit", line: 4 }],
    closedOutside: ["#41"],
  });
});

test.each([
  ["on one line", `Blocked by: ${"1-200, ".repeat(23_000)}`],
  ["in many fields", "Blocked by: 1-200\n".repeat(9_000)],
  ["in a short list", "Blocked by: 1-200, 201-400"],
])("too many ranges %s are refused", async (_, text) => expect(await blockersIn(text)).toBe("unclear"));

test.each([
  ...["y", "e", "et", "und", "和", "→", "·", "|", "then"].map((word) => `Blocked by: 01 ${word} 02`),
  "Blocked by: 01和02",
  "Blocked by: 01 — The schema. 02 — The API",
  "Blocked by: 01. Also 02.",
  "Blocked by: T01 (schema + seed), T-02",
  "Blocked by: 01,\n02\nUser stories: 3, 6",
  "**Blocked by:** 01 — A title so long that an editor wraps it at the end of\nthe line; 02 — The API",
  "Blocked by 01 and 02",
  "It is the last part. Blocked by 01, 02. Then 05a can start.",
  "Blocked on: 01, 02",
  "Bloqueado por: 01, 02",
  "Blockers: 01, 02",
  "## Dependencies\n\n- 01\n- [API](02-api.md)\n- Redis 7\n- 6\n- docs/adr/0006.md",
  "## Dependencies\n\n- **Blocks:** 05a\n- **Blocked by:** 01, 02",
])("no blocker of %j is dropped", async (text) => expect(await blockersIn(text)).toBe("01 02"));

test.each([
  "Blocked by: 01. 02 can run beside it.",
  "Blocked by: 01 · 2027-01-02",
  "Blocked by: 01 — A title so long that an editor might have wrapped it\nUser stories: 1, 2",
  "Blocked by: 01\nRequires: 02",
])("%j has only one", async (text) => expect(await blockersIn(text)).toBe("01"));

test.each(["nenhum", "Ninguna (puede empezar)", "Aucun.", "Keine", "없음", "Нет"])("%s is none", async (word) =>
  expect(await blockersIn(`Blocked by: ${word}`)).toBe(""),
);
