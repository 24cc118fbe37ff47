// A command of several lines: how it is shown, and which of its lines failed.

/** In the temp folder of the command. */
export const NOTE_FILE = "afk-line";

/** As the person wrote them, without the `set -e` that afk puts first. */
export const linesOfCommand = (command: string): string[] => command.replace(/^set -e\n/, "").split("\n");

/** An escaped character or a quoted text, in which a `#` starts no comment, or else a comment. */
const QUOTED_OR_COMMENT = /(\\.|'[^']*'|"(?:\\.|[^"\\])*")|(?:^|[ \t])#.*/gm;

const uncommentedLines = (command: string): string[] => command.replace(QUOTED_OR_COMMENT, "$1").split("\n");

/**
 * For a place that has room for one line only. It ends as the command does: plain lines are joined by `&&`, and those of
 * any other script by `;`. A delicate script could mean something else in one line, so its line ends are shown.
 */
export function inOneLine(command: string): string {
  if (isDelicate(command)) return command.replaceAll("\n", " ⏎ ");
  const isPlain = !uncommentedLines(command).some((line) => IS_CONDITION.test(line) || CANNOT_BE_CHAINED.test(line));
  const separator = isPlain ? " &&" : ";";
  const takesNone = (line: string) => GOES_ON.test(line) || /&\s*$/.test(line);
  return uncommentedLines(isPlain ? command.replace(/^set -e\n/, "") : asRun(command))
    .filter((line) => line.trim())
    .map(
      (line, index, all) =>
        line.trim().replace(/ *\\$/, "") + (index === all.length - 1 || takesNone(line) ? "" : separator),
    )
    .join(" ");
}

/** Between `&&`s, such a line would mean something else: `a && b || c` also runs `c` where `a` fails. */
const CANNOT_BE_CHAINED = /;|\|\||^\s*set \+|(?:\{|[^&]&)\s*$/;
const GOES_ON = /(?:\\|&&|\||\b(?:then|do|else)|\{)\s*$/;
const IS_NO_COMMAND = /^\s*(?:$|#|[{})]|(?:then|do|else|elif|fi|done)\b)/;
/** With these, a line may be text, a pattern or a part of a list, or may ask how the line before it ended. */
const IS_DELICATE = /<<|\$\?|\bcase\b|\(\s*$|`|PIPESTATUS|TMPDIR=/;

const hasOpenQuote = (line: string): boolean => /['"]/.test(line.replace(QUOTED_OR_COMMENT, ""));
const isDelicate = (command: string): boolean =>
  command.split("\n").some((line) => IS_DELICATE.test(line) || hasOpenQuote(line));

/** A condition, such as `[ -f .env ] && . ./.env` or `grep -q TODO x && exit 1`, is meant to fail at times. */
const IS_CONDITION = /^\s*(?:\[|(?:test|command -v|which|if|elif|while|until|for)\s)|&&\s*(?:exit|false|\{)/;
/** `set -e` goes on after `lint && test` where the lint fails, and after `! grep TODO`. */
const slipsThrough = (line: string): boolean =>
  /&&|^\s*!/.test(line) && !IS_CONDITION.test(line) && !GOES_ON.test(line);

/**
 * The script that afk runs for a command, in which `(exit $?)` repeats a failure that would slip through. `note` gives
 * what goes before a line. A script that these might break stays as it is.
 */
export function asRun(command: string, note = (_index: number) => ""): string {
  const lines = command.split("\n");
  if (lines.length === 1 || isDelicate(command)) return command;
  const isContinued = (index: number) =>
    /(?:\\|&&|\|)\s*(?:#.*)?$/.test(lines.slice(0, index).findLast((line) => /^\s*[^\s#]/.test(line)) ?? "");
  let whole = "";
  return lines
    .map((line, index) => {
      if (IS_NO_COMMAND.test(line)) return line;
      whole = isContinued(index) ? `${whole} ${line}` : line;
      const after = index < lines.length - 1 && !isContinued(index + 1) && slipsThrough(whole) ? "\n(exit $?)" : "";
      return (isContinued(index) ? "" : note(index)) + line + after;
    })
    .join("\n");
}

/** Each line first writes its index to `NOTE_FILE`. `sh` has no other way to tell which line ended a script. */
export const traced = (command: string): string =>
  asRun(command, (index) => `{ echo ${index} >"$TMPDIR/${NOTE_FILE}" || :; } 2>/dev/null; `);

/** The line that a traced command noted last, with those that continue it. The code under test could have written `noted`. */
export function lineNoted(command: string, noted: string | undefined): string | undefined {
  const lines = uncommentedLines(command);
  if (lines.length === 1) return command;
  const rest = /^\d+\n$/.test(noted ?? "") ? lines.slice(Number(noted)) : [];
  const last = rest.findIndex((line) => !/(?:\\|&&|\|)\s*$/.test(line));
  return inOneLine(rest.slice(0, last + 1).join("\n")) || undefined;
}
