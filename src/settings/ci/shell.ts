// As much of the shell's syntax as it takes to tell a script's commands apart.

/** A quoted string, a substitution with at most one more inside it, or an expression of a workflow. */
const OPAQUE = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\{\{.*?\}\}|\$?\((?:[^()]|\([^()]*\))*\)/gs;
const OPENS = /(?:^|[;&|]|\b(?:then|do|else)\s)\s*(?:if|for|while|until|case)\s|(?:^|\s)\{(?:\s|$)|\($/g;
const CLOSES = /(?:^|;)\s*(?:fi|done|esac|\})(?=[\s;]|$)|^\)/g;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const LONGEST_SCRIPT = 20_000;

/** The same text with each of those overwritten, so that the operators that are left are the line's own. */
const masked = (text: string): string => text.replace(OPAQUE, (part) => "_".repeat(part.length));

const occurrences = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Cuts the text wherever the separator stands outside quotes. */
function splitAt(text: string, separator: RegExp): string[] {
  const cuts = [...masked(text).matchAll(separator)];
  const starts = [0, ...cuts.map((cut) => cut.index + cut[0].length)];
  return starts.map((start, index) => text.slice(start, cuts[index]?.index).trim()).filter(Boolean);
}

/** Whether it is one program with its arguments, before which `NAME=value` can stand. */
export const isSimple = (command: string): boolean => !/[$`]/.test(command) && !/[|;&]|^[_!]/.test(masked(command));

/** The commands of a script, in order. A block such as `if` … `fi` is one, and so is a line with `||`. */
export function commandsIn(script: string): string[] {
  if (script.length > LONGEST_SCRIPT) return [`${script.slice(0, 100)}\n…`];
  if (/<<-?\s*['"]?\w/.test(script)) return [script.trim()];
  const text = script
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \t]*#.*$/gm, "")
    .replace(/[ \t]*\\\n\s*/g, " ")
    .replace(/(&&|\|)[ \t]*\n\s*/g, "$1 ");
  const commands: string[] = [];
  let block: string[] = [];
  let depth = 0;
  for (const written of splitAt(text, /\n/g)) {
    const [line = ""] = splitAt(written, /\s#.*/g);
    const bare = masked(line);
    const opened = occurrences(bare, OPENS);
    depth += opened - occurrences(bare, CLOSES);
    block.push(line);
    if (depth > 0) continue;
    const isWhole = block.length > 1 || opened > 0 || bare.includes("||");
    commands.push(...(isWhole ? [block.join("\n")] : splitAt(line, /&&|;/g)));
    [block, depth] = [[], 0];
  }
  return [...commands, block.join("\n")].filter(Boolean);
}

/** What stands inside `( … )`, where that is the whole command. */
export const subshellOf = (command: string): string | undefined =>
  command.startsWith("(") && /^_+$/.test(masked(command)) ? command.slice(1, -1) : undefined;

export const wordsOf = (command: string): string[] =>
  splitAt(command, /\s+/g).map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));

/** The words from the program on, without the variables that are set before it. */
export function programAndArguments(command: string): string[] {
  const words = wordsOf(command);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word) && word !== "env" && word !== "time");
  return start < 0 ? [] : words.slice(start);
}

/** `NAME=value` as a pair. */
export function assignmentIn(word: string): [string, string] | undefined {
  const [, name, value = ""] = word.match(ASSIGNMENT) ?? [];
  return name ? [name, value] : undefined;
}

/** The variables that a command reads and does not set itself. */
export const variablesIn = (command: string): string[] =>
  [...command.replace(/'[^']*'/g, "").matchAll(/\$\{?([A-Za-z_]\w*)/g)]
    .map(([, name = ""]) => name)
    .filter((name) => !new RegExp(`\\b${name}=|\\bfor ${name} `).test(command));
