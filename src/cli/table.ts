import type { Command } from "./command.ts";
import { BOOKING } from "./table/booking.ts";
import { CHOOSING } from "./table/choosing.ts";
import { MORNING } from "./table/morning.ts";
import { RUNNING } from "./table/running.ts";
import { SETTING_UP } from "./table/setting-up.ts";

/** A command's code is loaded only when it runs. */
export const COMMANDS: Command[] = [...CHOOSING, ...BOOKING, ...MORNING, ...RUNNING, ...SETTING_UP];
