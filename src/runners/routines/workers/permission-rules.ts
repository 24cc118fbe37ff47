// The repo's own permission rules. A cloud run waits for a person at an ask rule, and nobody comes.
import { listAt } from "../../../core/json.ts";
import { oneLine } from "../../../core/text.ts";
import type { Diagnostic } from "../../../generated/schemas.ts";
import { LEDGER_SCRIPT } from "./ledger-script.ts";
import { parseSettings, SETTINGS } from "./skills-hook.ts";

/** What every run does, whatever its PRD. */
const TOOLS = ["Bash", "Read", "Edit", "Write", "mcp__github", "mcp__github__create_pull_request"];
const COMMANDS = [
  ...["git fetch origin", "git switch -c feature/x", "git add -A", "git commit -m x", "git push -u origin feature/x"],
  `sh ${LEDGER_SCRIPT} start`,
];

/** `*` stands for any text, and `:*` at the end for any further words. */
function matches(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.replace(/:\*$/, " *").split("*");
  const last = rest.pop();
  if (last === undefined) return first === text;
  let from = text.startsWith(first) ? first.length : -1;
  for (const part of rest) from = from < 0 || !text.includes(part, from) ? -1 : text.indexOf(part, from) + part.length;
  return from >= 0 && text.slice(from).endsWith(last);
}

function meetsEveryRun(rule: string): boolean {
  const [, tool = "", scope = "*"] = rule.trim().match(/^([^(]+)(?:\((.*)\))?$/s) ?? [];
  if (/^(\.?\/)?\*+$/.test(scope)) return TOOLS.some((name) => matches(tool, name));
  return tool === "Bash" && COMMANDS.some((command) => matches(scope, command));
}

function rulesIn(text: string | undefined, kind: "ask" | "deny"): string[] {
  const parsed = parseSettings(text);
  return listAt(parsed, "settings", "permissions", kind).filter((rule) => typeof rule === "string");
}

const named = (rules: string[]): string => oneLine(rules.join(", ")).slice(0, 200);
const MOVE_IT = "Move it to .claude/settings.local.json or ~/.claude/settings.json, which a cloud run does not see.";

/** The rules that would stop every run. */
export function ruleProblems(settings: string | undefined): Diagnostic[] {
  return (["ask", "deny"] as const).flatMap((kind) => {
    const rules = rulesIn(settings, kind).filter(meetsEveryRun);
    if (rules.length === 0) return [];
    const [rule, effect] = kind === "ask" ? ["an ask", "wait there for a person"] : ["a deny", "be refused there"];
    const summary = `${SETTINGS} has ${rule} rule that every run meets: ${named(rules)}`;
    return { summary, detail: `A cloud run would ${effect}, and never finish.`, fix: MOVE_IT };
  });
}

/** The ask rules that stall only a run that meets them. */
export function ruleAdvice(settings: string | undefined): Diagnostic[] {
  const rules = rulesIn(settings, "ask").filter((rule) => !meetsEveryRun(rule));
  if (rules.length === 0) return [];
  const summary = `${SETTINGS} asks before ${named(rules)}`;
  const detail = "A cloud run that meets such a rule waits for a person.";
  return [{ summary, detail, fix: "Make it a deny rule, which the run can work around." }];
}
