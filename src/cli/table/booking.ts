import { OWN_RUN_RUNNERS } from "../../runners/index.ts";
import { approvedAnyway, autoApprove, command, json, offline } from "../command.ts";

const diff = { kind: "switch", describe: "Show each edit, and the prompt of each routine" } as const;
const edits = { kind: "switch", describe: "Show each edit of the ledger and the tracker" } as const;
const file = { kind: "value", describe: "The selection file (default: tonight.afk.yaml)" } as const;

/** Making a plan and carrying it out. */
export const BOOKING = [
  command({
    name: "plan",
    summary: "Show what apply would do",
    about: "Runs the pre-flight checks, then shows the timetable. It changes nothing.",
    synonyms: ["diff", "preview"],
    parameters: {
      file,
      out: { kind: "value", describe: "Save the plan to this file, for afk apply" },
      diff,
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
    synonyms: ["book", "schedule"],
    parameters: {
      savedPlan: { kind: "optional", describe: "A file from afk plan --out" },
      file,
      diff,
      autoApprove,
      json,
    },
    examples: ["afk apply", "afk apply plans/reviewed.afk.json --auto-approve"],
    load: () => import("../commands/apply.ts"),
  }),
  command({
    name: "run",
    summary: "Run PRDs now",
    about:
      "Asks, then works on each in turn, and exits 0 only for complete, checked PRs. On GitHub Actions they start at once.",
    synonyms: ["start", "now"],
    parameters: {
      prd: { kind: "required", describe: "The PRD to build or follow up" },
      more: { kind: "many", describe: "Further PRDs" },
      runner: { kind: "value", choices: OWN_RUN_RUNNERS, describe: `Where they run: ${OWN_RUN_RUNNERS.join(" or ")}` },
      note: { kind: "value", describe: "Something more to tell the agent" },
      model: { kind: "value", describe: "The model that the agent uses" },
      unlock: { kind: "values", describe: "A locked file or folder that the run may change" },
      mend: { kind: "switch", describe: "Start even if the check fails on the base" },
      wait: { kind: "switch", describe: "Wait for CI and review bots, and mend what they find" },
      diff: edits,
      autoApprove,
    },
    examples: ["afk run 023", "afk run 023 024 025", 'afk run 023 --note "Keep the old URL."'],
    load: () => import("../commands/run.ts"),
  }),
  command({
    name: "answer",
    summary: "Answer the question that a run halted on",
    about: "Name the slice first where there are several. With no text it opens an editor.",
    synonyms: ["reply"],
    parameters: {
      prd: { kind: "required", describe: "The PRD that asks" },
      text: { kind: "many", describe: "[SLICE] and the answer" },
      diff: edits,
      json,
      autoApprove: approvedAnyway,
    },
    examples: ['afk answer 017 "Use the billing country."', 'afk answer 017 03 "Round half up."'],
    load: () => import("../commands/answer.ts"),
  }),
  command({
    name: "reconcile",
    summary: "Bring the results into the tracker",
    about: "Asks, then records each finished run and frees its PRD.",
    synonyms: ["sync"],
    parameters: { diff: edits, autoApprove, json },
    examples: ["afk reconcile", "afk reconcile --diff"],
    load: () => import("../commands/reconcile.ts"),
  }),
  command({
    name: "destroy",
    summary: "Cancel bookings that have not started",
    about: "Switches each booking off and gives its PRD back to the queue.",
    synonyms: ["cancel", "delete", "rm"],
    parameters: {
      prds: { kind: "many", describe: "PRDs to cancel (default: all of yours)" },
      night: { kind: "value", describe: "Only this night: a date, tomorrow or a weekday" },
      diff: edits,
      autoApprove,
      json,
    },
    examples: ["afk destroy", "afk destroy 023", "afk destroy --night saturday"],
    load: () => import("../commands/destroy.ts"),
  }),
  command({
    name: "release",
    summary: "Free a PRD whatever its state",
    about: "Stops its run, or frees it from a dead worker. What was written stays.",
    synonyms: ["free", "unlock"],
    parameters: { prd: { kind: "required", describe: "The PRD to free" }, diff: edits, autoApprove, json },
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
      diff: edits,
      json,
      autoApprove: approvedAnyway,
    },
    examples: ["afk import 023 trig_01AB", "afk import 023 trig_01AB --slot 2027-01-15T01:07:00Z"],
    load: () => import("../commands/import.ts"),
  }),
];
