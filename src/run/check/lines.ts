// A command of several lines: how it is shown, and which of its lines failed.

/** In the temp folder of the command. */
export const NOTE_FILE = "afk-line";

/** As the person wrote them, without the `set -e` that afk puts first. */
export const linesOfCommand = (command: string): string[] => command.replace(/^set -e\n/, "").split("\n");

/** For a place that has room for one line only. */
export const inOneLine = (command: string): string =>
  linesOfCommand(command)
    .filter((line) => /^\s*[^\s#]/.test(line))
    .map(
      (line, index, all) =>
        line.trim().replace(/ *\\$/, "") + (index === all.length - 1 || GOES_ON.test(line) ? "" : ";"),
    )
    .join(" ");

const GOES_ON = /(?:\\|&&|\||\b(?:then|do|else)|\{)\s*$/;
const IS_NO_COMMAND = /^\s*(?:$|#|[{})]|(?:then|do|else|elif|fi|done)\b)/;
/** With these, a line may be text, a pattern or a part of a list, or may ask how the line before it ended. */
const IS_DELICATE = /<<|\$\?|\bcase\b|\(\s*$|`|PIPESTATUS|TMPDIR=/;

const hasOpenQuote = (line: string): boolean =>
  /['"]/.test(line.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?:^|\s)#.*/g, ""));

/**
 * The same command, where each line first writes its index to `NOTE_FILE`. `sh` has no other way to tell which line ended
 * it. A script in which that might change what it does stays as it is.
 */
export function traced(command: string): string {
  const lines = command.split("\n");
  if (lines.length === 1 || lines.some((line) => IS_DELICATE.test(line) || hasOpenQuote(line))) return command;
  const isContinued = (index: number) =>
    /(?:\\|&&|\|)\s*(?:#.*)?$/.test(lines.slice(0, index).findLast((line) => /^\s*[^\s#]/.test(line)) ?? "");
  const note = (index: number) => `{ echo ${index} >"$TMPDIR/${NOTE_FILE}" || :; } 2>/dev/null; `;
  return lines
    .map((line, index) => (IS_NO_COMMAND.test(line) || isContinued(index) ? line : note(index) + line))
    .join("\n");
}

/** The line that a traced command noted last, with those that continue it. The code under test could have written `noted`. */
export function lineNoted(command: string, noted: string | undefined): string | undefined {
  const lines = command.split("\n");
  if (lines.length === 1) return command;
  const rest = /^\d+\n$/.test(noted ?? "") ? lines.slice(Number(noted)) : [];
  const last = rest.findIndex((line) => !/(?:\\|&&|\|)\s*$/.test(line));
  return inOneLine(rest.slice(0, last + 1).join("\n")) || undefined;
}
