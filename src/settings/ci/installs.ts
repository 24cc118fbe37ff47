// The `install` that a check needs.
import { PYTHON_PROGRAM } from "./commands.ts";
import type { CiLine } from "./lines.ts";
import { python, TOOLCHAINS, type Toolchain } from "./manifests.ts";
import { foldersUpFrom, type Project } from "./project.ts";
import { programAndArguments } from "./shell.ts";

/** CI's other options choose a cache or a lock file's treatment, which afk's own form of the command settles. */
const KEPT_OPTIONS = / --(legacy-peer-deps|force|ignore-scripts|ignore-engines)\b/g;

/** Stands for the check that the person will name. */
const ANY_CHECK: CiLine = { command: "", folder: ".", from: "" };

const programOf = ({ command }: CiLine): string => programAndArguments(command)[0] ?? "";

/** Whether it runs on the `python` of `PATH`. In a sandbox that one takes no packages, so these get a `.venv`. */
export const needsVenv = (line: CiLine): boolean =>
  PYTHON_PROGRAM.test(programOf(line)) || /^uv pip |^if .* pip3? install/.test(line.command);

const toolchainOf = (line: CiLine): Toolchain | undefined =>
  needsVenv(line) ? python : TOOLCHAINS.find(({ programs }) => programs.test(programOf(line)));

/** Also the folder that an option names, as in `npm --prefix web test`. */
function folderOf({ command, folder }: CiLine, { has }: Project): string {
  const named = command.match(
    / (?:--prefix|--dir|--cwd|--directory|--project|--manifest-path|-C)[ =](?:\.\/)?([\w./-]+)/,
  )?.[1];
  const path = `${folder}/${named}`.replace(/^\.\/|\/(Cargo\.toml)?$/g, "");
  return named && has(path) ? path : folder;
}

/** What the nearest manifest of this toolchain suggests. */
function suggested(toolchain: Toolchain, folder: string, project: Project): CiLine[] {
  const nearest = foldersUpFrom(folder).find((each) => toolchain.suggest(project, each));
  const home = nearest && (toolchain.home?.(project, nearest) ?? nearest);
  const { install = [], from = "" } = (home && toolchain.suggest(project, home)) || {};
  return install.map((command) => ({ command, folder: home ?? folder, from }));
}

/** `ofCi` has CI's own install commands. A Python project keeps those, as they choose its extras and groups. */
export function installFor(check: CiLine[], ofCi: CiLine[], project: Project): CiLine[] {
  const lines: CiLine[] = [];
  const place = (line: CiLine) => `${line.folder} ${programOf(line)}`;
  const add = (line: CiLine) => lines.some((other) => place(other) === place(line)) || lines.push(line);

  // Each `uv sync` removes what the one before it added, so the one with the most options stands for all.
  const longest = (line: CiLine) =>
    ofCi.filter((other) => place(other) === place(line)).toSorted((a, b) => b.command.length - a.command.length)[0];
  for (const line of ofCi) {
    const toolchain = toolchainOf(line);
    if (needsVenv(line)) lines.push(line);
    else if (!toolchain || toolchain === python) add(longest(line) ?? line);
    else {
      const options = line.command.match(KEPT_OPTIONS)?.join("") ?? "";
      for (const own of suggested(toolchain, folderOf(line, project), project))
        add({ ...own, command: own.command + options, from: line.from });
    }
  }
  for (const line of check.length > 0 ? check : [ANY_CHECK]) {
    const own = toolchainOf(line);
    // `make test` or a script may need any of them.
    for (const toolchain of own ? [own] : TOOLCHAINS) {
      const isServed = lines.some(
        (other) => toolchainOf(other) === python && (needsVenv(other) || other.folder === line.folder),
      );
      if (toolchain !== python || !isServed) suggested(toolchain, folderOf(line, project), project).forEach(add);
    }
  }
  // tox makes its environments on its first run, which takes the network.
  const tox = check.filter(({ command }) => /\btox\b/.test(command) && !command.includes(" -- "));
  return [...lines, ...tox.map((line) => ({ ...line, command: `${line.command} --notest` }))];
}
