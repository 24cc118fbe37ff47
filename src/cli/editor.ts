import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { withTempFolder } from "../core/folders.ts";
import { printable } from "../core/text.ts";
import { decodeLeniently } from "../git/files.ts";
import type { Git } from "../git/git.ts";

const RULE = "------------------ Write your answer below this line ------------------";

/** Opens the editor that git would, with the question first. Returns what was written beneath it. */
export async function writeInEditor(git: Git, question: string, draft: string): Promise<string> {
  const editor = await git.run(["var", "GIT_EDITOR"]);
  return withTempFolder("answer", (folder) => {
    const file = join(folder, "ANSWER.md");
    const shown = question.split("\n").map((line) => `> ${printable(line)}`.trimEnd());
    writeFileSync(file, `${shown.join("\n")}\n\n${RULE}\n${draft}\n`);
    const { status } = spawnSync("sh", ["-c", `${editor} "$1"`, editor, file], { stdio: "inherit" });
    if (status !== 0)
      throw new AfkError({
        summary: `The editor ${editor} failed, so nothing was changed`,
        fix: "Set EDITOR, or give the answer in quotes.",
      });
    const lines = decodeLeniently(readFileSync(file)).split(/\r?\n/);
    const below = lines.indexOf(RULE) + 1;
    // Where the line was deleted, the answer is whatever is not the question.
    return (below > 0 ? lines.slice(below) : lines.filter((line) => !shown.includes(line))).join("\n");
  });
}
