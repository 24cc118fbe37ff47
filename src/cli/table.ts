import type { Command, ValueOf } from "./command.ts";
import { BOOKING } from "./table/booking.ts";
import { RESULTS } from "./table/results.ts";
import { SETTING_UP } from "./table/setting-up.ts";

/** As the help lists them, beneath the commands of an ordinary day. */
export const GROUPS: [title: string, commands: Command[]][] = [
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
