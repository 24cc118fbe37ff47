import { AfkError } from "../core/diagnostics.ts";
import { nearest } from "../core/nearest.ts";
import { type Command, isFlag, signature, spelling, takesValue } from "./command.ts";
import { COMMANDS } from "./table.ts";

export const usageError = (name: string | undefined, summary: string, detail?: string): AfkError =>
  new AfkError({ summary, detail, fix: "See the usage:", command: name ? `afk ${name} --help` : "afk --help" });

/** A dash may also begin a sentence or a number. */
export const isOption = (arg: string): boolean => arg.startsWith("-") && !/^-\d|^[^=]*\s/.test(arg);

const guess = (typed: string, known: string[]): string | undefined =>
  known.find((name) => typed.length > 2 && name.startsWith(typed.toLowerCase())) ?? nearest(typed, known);

export function commandNamed(typed: string): Command {
  const found = COMMANDS.find(({ name }) => name === typed);
  if (found) return found;
  const names = COMMANDS.map(({ name }) => name);
  const meant = COMMANDS.find(({ synonyms }) => synonyms?.includes(typed))?.name ?? guess(typed, names);
  throw usageError(undefined, `Unknown command "${typed}"`, meant && `Did you mean afk ${meant}?`);
}

/** Refuses what yargs would take in silence for something else, and what it would refuse with no suggestion. */
export function checkFlags({ name, parameters }: Command, args: string[]): void {
  const flags = new Map([
    ["--help", false],
    ["-h", false],
    ["--version", false],
  ]);
  for (const [key, parameter] of Object.entries(parameters)) {
    if (isFlag(parameter)) flags.set(`--${spelling(key)}`, takesValue(parameter));
    if (parameter.kind === "switch" && parameter.alias) flags.set(`-${parameter.alias}`, false);
  }

  for (const arg of args) {
    // yargs drops these, and `afk destroy` with no PRD means every PRD.
    if (arg.trim() === "") throw usageError(name, "An argument is empty");
    if (!isOption(arg)) continue;
    const [flag = "", value] = arg.split(/=(.*)/s);
    if (!flags.has(flag)) {
      const word = flag.replace(/^-+/, "");
      const long = [...flags.keys()].filter((known) => known.startsWith("--")).map((known) => known.slice(2));
      const meant = word.length > 1 ? guess(word, long) : undefined;
      throw usageError(name, `afk ${name} has no option ${flag}`, meant && `Did you mean --${meant}?`);
    }
    if (value === "") throw usageError(name, `${flag}= has no value`);
    if (!flags.get(flag) && value !== undefined && value !== "true" && value !== "false") {
      throw usageError(name, `${flag} takes no value`, `Write ${flag} alone to switch it on, or leave it out.`);
    }
  }
}

/** A refusal of yargs, in afk's words. */
export function refusalOf(command: Command, message: string): AfkError {
  const { name } = command;
  const [, key, given, choices] = message.match(/Argument: (\S+), Given: (.*), Choices: (.*)/) ?? [];
  if (key) return usageError(name, `Unknown ${key} ${given}`, `The choices are ${choices}.`);
  if (message.startsWith("Not enough non-option"))
    return usageError(name, `afk ${name} needs ${signature(command).join(" ")}`);
  return usageError(name, "Cannot read the command line", message);
}
