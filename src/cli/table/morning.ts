import { command, json, offline } from "../command.ts";

/** Seeing how the runs went. */
export const MORNING = [
  command({
    name: "status",
    summary: "Show what to do about each run, most urgent first",
    about: "Lists every run that is not reconciled or still needs something, each with its next command.",
    parameters: {
      prd: { kind: "optional", describe: "Show this PRD's latest run in full" },
      night: { kind: "value", describe: "Only this night: a date, yesterday, tonight or a weekday" },
      watch: { kind: "switch", alias: "w", describe: "Follow the night until it is over" },
      offline,
      json,
    },
    examples: ["afk status", "afk status 023", "afk status --watch", "afk status --night 2027-01-14 --json"],
    load: () => import("../commands/status.ts"),
  }),
  command({
    name: "report",
    summary: "Count the runs, PRs, halts and cost of the last nights",
    about: "Tells whether the nights pay. With --html it also writes one page for a phone or a desk.",
    synonyms: ["stats", "history"],
    parameters: {
      since: { kind: "value", describe: "How far back: 30d (the default), 8w, 1y or a date" },
      html: { kind: "value", describe: "Write the page to this file" },
      offline,
      json,
    },
    examples: ["afk report", "afk report --since 1y --json", "afk report --html ~/night.html"],
    load: () => import("../commands/report.ts"),
  }),
];
