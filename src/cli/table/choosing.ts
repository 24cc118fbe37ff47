import { approvedAnyway, command, json, offline } from "../command.ts";

/** Choosing the work. */
export const CHOOSING = [
  command({
    name: "queue",
    summary: "List the PRDs that can be booked",
    about: "Shows each PRD's ready slices, and warns of what may spoil its run.",
    synonyms: ["list", "ls"],
    parameters: {
      all: { kind: "switch", describe: "Add the other PRDs, each with its reason" },
      offline,
      json,
    },
    examples: ["afk queue", "afk queue --all --offline"],
    load: () => import("../commands/queue.ts"),
  }),
  command({
    name: "init",
    summary: "Write tonight.afk.yaml from the queue",
    about: "Every queueable PRD gets a commented-out line. Delete a # to choose it.",
    parameters: {
      prds: { kind: "many", describe: "PRDs to select, in priority order" },
      all: { kind: "switch", describe: "Select every PRD that is fit to run" },
      force: { kind: "switch", describe: "Replace a file that is already for tonight" },
      night: { kind: "value", describe: "The evening: YYYY-MM-DD, tomorrow or a weekday" },
      nights: { kind: "value", describe: "How many nights the PRDs may fill, up to 7" },
      window: { kind: "value", describe: "When runs may take place (default: 20:00-08:00)" },
      timezone: { kind: "value", describe: "An IANA zone (default: this machine's)" },
      json,
      autoApprove: approvedAnyway,
    },
    examples: ["afk init", "afk init 041 023 --window 22:00-07:00", "afk init --all --night friday --nights 3"],
    load: () => import("../commands/init.ts"),
  }),
  command({
    name: "ask",
    summary: "Find tonight's questions while you are awake",
    about: "An agent reads each selected PRD beside the code. Your answers go into the PRD's note in tonight.afk.yaml.",
    parameters: { prds: { kind: "many", describe: "PRDs to read (default: the selected ones)" } },
    examples: ["afk ask", "afk ask 023"],
    load: () => import("../commands/ask.ts"),
  }),
];
