import type { Command } from "../command.ts";

/** Runs on this machine. */
export const RUNNING: Command[] = [];
