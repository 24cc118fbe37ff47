import script from "./ledger.sh?raw";

export const LEDGER_SCRIPT = ".claude/afk/ledger.sh";
export const LEDGER_SCRIPT_TEXT = script;

/** Line ends do not count: git on Windows checks the file out with CRLF. */
export const isCurrentScript = (text: string): boolean => text.replaceAll("\r\n", "\n") === script;
