import { type Command, command, type Parameter } from "./command.ts";

const json: Parameter = { kind: "switch", describe: "Print one JSON document" };
const offline: Parameter = { kind: "switch", describe: "Use no network, and say what is left unchecked" };
const autoApprove: Parameter = { kind: "switch", alias: "y", describe: "Go ahead without asking" };
const file: Parameter = { kind: "value", describe: "The selection file (default: tonight.afk.yaml)" };
/** For commands that need no approval, so that a script can pass -y to whatever changes things. */
const approvedAnyway: Parameter = { ...autoApprove, hidden: true };

/** In the order of an evening and a morning. A command's code is loaded only when it runs. */
export const COMMANDS: Command[] = [
  command({
    name: "queue",
    summary: "List the PRDs that can be booked",
    about: "Shows each PRD's ready slices, and warns where its worker would refuse or halt.",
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
      all: { kind: "switch", describe: "Select every PRD that its worker can run" },
      force: { kind: "switch", describe: "Replace a file that is already for tonight" },
      night: { kind: "value", describe: "The evening's date, as YYYY-MM-DD" },
      window: { kind: "value", describe: "When workers may run (default: 20:00-08:00)" },
      timezone: { kind: "value", describe: "An IANA zone (default: this machine's)" },
      json,
      autoApprove: approvedAnyway,
    },
    examples: ["afk init", "afk init 041 023 --window 22:00-07:00"],
    load: () => import("../commands/init.ts"),
  }),
  command({
    name: "plan",
    summary: "Show what apply would do",
    about: "Runs the pre-flight checks, then shows the timetable. It changes nothing.",
    synonyms: ["diff", "preview"],
    parameters: {
      file,
      out: { kind: "value", describe: "Save the plan to this file, for afk apply" },
      diff: { kind: "switch", describe: "Add the file edits and the workers' prompts" },
      detailedExitcode: { kind: "switch", describe: "Exit 2 where there are changes" },
      offline,
      json,
    },
    examples: ["afk plan --diff", "afk plan --out plans/reviewed.afk.json"],
    load: () => import("../commands/plan.ts"),
  }),
  command({
    name: "apply",
    summary: "Book the night",
    about: "Plans, asks, then books each PRD in order. Running it again is always safe.",
    synonyms: ["book", "schedule", "run"],
    parameters: {
      savedPlan: { kind: "optional", describe: "A file from afk plan --out" },
      file,
      autoApprove,
      json,
    },
    examples: ["afk apply", "afk apply plans/reviewed.afk.json --auto-approve"],
    load: () => import("../commands/apply.ts"),
  }),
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
  command({
    name: "reconcile",
    summary: "Bring the results into the tracker",
    about: "Shows its edits, asks, then records each finished run and frees its PRD.",
    synonyms: ["sync"],
    parameters: { autoApprove, json },
    examples: ["git pull && afk reconcile"],
    load: () => import("../commands/reconcile.ts"),
  }),
  command({
    name: "destroy",
    summary: "Cancel bookings that have not started",
    about: "Switches each routine off and gives its PRD back to the queue.",
    synonyms: ["cancel", "delete", "rm"],
    parameters: {
      prds: { kind: "many", describe: "PRDs to cancel (default: all of yours)" },
      autoApprove,
      json,
    },
    examples: ["afk destroy", "afk destroy 023"],
    load: () => import("../commands/destroy.ts"),
  }),
  command({
    name: "release",
    summary: "Free a PRD whatever its state",
    about: "For a PRD that a dead worker still holds. What the worker wrote stays.",
    synonyms: ["free", "unlock"],
    parameters: { prd: { kind: "required", describe: "The PRD to free" }, autoApprove, json },
    examples: ["afk release 023"],
    load: () => import("../commands/release.ts"),
  }),
  command({
    name: "import",
    summary: "Book a PRD on a routine made elsewhere",
    about: "Claims the PRD and writes its ledger entry, at the routine's own time.",
    parameters: {
      prd: { kind: "required", describe: "The PRD to book" },
      routine: { kind: "required", describe: "The routine's id" },
      slot: { kind: "value", describe: "The routine's time, where the service cannot be asked" },
      json,
      autoApprove: approvedAnyway,
    },
    examples: ["afk import 023 trig_01AB", "afk import 023 trig_01AB --slot 2027-01-15T01:07:00Z"],
    load: () => import("../commands/import.ts"),
  }),
  command({
    name: "setup",
    summary: "Write the files that a repo needs",
    about: "Keeps what exists, and says what to commit and push.",
    parameters: {
      environment: { kind: "value", describe: "The id of the cloud environment that workers run in" },
      worker: {
        kind: "value",
        choices: ["builtin", "afk-worker"],
        describe: "Who does the coding: builtin or afk-worker",
      },
      tracker: { kind: "value", choices: ["markdown", "github"], describe: "Where the PRDs are: markdown or github" },
      autoApprove: approvedAnyway,
    },
    examples: ["afk setup", "afk setup --environment env_xxxx --worker builtin"],
    load: () => import("../commands/setup.ts"),
  }),
  command({
    name: "doctor",
    summary: "Run every pre-flight check",
    about: "Shows each check as passed or failed, with its fix.",
    synonyms: ["check", "validate"],
    parameters: {
      live: { kind: "switch", describe: "Also create, arm and disarm a test routine" },
      autoApprove,
      json,
    },
    examples: ["afk doctor", "afk doctor --live"],
    load: () => import("../commands/doctor.ts"),
  }),
  command({
    name: "completion",
    summary: "Print a shell completion script",
    about: "Load it from ~/.bashrc, or from ~/.zshrc after compinit.",
    parameters: { shell: { kind: "optional", choices: ["bash", "zsh"], describe: "bash or zsh (default: $SHELL)" } },
    examples: ["afk completion bash >> ~/.bashrc", "afk completion zsh >> ~/.zshrc"],
    load: () => import("../commands/completion.ts"),
  }),
];
