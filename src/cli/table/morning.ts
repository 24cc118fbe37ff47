import { type Command, command, json, offline } from "../command.ts";

/** Seeing how the runs went. */
export const MORNING: Command[] = [
  command({
    name: "status",
    summary: "Show how the runs went, most urgent first",
    about: "Lists every run that is not reconciled or whose PR is still open.",
    parameters: {
      night: { kind: "value", describe: "Only this night, as YYYY-MM-DD" },
      offline,
      json,
    },
    examples: ["afk status", "afk status --night 2027-01-14 --json"],
    load: () => import("../commands/status.ts"),
  }),
];
