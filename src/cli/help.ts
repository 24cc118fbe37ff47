// What `afk --help` and `afk <command> --help` print.
import { definitions, indent, sections, wrap } from "../views/layout.ts";
import { type Command, isFlag, type Parameter, signature, spelling } from "./command.ts";
import { COMMANDS, GROUPS } from "./table.ts";

const EVERY_DAY = ["init", "plan", "apply", "status", "run", "answer"];

const titled = (title: string, lines: string[]): string[] => (lines.length > 0 ? [`${title}:`, ...lines] : []);

export function overview(): string[] {
  const width = Math.max(...COMMANDS.map(({ name }) => name.length));
  const lineOf = ({ name, summary }: Command) => wrap(summary, `  afk ${name.padEnd(width)}  `);
  const daily = EVERY_DAY.flatMap((name) => COMMANDS.filter((command) => command.name === name));
  const isRare = (command: Command) => !daily.includes(command);
  return sections(
    ["Usage: afk <command> [options]"],
    wrap("Book a night of unattended coding, and wake up to pull requests."),
    titled("Every day", daily.flatMap(lineOf)),
    ...GROUPS.map(([title, commands]) => titled(title, commands.filter(isRare).flatMap(lineOf))),
    wrap(
      "In a new repo, start with `afk setup`.\n`afk <command> --help` shows its options, and `afk --version` the version.",
    ),
  );
}

/** Such as `-y, --auto-approve` or `--file <path>`. */
function flagName(key: string, parameter: Parameter): string {
  const alias = "alias" in parameter ? `-${parameter.alias}, ` : "    ";
  return `${alias}--${spelling(key)}${"takes" in parameter ? ` <${parameter.takes}>` : ""}`;
}

export function helpOf(command: Command): string[] {
  const shown = Object.entries(command.parameters).filter(([, parameter]) => !("hidden" in parameter));
  const flags = shown.filter(([, parameter]) => isFlag(parameter));
  const positionals = shown.filter(([, parameter]) => !isFlag(parameter));
  return sections(
    [`Usage: ${["afk", command.name, ...signature(command)].join(" ")} [options]`],
    wrap(`${command.summary}.\n${command.about}`),
    titled("Positionals", definitions(positionals.map(([key, { describe }]) => [spelling(key), describe]))),
    titled(
      "Options",
      definitions([
        ...flags.map(([key, flag]) => [flagName(key, flag), flag.describe]),
        ["-h, --help", "Show this help"],
      ]),
    ),
    titled("Examples", indent([...command.examples])),
  );
}
