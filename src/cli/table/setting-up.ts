import { RUNNER_NAMES } from "../../runners/index.ts";
import { TRACKER_KINDS } from "../../trackers/index.ts";
import { approvedAnyway, autoApprove, command, json } from "../command.ts";

/** What is done once. */
export const SETTING_UP = [
  command({
    name: "setup",
    summary: "Write the files that a repo needs",
    about: "Keeps what exists, and says what to commit and push.",
    parameters: {
      runner: {
        kind: "value",
        takes: "name",
        choices: RUNNER_NAMES,
        describe: `Where runs take place: ${RUNNER_NAMES.join(", ")}`,
      },
      tracker: {
        kind: "value",
        takes: "name",
        choices: TRACKER_KINDS,
        describe: `Where the PRDs are: ${TRACKER_KINDS.join(", ")}`,
      },
      agent: { kind: "value", takes: "name", describe: "The agent: claude, codex or a command" },
      install: { kind: "value", takes: "command", describe: "The command that prepares a fresh clone, or none" },
      check: { kind: "value", takes: "command", describe: "The command that tests the repo, or none" },
      environment: { kind: "value", takes: "id", describe: "Routines: the id of the cloud environment" },
      worker: {
        kind: "value",
        takes: "name",
        choices: ["builtin", "afk-worker"],
        describe: "Routines: builtin or afk-worker",
      },
      diff: { kind: "switch", describe: "Show each change to a file" },
      autoApprove: approvedAnyway,
    },
    examples: ["afk setup", "afk setup --runner local --agent codex", "afk setup --environment env_xxxx"],
    load: () => import("../commands/setup.ts"),
  }),
  command({
    name: "doctor",
    summary: "Run every pre-flight check",
    about: "Shows each check as passed or failed, with its fix.",
    synonyms: ["validate"],
    parameters: {
      live: { kind: "switch", describe: "Also try the agent, or a test routine, for real" },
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
