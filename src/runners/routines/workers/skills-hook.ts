import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { at, listAt, textAt } from "../../../core/json.ts";
import type { Diagnostic } from "../../../generated/schemas.ts";
import type { Read } from "../../../git/agent-docs.ts";

export const SKILLS_HOOK = ".claude/hooks/zsl-remote-skills.sh";
export const SETTINGS = ".claude/settings.json";

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Claude Code's project settings. A missing or empty file has none. */
export function parseSettings(text = ""): { settings: Record<string, unknown> } | { problem: Diagnostic } {
  const json = text.replace(/^\uFEFF/, "");
  const errors: ParseError[] = [];
  const broken = { summary: `${SETTINGS} is not valid JSON`, fix: "Correct the file, then run afk setup." };
  let settings: unknown;
  try {
    settings = json.trim() ? parse(json, errors, { allowTrailingComma: true }) : {};
  } catch {
    return { problem: { ...broken, detail: "It is nested too deeply." } };
  }
  const [error] = errors;
  if (!error) return isObject(settings) ? { settings } : { problem: { ...broken, detail: "It is not an object." } };
  const line = json.slice(0, error.offset).split("\n").length;
  const source = { file: SETTINGS, line, text: json.split(/\r?\n/)[line - 1] ?? "" };
  return { problem: { ...broken, detail: `The parser reports ${printParseErrorCode(error.error)}.`, source } };
}

/** A matcher such as `compact` keeps a hook from running when a session begins. */
const matchesStartup = (matcher: unknown): boolean =>
  typeof matcher !== "string" || ["", "*", ".*"].includes(matcher) || matcher.includes("startup");

export const runsSkillsHook = (settings: unknown): boolean =>
  listAt(settings, "hooks", "SessionStart")
    .filter((group) => matchesStartup(at(group, "matcher")))
    .flatMap((group) => listAt(group, "hooks"))
    .some((hook) => textAt(hook, "command")?.includes("zsl-remote-skills.sh"));

const WRITE_HOOK = "afk setup --worker afk-worker";
const NO_RELOAD = "Skills that a hook installs appear only in the next session, unless it prints reloadSkills.";

export function hookAdvice(text: string | undefined): Diagnostic[] {
  if (text === undefined || text.includes("reloadSkills")) return [];
  const summary = `${SKILLS_HOOK} may not load the skills in time`;
  return [{ summary, detail: NO_RELOAD, fix: "Delete it, and have afk write its own:", command: WRITE_HOOK }];
}

export function hookProblems(read: Read): Diagnostic[] {
  const detail = "Without the hook, /afk-worker does not exist in a cloud run.";
  const problems: Diagnostic[] = [];
  if (read(SKILLS_HOOK) === undefined) {
    const fix = "Write it, or do without the skills pack: afk setup --worker builtin";
    problems.push({ summary: `${SKILLS_HOOK} is missing`, detail, fix, command: WRITE_HOOK });
  }
  const parsed = parseSettings(read(SETTINGS));
  if ("problem" in parsed) return [...problems, parsed.problem];
  if (parsed.settings.disableAllHooks === true) {
    const summary = `${SETTINGS} switches off every hook, SessionStart included`;
    problems.push({ summary, detail, fix: "Remove its disableAllHooks setting." });
  }
  if (!runsSkillsHook(parsed.settings)) {
    const summary = `${SETTINGS} does not run the skills hook on SessionStart`;
    problems.push({ summary, detail, fix: "Add the hook. Your other settings are kept.", command: "afk setup" });
  }
  return problems;
}
