import { command, json } from "../command.ts";

/** Runs on this machine. */
export const RUNNING = [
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
      only: { kind: "value", describe: "Do what is due for one booking (local_…), then exit" },
      background: { kind: "switch", hidden: true, describe: "Take over from the one in the background" },
    },
    examples: ["afk work"],
    load: () => import("../commands/work.ts"),
  }),
];
