import type { Diagnostic } from "../../../generated/schemas.ts";
import script from "./ledger.sh?raw";

export const LEDGER_SCRIPT = ".claude/afk/ledger.sh";
export const LEDGER_SCRIPT_TEXT = script;

const versionOf = (text: string): number => Number(text.match(/^# Version (\d+)\./m)?.[1]);

/** Line ends do not count, as the script runs with either. A teammate's newer afk may have written a later version. */
export const isCurrentScript = (text: string): boolean =>
  text.replaceAll("\r\n", "\n") === script || versionOf(text) > versionOf(script);

export function scriptProblems(text: string | undefined): Diagnostic[] {
  const detail = "The built-in worker takes its claim and records its result with this script.";
  if (text === undefined)
    return [{ summary: `${LEDGER_SCRIPT} is missing`, detail, fix: "Write it.", command: "afk setup" }];
  if (isCurrentScript(text)) return [];
  const summary = `${LEDGER_SCRIPT} is too old for this version of afk, or is damaged or edited`;
  return [{ summary, detail, fix: "Replace it, then commit and push it.", command: "afk setup" }];
}
