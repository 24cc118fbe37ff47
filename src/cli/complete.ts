import { isFlag, spelling, takesValue } from "./command.ts";
import { COMMANDS } from "./table.ts";

type Completion = [word: string, description?: string];

function candidates([, name, ...rest]: string[]): Completion[] {
  if (rest.length === 0) return COMMANDS.map((command) => [command.name, command.summary]);
  const parameters = Object.entries(COMMANDS.find((command) => command.name === name)?.parameters ?? {});
  const flags = parameters.filter(([, parameter]) => isFlag(parameter) && !("hidden" in parameter));
  if (rest.at(-1)?.startsWith("-")) {
    return [...flags.map(([key, { describe }]): Completion => [`--${spelling(key)}`, describe]), ["--help"]];
  }
  const [, expected] =
    flags.find(([key, parameter]) => takesValue(parameter) && rest.at(-2) === `--${spelling(key)}`) ??
    parameters.find(([, parameter]) => !isFlag(parameter)) ??
    [];
  return expected && "choices" in expected ? (expected.choices ?? []).map((choice) => [choice]) : [];
}

/**
 * Answers the completion script for the last of `words`. With no answer the shell offers files, which yargs' own
 * answer would crowd out with options after `--file` and `apply`.
 */
export const complete = (words: string[], shell: string | undefined): string[] =>
  candidates(words)
    .filter(([word]) => word.startsWith(words.at(-1) ?? ""))
    .map(([word, description]) => (description && shell?.includes("zsh") ? `${word}:${description}` : word));
