import { applyEdits, modify } from "jsonc-parser";
import { AfkError } from "../../../core/diagnostics.ts";
import { isObject, parseSettings, runsSkillsHook, SETTINGS, SKILLS_HOOK } from "../workers/skills-hook.ts";

// Run through sh, so that it works where the file has lost its executable bit.
const GROUP = { hooks: [{ type: "command", command: `sh "$CLAUDE_PROJECT_DIR"/${SKILLS_HOOK}` }] };

/** Claude Code's settings with the skills hook on SessionStart. Every other setting and comment stays. */
export function withSkillsHook(text: string): string {
  const parsed = parseSettings(text);
  if ("problem" in parsed) throw new AfkError(parsed.problem);
  if (runsSkillsHook(parsed.settings)) return text;

  const { hooks = {} } = parsed.settings;
  if (!isObject(hooks) || (hooks.SessionStart !== undefined && !Array.isArray(hooks.SessionStart))) {
    throw new AfkError({
      summary: `${SETTINGS} has hooks in a form that afk cannot add to`,
      fix: 'Make "hooks" an object and its "SessionStart" a list, then run afk setup again.',
    });
  }
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const json = text.trim() ? text.slice(bom.length) : "{}\n";
  const indent = json.match(/^[ \t]+/m)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  return bom + applyEdits(json, modify(json, ["hooks", "SessionStart", -1], GROUP, { formattingOptions }));
}
