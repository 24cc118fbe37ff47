// Where afk's check is weaker than CI, so that a PR with a tick could still be red in the morning.
import { count } from "../../core/text.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { SETTINGS_FILE } from "../files.ts";
import { checkOfCi, written } from "../setup/proposals.ts";
import { bodyOf, gistOf } from "./bodies.ts";
import { isPreparation } from "./commands.ts";
import type { CiLine } from "./lines.ts";
import { type Project, pathOf } from "./project.ts";
import { commandsIn, programAndArguments, subshellOf } from "./shell.ts";

const SHOWN = 8;
const MOST_SCRIPTS = 200;

/** Each command of a script with its folder. A subshell's `cd` ends with it, and a comment counts as a command. */
function linesIn(script: string, start: string): Omit<CiLine, "from">[] {
  let folder = start;
  return commandsIn(script.replace(/^[ \t]*# */gm, "")).flatMap((command) => {
    const [program, path = ""] = programAndArguments(command);
    if (program === "cd") folder = pathOf(folder, path);
    const inner = subshellOf(command);
    return inner === undefined ? { command, folder } : linesIn(inner, folder);
  });
}

/** The steps of CI that the check neither runs nor goes through. */
function stepsLacking(check: string, project: Project): CiLine[] {
  const keyOf = ({ command, folder }: Omit<CiLine, "from">) => `${folder} ${gistOf(command)}`;
  const reached = new Map(linesIn(check, ".").map((line) => [keyOf(line), line]));
  // A map's loop also visits what is added during it.
  for (const line of reached.values()) {
    if (reached.size > MOST_SCRIPTS) break;
    for (const inner of linesIn(bodyOf(line.command, line.folder, project), line.folder))
      if (!reached.has(keyOf(inner))) reached.set(keyOf(inner), inner);
  }
  function isCovered(line: Omit<CiLine, "from">, depth = 0): boolean {
    if (reached.has(keyOf(line)) || isPreparation(line.command)) return true;
    const parts = depth < 3 ? linesIn(bodyOf(line.command, line.folder, project), line.folder) : [];
    return parts.length > 0 && parts.every((part) => isCovered(part, depth + 1));
  }
  return checkOfCi(project).check.filter((line) => !isCovered(line));
}

export function weakerThanCi(check: string, project: Project): Diagnostic[] {
  const lacking = stepsLacking(check, project);
  if (lacking.length === 0) return [];
  const files = new Set(lacking.map(({ from }) => from.replace(/: .*/, "")));
  return [
    {
      summary: `CI has ${count(lacking.length, "step")} that the check lacks`,
      detail: `A PR can pass the check and still fail in ${[...files].join(", ")}.`,
      fix: `Add ${lacking.length > SHOWN ? `these ${SHOWN} first` : "each"} to \`check: |\` in ${SETTINGS_FILE}, behind a # where it is not to run:`,
      command: lacking
        .slice(0, SHOWN)
        .map((line) => written({ ...line, env: {} }, {}).text)
        .join("\n"),
    },
  ];
}
