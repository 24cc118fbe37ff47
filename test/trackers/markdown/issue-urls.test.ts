import { expect, test } from "vitest";
import { ISSUES, PARENT, scratch } from "../../kit/scratch.mjs";

const url = (number, repo = "acme/shop") => `https://github.com/${repo}/issues/${number}`;

/** The blockers of the last slice, or else of the PRD. On GitHub, the issues from 90 up are closed. */
async function blockersOf(slices, { online = true, parent = "" } = {}) {
  const files = Object.entries(slices).map(([name, text]) => [`${ISSUES}/${name}.md`, text]);
  const others = {
    ".scratch/002-auth/PRD.md": "Status: tracking",
    ".scratch/002-auth/issues/01-a.md": "Status: done\ngithub: 41",
  };
  const issues = { home: "acme/shop", isClosed: async ({ number }) => number >= 90 };
  const { tracker } = scratch(
    { [PARENT]: `Status: tracking\n${parent}`, ...others, ...Object.fromEntries(files) },
    { issues },
  );
  const [prd] = await tracker.read({ own: true, closedByMerges: online ? async () => new Set() : undefined });
  return (prd.slices.at(-1) ?? prd).blockers.map(({ kind, index }) => prd.slices[index]?.id ?? kind).join(" ");
}

test.each([
  [url(12), "12"],
  [`- ${url(12)} (The schema)`, "12"],
  [`- ${url(12)}: The schema`, "12"],
  [`[#12](${url(12)})`, "12"],
  [`<${url(12, "Acme/Shop")}>`, "12"],
  [`${url(12)}#issuecomment-1`, "12"],
  ["acme/shop#12", "12"],
  [url(7), "13"],
  [url(41), ""],
  [url(12, "other/lib"), "outside"],
  [url(41, "other/lib"), "outside"],
  ["https://github.com/acme/shop/pull/12", "outside"],
  [url(50), "outside"],
  [url(90), ""],
  [url(91, "other/lib"), ""],
])("%s is %j", async (blocker, expected) => {
  const slices = {
    "12-schema": "# Schema",
    "13-api": `# API\n\nSource: ${url(7)}`,
    "14-page": `## Blocked by\n\n${blocker}`,
  };
  expect(await blockersOf(slices)).toBe(expected);
});

test("a file's number is not taken for its issue's where a slice would then block itself", async () => {
  expect(await blockersOf({ "01-a": "# A", "02-b": `Blocked by: ${url(2)}`, "03-c": `Blocked by: ${url(2)}` })).toBe(
    "outside",
  );
});

test("offline, an issue that no file stands for keeps blocking", async () => {
  expect(await blockersOf({ "01-a": `Blocked by: ${url(90)}` }, { online: false })).toBe("outside");
});

test("a whole PRD waits for an issue until that is closed", async () => {
  expect(await blockersOf({}, { parent: `Blocked by: ${url(50)}, ${url(90)}` })).toBe("other");
});
