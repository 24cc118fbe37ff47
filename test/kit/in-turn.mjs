// Several git commands for the cost of one start from Node, which is more than most of them take.
import { execFileSync } from "node:child_process";

export const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** Each command is git's arguments. Returns all that they print, and throws at the first that fails. */
export const gitInTurn = (commands, options) =>
  execFileSync("/bin/sh", ["-c", commands.map((args) => `git ${args.map(quoted).join(" ")}`).join(" && ")], {
    encoding: "utf8",
    stdio: "pipe",
    ...options,
  });

export const committing = (message) => [
  ["add", "--all"],
  ["commit", "--quiet", "--allow-empty", "--message", message],
];
