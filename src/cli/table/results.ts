import { runnersWhere } from "../../runners/index.ts";
import { command, json, offline } from "../command.ts";

/** Seeing how the runs went, and carrying them out. */
export const RESULTS = [
  command({
    name: "status",
    summary: "Show what to do about each run, most urgent first",
    about: "Lists every run that is not reconciled or still needs something, each with its next command.",
    parameters: {
      prd: { kind: "optional", describe: "Show this PRD's latest run in full" },
      night: { kind: "value", takes: "date", describe: "Only this night: a date, yesterday, tonight or a weekday" },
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
      since: { kind: "value", takes: "when", describe: "How far back: 30d (the default), 8w, 1y or a date" },
      html: { kind: "value", takes: "path", describe: "Write the page to this file" },
      offline,
      json,
    },
    examples: ["afk report", "afk report --since 1y --json", "afk report --html ~/night.html"],
    load: () => import("../commands/report.ts"),
  }),
  command({
    name: "check",
    summary: "Find out whether the open PRs pass together",
    about: "Merges them into the base in a throwaway clone, and runs the check. It changes no PR.",
    parameters: { prds: { kind: "many", describe: "Whose PRs to merge (default: all that are open)" }, json },
    examples: ["afk check", "afk check 023 041"],
    load: () => import("../commands/check.ts"),
  }),
  command({
    name: "logs",
    summary: "Show what a PRD's latest run did",
    about: "Prints the run's readable log, for a local run or a routine.",
    synonyms: ["log", "tail"],
    parameters: {
      prd: { kind: "required", describe: "The PRD's id" },
      follow: { kind: "switch", alias: "f", describe: "Go on until the run ends" },
    },
    examples: ["afk logs 023", "afk logs 023 --follow"],
    load: () => import("../commands/logs.ts"),
  }),
  command({
    name: "work",
    summary: "Wait for this repo's local bookings and run them",
    about: "apply starts it in the background. Run it by hand after a reboot, or under a service manager.",
    synonyms: ["daemon", "resume"],
    parameters: {
      only: { kind: "value", takes: "booking", describe: "Do what is due for one booking (local_…), then exit" },
      background: { kind: "switch", hidden: true, describe: "Take over from the one in the background" },
    },
    examples: ["afk work"],
    load: () => import("../commands/work.ts"),
  }),
  command({
    name: "job",
    summary: "Do one part of a job, on a runner's own machine",
    about: "The workflow that afk setup writes calls it. It is not for use by hand.",
    parameters: {
      runner: { kind: "required", describe: `The runner: ${runnersWhere(({ job }) => job).join(" or ")}` },
      part: { kind: "required", describe: "The part of its job" },
    },
    examples: ["afk job actions tick"],
    load: () => import("../commands/job.ts"),
  }),
];
