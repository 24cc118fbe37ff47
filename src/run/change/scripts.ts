// The shell scripts and Makefiles that a command goes through.

import { basename } from "node:path";
import { at, parseJson } from "../../core/json.ts";
import { readEnds } from "../../git/blobs.ts";
import { filesOf } from "../../git/objects.ts";
import type { Clone } from "../clone/clone.ts";
import { isTest } from "./kinds.ts";

const MOST_READ = { files: 200, bytes: 128 * 1024 };

/** The files from which these programs take their commands. */
const RECIPES: [program: RegExp, file: RegExp][] = [
  [/\bg?make\b|\$[({]MAKE\b/, /(?:^|\/)(?:GNUmakefile|[Mm]akefile)$|\.mk$/],
  [/\bjust\b/, /(?:^|\/)\.?[Jj]ustfile$/],
  [/\btask\b/, /(?:^|\/)Taskfile\.ya?ml$/],
  [/\brake\b/, /(?:^|\/)Rakefile$/],
];
const PACKAGE_MANAGER = /\b(?:npm|pnpm|yarn|bun|turbo|lerna|nx|run-[sp]|npm-run-all)\b|\bnode --run\b/;

/** A program that starts a command, after any variables and interpreter. One whose output is used is code under test. */
const STARTED =
  /(?:^|&&|\|\||;|[{]|\b(?:if|then|else|do|exec|time)\s)[\s@!-]*(?:\w+=\S*\s+)*(?:(?:(?:ba|z|da)?sh|source|\.|node|tsx|python3?|ruby)\s+(?:-\S+\s+)*)?["']?(?:\$[({][^\n]*?[)}]+["']?\/|\$\w+["']?\/)?([\w./@-]+)(?![^\n;&|]*\|(?!\||\s*tee\b))/gm;
const SHELL_SCRIPT = /\.(?:ba|z)?sh$|^[^.]+$/;
/** A script in another language may as well be the program itself, so its name has to say that it checks. */
const CHECKING_NAME = /(?:^|[._-])(?:checks?|tests?|lint|verify|ci)[._-]/;
const PRODUCT = /^(?:src|lib|app)\//;

function startedBy(commands: string, files: string[]): string[] {
  const names = [...commands.replace(/^\s*#.*/gm, "").matchAll(STARTED)].map(([, name = ""]) =>
    name.replace(/^(?:\.{0,2}\/)+/, ""),
  );
  const scripts = new Set(
    names.filter((name) => SHELL_SCRIPT.test(basename(name)) || CHECKING_NAME.test(basename(name))),
  );
  const recipes = RECIPES.flatMap(([program, file]) => (program.test(commands) ? file : []));
  const runsScripts = PACKAGE_MANAGER.test(commands);
  // A command may have changed its folder first, so a name stands for each file that ends with it.
  const isNamed = (path: string) =>
    path.split("/").some((_name, index, all) => scripts.has(all.slice(index).join("/")));
  return files.filter(
    (path) =>
      recipes.some((file) => file.test(path)) ||
      (runsScripts && basename(path) === "package.json") ||
      (!PRODUCT.test(path) && isNamed(path)),
  );
}

/** Of a manifest's scripts, those that the commands name, with their hooks and the scripts that they name in turn. */
function scriptsNamed(manifest: string, commands: string): string {
  const scripts = Object.entries(at(parseJson(manifest), "scripts") ?? {});
  const wordsIn = (text: string) => text.match(/[\w:.*-]+/g) ?? [];
  const words = new Set(wordsIn(commands));
  const reached = new Set<string>();
  for (const word of words) {
    const matches = (name: string) =>
      word.endsWith(":*") ? name.startsWith(word.slice(0, -1)) : [word, `pre${word}`, `post${word}`].includes(name);
    for (const [name, script] of scripts) {
      if (!matches(name)) continue;
      reached.add(String(script));
      for (const next of wordsIn(String(script))) words.add(next);
    }
  }
  return [...reached].join("\n");
}

/** As the commit has them. `added` are paths that it lacks, which a script may start where they exist. */
export async function scriptsOf(
  clone: Clone,
  commit: string,
  command: string,
  added: string[] = [],
): Promise<string[]> {
  const files = [...(await filesOf(clone.git, commit)), ...added];
  const reached = new Set<string>();
  let all = command;
  for (let commands = command; commands && reached.size < MOST_READ.files; all += `\n${commands}`) {
    const found = startedBy(commands, files).filter((path) => !reached.has(path));
    for (const path of found) reached.add(path);
    // What a test starts is the code under test.
    const followed = found.filter((path) => !isTest(path)).slice(0, MOST_READ.files);
    const names = followed.map((path) => `${commit}:${path}`);
    const texts = (await readEnds(clone.git, names, MOST_READ.bytes)).map((blob) => blob?.bytes.toString() ?? "");
    const inside = followed.map((path, index) => {
      const text = texts[index] ?? "";
      if (basename(path) === "package.json") return scriptsNamed(text, all);
      return SHELL_SCRIPT.test(basename(path)) || RECIPES.some(([, file]) => file.test(path)) ? text : "";
    });
    commands = inside.join("\n").trim();
  }
  return [...reached].filter((path) => basename(path) !== "package.json");
}
