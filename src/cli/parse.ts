import yargs, { type Argv } from "yargs";
import { version } from "../../package.json";
import { screenWidth } from "../views/layout.ts";
import { type Command, isFlag, type Parameter, spelling, takesValue } from "./command.ts";
import { checkFlags, commandNamed, isOption, usageError } from "./mistakes.ts";
import { COMMANDS, overview } from "./table.ts";

// yargs has this method, and its published types do not.
declare module "yargs" {
  interface Argv<T> {
    usageConfiguration(settings: { "hide-types": boolean }): Argv<T>;
  }
}

/** A command to run, or the help or version to print. */
export type Invocation = { run(): Promise<number> } | { text: string };

/** yargs takes whatever starts with a dash for an option, so text such as "- use billing" passes it behind this. */
const SHIELD = "\0";
const shielded = (arg: string): string => (arg.startsWith("-") && !isOption(arg) ? SHIELD + arg : arg);
const bare = (value: unknown): unknown =>
  Array.isArray(value) ? value.map(bare) : typeof value === "string" ? value.replace(SHIELD, "") : value;

const last = (value: string | string[]) => (Array.isArray(value) ? value.at(-1) : value);
const all = (value: string | string[]) => [value].flat();

function signature({ name, parameters }: Command): string {
  const positionals = Object.entries(parameters).flatMap(([key, parameter]) => {
    if (isFlag(parameter)) return [];
    if (parameter.kind === "required") return `<${spelling(key)}>`;
    return `[${spelling(key)}${parameter.kind === "many" ? ".." : ""}]`;
  });
  return [name, ...positionals].join(" ");
}

function declare(parser: Argv, name: string, { kind, ...settings }: Parameter): void {
  if (kind === "switch") parser.option(name, { ...settings, type: "boolean" });
  else if (kind === "value") parser.option(name, { ...settings, type: "string", requiresArg: true, coerce: last });
  else if (kind === "values") parser.option(name, { ...settings, type: "string", requiresArg: true, coerce: all });
  else parser.positional(name, { ...settings, type: "string" });
}

function describe(parser: Argv, command: Command): void {
  parser.usage(`Usage: afk ${signature(command)} [options]\n\n${command.summary}.\n${command.about}`);
  for (const [key, parameter] of Object.entries(command.parameters)) declare(parser, spelling(key), parameter);
  parser.help("help", "Show this help").alias("help", "h").version(version).hide("version");
  for (const example of command.examples) parser.example(example, "");
}

function optionsOf({ parameters }: Command, argv: Record<string, unknown>): object {
  const absent: Partial<Record<Parameter["kind"], unknown>> = { switch: false, many: [], values: [] };
  return Object.fromEntries(
    Object.entries(parameters).map(([key, { kind }]) => [key, bare(argv[spelling(key)]) ?? absent[kind]]),
  );
}

/** yargs renders the help of every command that it runs, except the default one, so this is the default one. */
function parseCommand(command: Command, args: string[]): Invocation {
  let request: Invocation | undefined;
  let refusal: Error | undefined;
  const parser = yargs()
    .scriptName("afk")
    .locale("en")
    .parserConfiguration({ "camel-case-expansion": false, "boolean-negation": false, "dot-notation": false })
    .usageConfiguration({ "hide-types": true })
    .help(false)
    .version(false)
    .wrap(screenWidth())
    .strict();
  const wantsHelp = args.some((arg) => /^(--help|-h)\b/.test(arg)) || args.at(-1) === "help";
  parser
    .command(
      signature(wantsHelp ? command : { ...command, name: "$0" }),
      command.summary,
      (inner) => describe(inner, command),
      (argv) => {
        request = { run: () => command.run(optionsOf(command, argv)) };
      },
    )
    .parseSync([...(wantsHelp ? [command.name] : []), ...args.map(shielded)], {}, (error, _argv, text) => {
      refusal = error;
      request ??= { text };
    });

  const { name } = command;
  const [, key, given, choices] = refusal?.message.match(/Argument: (\S+), Given: (.*), Choices: (.*)/) ?? [];
  if (key) throw usageError(name, `Unknown ${key} ${given}`, `The choices are ${choices}.`);
  if (refusal?.message.startsWith("Not enough non-option"))
    throw usageError(name, signature(command).replace(name, `afk ${name} needs`));
  const bare = refusal?.message.match(/^Not enough arguments following: (\S+)/)?.[1];
  if (bare) throw usageError(name, `--${bare} has no value`);
  if (refusal || !request) throw usageError(name, "Cannot read the command line", refusal?.message);
  return request;
}

/** The first word that is neither an option nor an option's value. */
function placeOfCommand(args: string[]): number {
  const needsValue = (arg: string | undefined): boolean =>
    COMMANDS.some(({ parameters }) =>
      Object.entries(parameters).some(([key, parameter]) => takesValue(parameter) && arg === `--${spelling(key)}`),
    );
  return args.findIndex((arg, at) => !isOption(arg) && !(at > 0 && needsValue(args[at - 1])));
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
  const at = placeOfCommand(args);
  const name = args[at];
  if (name === "help") return parse([...args.toSpliced(at, 1), "--help"]);
  if (name !== undefined) {
    const [command, rest] = [commandNamed(name.replace(SHIELD, "")), args.toSpliced(at, 1)];
    checkFlags(command, rest);
    return parseCommand(command, rest);
  }
  if (args.length === 0 || args.includes("--help") || args.includes("-h")) return { text: overview().join("\n") };
  if (args.some((arg) => /^(--version|-v|-V)$/.test(arg))) return { text: version };
  throw usageError(undefined, `No command is given with ${args.join(" ")}`);
}
