// The check of a repo whose CI gives none: from its manifests, down to two folders below the root, and its git hooks.
import { posix } from "node:path";
import { at, entriesOf, textAt } from "../../core/json.ts";
import { isTest } from "./commands.ts";
import { type CiLine, linesOfJob } from "./lines.ts";
import { makeSuggests, type Suggestion, TOOLCHAINS } from "./manifests.ts";
import { type Project, pathOf } from "./project.ts";
import { readYamlFile } from "./workflows.ts";

/** A manifest in one of these is not a part of the product. */
const ASIDE =
  /(^|\/)(\.[^/]+|node_modules|vendor|third.party|examples?|samples?|demos?|templates?|(__)?fixtures(__)?|testdata|tests?|e2e|docs?|bench(marks?)?|fuzz|playground|archive)(\/|$)/i;
const HOOKS = ["pre-commit", "pre-push"];

function fromManifests(project: Project): CiLine[] {
  const folders = new Set([
    ".",
    ...project.files.map((path) => posix.dirname(path)).filter((each) => !ASIDE.test(each)),
  ]);
  const linesOf = (suggestion: Suggestion | undefined, folder: string): CiLine[] =>
    suggestion?.check.map((command) => ({ command, folder, from: suggestion.from })) ?? [];
  const found = [...folders].flatMap((folder) =>
    TOOLCHAINS.flatMap(({ suggest, home }) => {
      const workspace = home?.(project, folder) ?? folder;
      const isCovered = workspace !== folder && suggest(project, workspace)?.check.some(isTest);
      return isCovered ? [] : linesOf(suggest(project, folder), folder);
    }),
  );
  if (found.some(({ command }) => isTest(command))) return found;
  const made = [...folders].map((folder) => linesOf(makeSuggests(project, folder), folder));
  // The root's Makefile goes into the other folders by itself.
  return [...found, ...(made[0]?.length ? made[0] : made.flat())];
}

function fromHooks(project: Project): CiLine[] {
  const step = (from: string, run?: string, folder = ".") => ({ from, run, folder, with: {}, jobEnv: {}, env: {} });
  const scripts = [".husky", ".githooks"].flatMap((folder) => HOOKS.map((hook) => `${folder}/${hook}`));
  const lefthook = readYamlFile(project, "lefthook.yml");
  const commands = HOOKS.flatMap((hook) => ["commands", "jobs"].flatMap((key) => entriesOf(at(lefthook, hook, key))));
  const steps = [
    ...scripts.map((path) => step(path, project.read(path)?.replace(/^\. .*husky\.sh.*$/m, ""))),
    ...commands.map(([, each]) => step("lefthook.yml", textAt(each, "run"), pathOf(textAt(each, "root") ?? ""))),
  ];
  // A hook's other commands look at the staged files or the branch's name.
  const isOfToolchain = ({ command }: CiLine) => /^(npm|npx|pnpm|yarn|bun|bunx|cargo|go|uv|poetry|make) /.test(command);
  return linesOfJob({ steps, services: [] }, project).check.filter(isOfToolchain);
}

/** Tests come last, since the quicker steps find a mistake sooner. */
export function fallbackCheck(project: Project): CiLine[] {
  const lines = [...fromManifests(project), ...fromHooks(project)];
  return lines.toSorted((a, b) => Number(isTest(a.command)) - Number(isTest(b.command)));
}
