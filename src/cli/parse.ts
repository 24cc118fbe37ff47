import yargs, { type Argv } from "yargs";
import { version } from "../../package.json";
import { screenWidth } from "../views/layout.ts";
import { type Command, isFlag, type Parameter, spelling } from "./command.ts";
import { checkFlags, commandNamed, usageError } from "./mistakes.ts";
import { COMMANDS } from "./table.ts";

// yargs has this method, and its published types do not.
declare module "yargs" {
  interface Argv<T> {
    usageConfiguration(settings: { "hide-types": boolean }): Argv<T>;
  }
}

/** A command to run, or the help or version to print. */
export type Request = { run(): Promise<number> } | { text: string };

const last = (value: string | string[]) => (Array.isArray(value) ? value.at(-1) : value);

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
  else parser.positional(name, { ...settings, type: "string" });
}

function describe(parser: Argv, command: Command): void {
  parser.usage(`Usage: afk ${signature(command)} [options]\n\n${command.summary}.\n${command.about}`);
  for (const [key, parameter] of Object.entries(command.parameters)) declare(parser, spelling(key), parameter);
  for (const example of command.examples) parser.example(example, "");
}

function optionsOf({ parameters }: Command, argv: Record<string, unknown>): object {
  const absent: Partial<Record<Parameter["kind"], unknown>> = { switch: false, many: [] };
  return Object.fromEntries(
    Object.entries(parameters).map(([key, { kind }]) => [key, argv[spelling(key)] ?? absent[kind]]),
  );
}

function parserFor(only: Command | undefined, choose: (request: Request) => void): Argv {
  const parser = yargs()
    .scriptName("afk")
    .locale("en")
    .parserConfiguration({ "camel-case-expansion": false, "boolean-negation": false, "dot-notation": false })
    .usageConfiguration({ "hide-types": true })
    .usage("Usage: afk <command> [options]\n\nPlan and book a night of unattended Claude Code work.")
    .example("afk init && afk plan && afk apply", "")
    .example("afk status && afk reconcile", "")
    .example("afk plan --help", "")
    .help("help", "Show this help")
    .alias("help", "h")
    .version("version", "Show the version", version)
    .wrap(screenWidth())
    .strict();
  for (const command of only ? [only] : COMMANDS) {
    parser.command(
      only ? signature({ ...command, name: "$0" }) : signature(command),
      command.summary,
      (inner) => describe(inner, command),
      (argv) => choose({ run: () => command.run(optionsOf(command, argv)) }),
    );
  }
  return parser;
}

/** The arguments with their command first, which is where yargs looks for it. */
function checked(args: string[]): string[] {
  if (args.length === 0 || args[0] === "help") return checked([...args.slice(1), "--help"]);
  const at = args.findIndex((arg) => !arg.startsWith("-"));
  const name = args[at];
  if (name === undefined) return args;
  const rest = args.toSpliced(at, 1);
  checkFlags(commandNamed(name), rest);
  return [name, ...rest];
}

export function parse(typed: string[]): Request {
  const args = checked(typed);
  const name = args[0]?.startsWith("-") ? undefined : args[0];
  let request: Request | undefined;
  let refusal: Error | undefined;
  // yargs renders the help of every command that it runs, except the default one.
  const only = name && !args.some((arg) => /^(--help|-h)\b/.test(arg)) ? commandNamed(name) : undefined;
  parserFor(only, (chosen) => {
    request = chosen;
  }).parseSync(only ? args.slice(1) : args, {}, (error, _argv, text) => {
    refusal = error;
    request ??= { text };
  });
  if (name && refusal?.message.startsWith("Not enough non-option")) {
    throw usageError(name, signature(commandNamed(name)).replace(name, `afk ${name} needs`));
  }
  if (refusal || !request) throw usageError(name, "Cannot read the command line", refusal?.message);
  return request;
}
