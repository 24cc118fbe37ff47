import { wrap } from "../views/layout.ts";
import type { Command, ValueOf } from "./command.ts";
import { BOOKING } from "./table/booking.ts";
import { RESULTS } from "./table/results.ts";
import { SETTING_UP } from "./table/setting-up.ts";

/** As the help lists them, beneath the commands of an ordinary day. */
const GROUPS: [title: string, commands: Command[]][] = [
  ["Bookings", BOOKING],
  ["Runs and results", RESULTS],
  ["Setting up", SETTING_UP],
];

/** A command's code is loaded only when it runs. */
export const COMMANDS: Command[] = GROUPS.flatMap(([, commands]) => commands);

type DeclaredCommand = (typeof BOOKING | typeof RESULTS | typeof SETTING_UP)[number];
type ValuesOf<Parameters extends Command["parameters"]> = { [Key in keyof Parameters]: ValueOf<Parameters[Key]> };

/** The options that the command of this name receives, by its entry in the table. */
export type OptionsOf<Name> = ValuesOf<Extract<DeclaredCommand, { name: Name }>["parameters"]>;

const EVERY_DAY = ["init", "plan", "apply", "status", "run", "answer"];

/** What `afk --help` prints. */
export function overview(): string[] {
  const width = Math.max(...COMMANDS.map(({ name }) => name.length));
  const group = (title: string, commands: Command[]): string[] =>
    commands.length === 0
      ? []
      : ["", `${title}:`, ...commands.flatMap(({ name, summary }) => wrap(summary, `  afk ${name.padEnd(width)}  `))];
  const isRare = ({ name }: Command): boolean => !EVERY_DAY.includes(name);
  return [
    "Usage: afk <command> [options]",
    "",
    ...wrap("Book a night of unattended coding, and wake up to pull requests."),
    ...group(
      "Every day",
      EVERY_DAY.flatMap((name) => COMMANDS.filter((command) => command.name === name)),
    ),
    ...GROUPS.flatMap(([title, commands]) => group(title, commands.filter(isRare))),
    "",
    ...wrap("In a new repo, start with `afk setup`."),
    ...wrap("`afk <command> --help` shows its options, and `afk --version` the version."),
  ];
}
