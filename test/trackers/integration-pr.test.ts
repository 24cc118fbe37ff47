import { expect, test } from "vitest";
import { issuesClosedBy } from "../../src/model/pull.ts";
import { isIntegrationPr } from "../../src/trackers/integration-pr.ts";

const pull = (fields) => ({
  url: "https://github.com/acme/shop/pull/9",
  title: "Work",
  closes: issuesClosedBy(fields.body ?? "", "acme/shop"),
  branch: "x",
  ...fields,
});
const onGitHub = (fields) => isIntegrationPr({ id: "23", issue: 23 }, pull(fields), "issue-number");
const inMarkdown = (id, fields) => isIntegrationPr({ id }, pull(fields), "folder");

test.each([
  ["058", "OAuth device flow (#058)", true],
  ["023", "PRD-023: retries", true],
  ["023", "feat: 023-billing", true],
  ["023", "Finish 023.", true],
  ["023", "Retries (#23)", false],
  ["023", "Release 1023", false],
  ["23", "Bump lodash to 4.17.23", false],
  ["23", "Node 23.1", false],
  ["01", "Notes of 2027-01-14", false],
  ["023", "Serve 1,023 users", false],
  ["404", "Return 404 for unknown users", false],
  ["404", "404 page for unknown users", false],
  ["404", "Answer with Not Found (404)", false],
  ["404", "PRD 404: retries", true],
  ["404", "Retries (#404)", true],
  ["404", "[404] Retries", true],
  ["404", "feat(404): retries", true],
  ["404", "404: Retries", true],
  ["dark-mode", "Dark-Mode: first part", true],
  ["dark-mode", "PRD-dark-mode", true],
  ["dark-mode", "dark-mode-v2", false],
  ["dark-mode", "no-dark-mode", false],
  ["c++ (new)", "Port c++ (new)", true],
])("markdown PRD %s and the title %j: %s", (id, title, expected) => {
  expect(inMarkdown(id, { title })).toBe(expected);
});

test.each([
  [{ title: "[partial] Retries (#23)" }, true],
  [{ title: "prd 23: retries" }, true],
  [{ title: "PRD-023" }, true],
  [{ title: "Acme/Shop#23" }, true],
  [{ title: "Add 23 buttons" }, false],
  [{ title: "Retries (#230)" }, false],
  [{ title: "Port of acme/api#23" }, false],
  [{ body: "Closes #23" }, true],
  [{ body: "FIXED: acme/shop#23." }, true],
  [{ body: "resolves https://github.com/acme/shop/issues/23" }, true],
  [{ body: "Closes acme/api#23" }, false],
  [{ body: "Closes #230, see #23" }, false],
  [{ body: "Discloses #23" }, false],
  [{ branch: "feature/23-retries" }, true],
  [{ branch: "feature/023-retries" }, true],
  [{ branch: "feature/230-retries" }, false],
  [{ branch: "feature/23-retries", body: "Closes #23", fromFork: true }, false],
  [{ title: "PRD 23", byOutsider: true }, false],
  [{ body: "<!-- For example: Closes #23 -->" }, false],
  [{ body: "```\nCloses #23\n```\nWrite `Fixes #23`." }, false],
  [{ branch: "fix/23-retries" }, false],
])("issue 23 and %j: %s", (fields, expected) => {
  expect(onGitHub(fields)).toBe(expected);
});

test("a markdown PRD is closed only through the issue that it mirrors", () => {
  expect(inMarkdown("23", { body: "Closes #23" })).toBe(false);
  expect(isIntegrationPr({ id: "004", issue: 23 }, pull({ body: "Closes #23" }), "folder")).toBe(true);
});

test("a branch may hold the id as a slug", () => {
  expect(inMarkdown("Café Menu", { branch: "feature/cafe-menu-prices" })).toBe(true);
  expect(inMarkdown("搜索", { branch: "feature/搜索-index" })).toBe(true);
  expect(inMarkdown("搜索", { branch: "feature/other" })).toBe(false);
});
