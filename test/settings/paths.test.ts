import { expect, test } from "vitest";
import { parseSettingsFile } from "../../src/settings/afk-yaml/read.ts";
import { readRepoPath } from "../../src/settings/paths.ts";
import { parseSelection } from "../../src/settings/selection/read.ts";
import { unlockWarnings } from "../../src/settings/unlock-warnings.ts";

test.each([".github/workflows/", "./.github//workflows", ".github\\workflows", " “.github/workflows/**” "])(
  "%s is the folder of the workflows",
  (typed) => expect(readRepoPath(typed)).toBe(".github/workflows"),
);

test.each(["/etc/passwd", "~/.env", "C:\\shop", "a/../../b", "./.git/config", ".", "./", "", "*", ".env.*"])(
  "%j is refused",
  (typed) => expect(() => readRepoPath(typed)).toThrow(/within the repo|no one file/),
);

test("afk.yaml takes one path or a list, and names the line of a bad one", () => {
  const { local, problems } = parseSettingsFile("copy: .env.test\nunlock:\n  - keys/\n  - keys\n  - ../other\n");
  expect([local.copy, local.unlock, problems.map(({ source }) => source.line)]).toEqual([[".env.test"], ["keys"], [5]]);
});

test("a selected PRD may have unlock and mend", () => {
  const parse = (text) => parseSelection(`night: 2027-01-14\n${text}`, "tonight.afk.yaml");
  const { selection, problems } = parse(
    "prds:\n- { prd: 1, unlock: [afk.yaml], Mend: Yes }\n- { prd: 2, mend: false }",
  );
  expect([selection.wishes, problems]).toEqual([{ 1: { unlock: ["afk.yaml"], mend: true } }, []]);
  expect(parse("mend: true\nprds: [{ prd: 1, mend: maybe }]").problems.map(({ summary }) => summary)).toEqual([
    "Here, mend belongs to one PRD",
    'Unknown value "maybe" for mend',
  ]);
});

test("a path of unlock that is neither locked nor there gets one warning", () => {
  const fine = [".github", ".github/workflows/new.yml", "web/.claude", ".lfsconfig", "test/settings"];
  expect(unlockWarnings(".", [...fine, ".github/workflow", "no/such/keys", "no/such/keys"])).toEqual([
    { summary: expect.stringContaining('".github/workflow"'), fix: "Did you mean .github/workflows/?" },
    { summary: expect.stringContaining('"no/such/keys"'), fix: expect.stringContaining("correct the path") },
  ]);
});
