import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { count } from "../../core/text.ts";
import { workingTree } from "../../git/files.ts";
import { WORKERS } from "../../runners/routines/workers/index.ts";
import { configChecks } from "../../settings/docs/checks.ts";
import { findAnswers } from "../../settings/setup/answers.ts";
import { setupChanges } from "../../settings/setup/changes.ts";
import { ignoredAmong, ignoredWarning, publishCommand } from "../../settings/setup/publish.ts";
import { writeChanges } from "../../settings/setup/write.ts";
import { openSession } from "../../survey/session.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { renderDiffs } from "../../views/diff.ts";
import { separated } from "../../views/layout.ts";
import { renderNotes } from "../../views/notes.ts";
import { print, printAside, terminal } from "../../views/terminal.ts";

export interface SetupOptions {
  environment?: string;
  worker?: "builtin" | "afk-worker";
  tracker?: "markdown" | "github";
}

export async function run(options: SetupOptions): Promise<number> {
  const session = await openSession({ offline: true });
  const { root, git, readConfigFile: read } = session.repo;
  const answers = await findAnswers(options, {
    read,
    hasScratch: existsSync(join(root, ".scratch")),
    terminal,
    listRoutines: async () => (await session.routines()).list(),
  });
  const changes = setupChanges(answers, read, workingTree(root).read);
  const written = writeChanges(root, changes);

  const { docs, files } = WORKERS[answers.worker];
  const needed = [...(answers.tracker === "markdown" ? [".scratch/"] : []), ...docs, ...files, ...written];
  const ignored = await ignoredAmong(git, [...new Set(needed)]);
  const force = written.some((path) => ignored.includes(path));
  const command = publishCommand(written, { force, atRoot: realpathSync.native(".") === root });
  const ending =
    written.length > 0
      ? [
          `Wrote ${count(written.length, "file")}. Workers clone origin, so commit and push:`,
          `  ${command}`,
          "Next: afk init",
        ]
      : ["Nothing to write. Next: afk doctor"];
  print(separated([renderDiffs(changes), renderNotes(answers.notes), ending]));

  // What is left is in files that were kept, so it is the person's to change.
  const left = configChecks(read, undefined).flatMap(({ problems }) => problems);
  printAside(renderDiagnostics([...left, ...(ignored.length > 0 ? [ignoredWarning(ignored)] : [])], "warning"));
  return 0;
}
