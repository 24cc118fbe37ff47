// What a command stands for: the package script, the make target or the shell script that it runs.
import { type Project, pathOf, scriptsIn } from "./project.ts";
import { programAndArguments } from "./shell.ts";

/** They only start the program that follows. */
const LAUNCHER = /^(?:(?:uv|poetry|pdm|pipenv) run|npx|bunx|(?:pnpm|yarn|bundle) exec|python[\d.]* -m|(?:ba)?sh) /;
const HAS_SUBCOMMANDS = /^(go|cargo|make|just|task|ruff|turbo|nx|node|deno|python[\d.]*)$/;

/** The name of the package script that a command runs, if it is such a command. */
export function scriptOf(command: string): string | undefined {
  const words = programAndArguments(command.replace(/ (--prefix|--dir|--cwd|--filter|--workspace|-[CF]) \S+/g, ""));
  const [program = "", first = "", second] = words.filter((word) => !word.startsWith("-"));
  if (!/^(npm|pnpm|yarn|bun)$/.test(program) || first === "exec") return undefined;
  return /^run(-script)?$/.test(first) ? second : first.replace(/^t$/, "test");
}

/** What a command does, without its options and its launcher: `pytest` for `uv run pytest -q tests`. */
export function gistOf(command: string): string {
  const script = scriptOf(command);
  if (script) return `script ${script}`;
  const words = programAndArguments(command).filter((word) => !word.startsWith("-") || word === "-m");
  const [program = "", subcommand = ""] = words.join(" ").replace(LAUNCHER, "").replace(/^\.\//, "").split(" ");
  return HAS_SUBCOMMANDS.test(program) ? `${program} ${subcommand}` : program;
}

/** A target's recipe, after a `make` command for each of its prerequisites. */
function recipeOf(makefile: string, target: string): string {
  const targetsOf = (rule: string) => rule.match(/^([^:=\n]+):(?!=)/)?.[1]?.split(" ") ?? [];
  const rule = makefile.split(/\n(?=[^\t\n])/).find((each) => targetsOf(each).includes(target)) ?? "";
  const [head = "", ...recipe] = rule.replaceAll("$(MAKE)", "make").split("\n");
  const prerequisites = head.replace(/^[^:]*:|#.*/g, "").match(/\S+/g) ?? [];
  return [...prerequisites.map((name) => `make ${name}`), ...recipe.map((line) => line.replace(/^\t@?/, ""))].join(
    "\n",
  );
}

/** Empty for any other command. */
export function bodyOf(command: string, folder: string, project: Project): string {
  const [program = "", name = ""] = gistOf(command).split(" ");
  if (program === "make") return recipeOf(project.read(pathOf(folder, "Makefile")) ?? "", name);
  if (/\.sh$|\/[^.]+$/.test(program)) return project.read(pathOf(folder, program)) ?? "";
  const scripts = scriptsIn(project, folder);
  if (program === "script")
    return [`pre${name}`, name, `post${name}`].flatMap((each) => scripts.get(each) ?? []).join("\n");
  if (!/^(npm-run-all|run-[sp])$/.test(program)) return "";
  const isNamed = (script: string) =>
    programAndArguments(command).some(
      (word) => word === script || (word.endsWith("*") && script.startsWith(word.replace(/\*+$/, ""))),
    );
  return [...scripts.keys()].flatMap((script) => (isNamed(script) ? `npm run ${script}` : [])).join("\n");
}
