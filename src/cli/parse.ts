import yargs, { type Argv } from "yargs";
import { version } from "../../package.json";
import { type Command, type Parameter, signature, spelling, takesValue } from "./command.ts";
import { helpOf, overview } from "./help.ts";
import { checkFlags, commandNamed, isOption, refusalOf, usageError } from "./mistakes.ts";
import { COMMANDS } from "./table.ts";

/** A command to run, or the help or version to print. */
type Invocation = { run(): Promise<number> } | { text: string };

/** yargs takes whatever starts with a dash for an option, so text such as "- use billing" is given this prefix first. */
const SHIELD = "\0";
const shielded = (arg: string): string => (arg.startsWith("-") && !isOption(arg) ? SHIELD + arg : arg);
const bare = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(bare) : typeof value === "string" ? value.replace(SHIELD, "") : value;

const last = (value: string | string[]) => (Array.isArray(value) ? value.at(-1) : value);
const all = (value: string | string[]) => [value].flat();

function declare(parser: Argv, name: string, { kind, ...settings }: Parameter): void {
  if (kind === "switch") parser.option(name, { ...settings, type: "boolean" });
  else if (kind === "value") parser.option(name, { ...settings, type: "string", requiresArg: true, coerce: last });
  else if (kind === "values") parser.option(name, { ...settings, type: "string", requiresArg: true, coerce: all });
  else parser.positional(name, { ...settings, type: "string" });
}

/** What a command receives for a parameter that was not given. */
const ABSENT: Partial<Record<Parameter["kind"], unknown>> = { switch: false, many: [], values: [] };

function optionsOf(command: Command, args: string[]): object {
  const parameters = Object.entries(command.parameters);
  const argv: Record<string, unknown> = yargs(args.map(shielded))
    .locale("en")
    .parserConfiguration({ "camel-case-expansion": false, "boolean-negation": false, "dot-notation": false })
    .help(false)
    .version(false)
    .strict()
    .command(["$0", ...signature(command)].join(" "), false, (parser) => {
      for (const [key, parameter] of parameters) declare(parser, spelling(key), parameter);
    })
    .fail((message) => {
      throw refusalOf(command, message);
    })
    .parseSync();
  return Object.fromEntries(parameters.map(([key, { kind }]) => [key, bare(argv[spelling(key)]) ?? ABSENT[kind]]));
}

const needsValue = (arg: string | undefined): boolean =>
  COMMANDS.some(({ parameters }) =>
    Object.entries(parameters).some(([key, parameter]) => takesValue(parameter) && arg === `--${spelling(key)}`),
  );

/** Whether it is neither an option nor an option's value. */
const isWord = (arg: string, at: number, args: string[]): boolean => !isOption(arg) && !needsValue(args[at - 1]);

function parseCommand(command: Command, args: string[]): Invocation {
  checkFlags(command, args);
  const wantsHelp = args.some((arg) => /^(--help|-h)(=|$)/.test(arg)) || args.filter(isWord).join(" ") === "help";
  if (wantsHelp) return { text: helpOf(command).join("\n") };
  if (args.includes("--version")) return { text: version };
  const unfilled = args.find((arg, at) => needsValue(arg) && isOption(args[at + 1] ?? "--"));
  if (unfilled) throw usageError(command.name, `${unfilled} has no value`);
  const options = optionsOf(command, args);
  return { run: () => command.run(options) };
}

/** Whatever follows `--` is text. */
function withoutEndMark(args: string[]): string[] {
  const end = args.indexOf("--");
  return end < 0
    ? args
    : [...args.slice(0, end), ...args.slice(end + 1).map((arg) => (arg.trim() ? SHIELD + arg : arg))];
}

export function parse(typed: string[]): Invocation {
  const args = withoutEndMark(typed);
  const at = args.findIndex(isWord);
  const name = args[at];
  if (name === "help") return parse([...args.toSpliced(at, 1), "--help"]);
  if (name !== undefined) return parseCommand(commandNamed(name.replace(SHIELD, "")), args.toSpliced(at, 1));
  if (args.length === 0 || args.includes("--help") || args.includes("-h")) return { text: overview().join("\n") };
  if (args.some((arg) => /^(--version|-v|-V)$/.test(arg))) return { text: version };
  throw usageError(undefined, `No command is given with ${args.join(" ")}`);
}
