import { approvedAnyway, autoApprove, type Command, command, json } from "../command.ts";

/** What is done once. */
export const SETTING_UP: Command[] = [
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
