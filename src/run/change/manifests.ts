// A manifest both defines the check and lists dependencies. The old tests need the first from the base, and the second
// from the branch.
import { isDeepStrictEqual } from "node:util";
import { at, parseJson } from "../../core/json.ts";

const SCRIPT_KEYS = ["scripts", "tasks"];
const TOOL_KEYS = "jest vitest ava mocha tap c8 nyc tsd xo standard eslintConfig eslintIgnore prettier lint".split(" ");
const TOOL_SECTION =
  /^\[+(?:tool[.:])?(?:pytest|coverage|mypy|pyright|ruff|flake8|pylint|black|isort|tox|poe|taskipy|pdm\.scripts|hatch\.envs\.[\w-]+\.scripts|(?:workspace\.)?lints|test\b)/;

/** A new script is harmless, unless the package manager runs it around an old one, as it does `pretest`. */
function oldScripts(before: unknown, after: unknown): object | undefined {
  const isHook = (name: string) => /^(?:pre|post)/.test(name) && at(before, name.replace(/^(?:pre|post)/, ""));
  const added = Object.entries(after ?? {}).filter(([name]) => !isHook(name));
  return (before ?? after) === undefined ? undefined : { ...Object.fromEntries(added), ...(before as object) };
}

function oldJson(before: string, after: string): string {
  const [old, now] = [before, after].map((text) => parseJson(text.replace(/^\uFEFF/, "")));
  if (!old || !now) return after;
  const parts = [
    ...SCRIPT_KEYS.map((key) => [key, oldScripts(at(old, key), at(now, key))] as const),
    ...TOOL_KEYS.map((key) => [key, at(old, key)] as const),
  ];
  if (parts.every(([key, value]) => isDeepStrictEqual(value, at(now, key)))) return after;
  // In the file's own layout, since the check may have a formatter look at it.
  return `${JSON.stringify({ ...now, ...Object.fromEntries(parts) }, null, after.match(/^[ \t]+/m)?.[0])}\n`;
}

function oldSections(before: string, after: string): string {
  const sectionsOf = (text: string) => text.split(/^(?=\[)/m).map((section) => section.trimEnd());
  const toolsOf = (text: string) => sectionsOf(text).filter((section) => TOOL_SECTION.test(section));
  if (isDeepStrictEqual(toolsOf(before), toolsOf(after))) return after;
  const rest = sectionsOf(after).filter((section) => !TOOL_SECTION.test(section));
  return `${[...rest, ...toolsOf(before)].join("\n\n")}\n`;
}

/** The branch's manifest with the base's scripts and test settings. It is `after` itself where those are the same. */
export const withOldCheck = (path: string, before: string, after: string): string =>
  path.endsWith(".json") ? oldJson(before, after) : oldSections(before, after);
