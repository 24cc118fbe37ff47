// The edit of afk.yaml that would mend a failure on trusted code, where its output shows the cause.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { at, parseJson } from "../../core/json.ts";
import { quietly } from "../../core/quietly.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { records } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";

const MOST = 3;
const MISSING =
  /no such file|not found|(?:cannot|can't|could not|couldn't|failed to|unable to) (?:find|open|resolve|load|read)|not exist|ENOENT|no module named|has not been built/i;
const UNSET =
  /missing|not (?:set|defined|found|present|provided)|undefined|required|unbound|unset|must be|invalid|KeyError|NotPresent/i;
const OF_A_VARIABLE = /\benv|variable|parameter (?:null or )?not set|KeyError/i;
const VARIABLE =
  /(?<![\w/-])(?!ERR_|E[A-Z]+\b)[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b|(?<=: |')[A-Z]{3,}(?=: (?:parameter|unbound)|'$)|(?<=variable:? ['"`]?)[A-Z]{3,}\b/g;
const NO_PACKAGE = /Cannot find (?:module|package) '[^./]|ModuleNotFoundError|: (?:command )?not found$/m;
const BUILT_FOLDER =
  /\/(?:dist|build|generated|__generated__)\/|resolve entry for package|has not been built|prisma generate/;
const CODE = /\/$|\.(?:[cm]?[jt]sx?|go|py|rs|css|wasm|node)$/;
/** `install` makes these, or nothing needs them. */
const OF_TOOLS = /(?:^|\/)(?:node_modules|\.?venv|vendor|target|__pycache__|coverage|\.\w+_cache)\/$/;

export interface Scene {
  /** What the failed command printed. */
  output: string;
  settings: LocalSettings;
  /** The user's checkout, where the same command probably passes. */
  repo: Pick<Repo, "git" | "readConfigFile">;
  sandbox: Pick<Sandbox, "clone" | "env">;
}

const listed = (names: string[]): string => names.slice(0, MOST).join(", ");
const inYaml = (path: string): string => (/^[\w./-]+$/.test(path) ? path : JSON.stringify(path));

/** The files and folders that the checkout has, git ignores, and so the clone lacks. */
async function onlyInCheckout({ repo, sandbox }: Scene): Promise<string[]> {
  const ignored = await repo.git.attempt([
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  return records(ignored.text).filter((path) => !OF_TOOLS.test(path) && !existsSync(join(sandbox.clone, path)));
}

const textOf = ({ repo }: Scene, path: string): string => quietly(() => repo.readConfigFile(path)) ?? "";

const copyAdvice = (why: string, paths: string[]): string =>
  `${why}, which git ignores. If the agent may read it too, add this to afk.yaml: \`copy: [${listed(paths.map(inYaml))}]\`.`;

function onVariables(scene: Scene, ignored: string[]): string | undefined {
  const lines = scene.output.split("\n").filter((line) => UNSET.test(line));
  // A file for tests comes first, since the others may hold the keys of real services.
  const files = ignored
    .filter((path) => /(?:^|\/)\.env[^/]*$/.test(path))
    .sort((a, b) => Number(/test/.test(b)) - Number(/test/.test(a)));
  const fileWith = (name: string) =>
    files.find((path) => new RegExp(`^(?:export )?${name} *=`, "m").test(textOf(scene, path)));
  const named = lines.flatMap((line) =>
    (line.match(VARIABLE) ?? []).filter((name) => OF_A_VARIABLE.test(line) || name in process.env || fileWith(name)),
  );
  const names = [...new Set(named)].filter((name) => !scene.sandbox.env[name]).slice(0, MOST);
  if (names.length === 0) return undefined;
  const file = names.map(fileWith).find(Boolean);
  if (file) return copyAdvice(`It lacks ${listed(names)}, from your ${file}`, [file]);
  const own = names.filter((name) => name in process.env);
  return own.length > 0
    ? `It lacks ${listed(own)}, which your shell has. If the agent may see that too, add this to afk.yaml: \`sandbox: { env: [${listed(own)}] }\`.`
    : `It lacks ${listed(names)}. Give a plain value in afk.yaml: \`env: { ${listed(names.map((name) => `${name}: VALUE`))} }\`.`;
}

function buildAdvice(scene: Scene, what: string): string {
  const { install = "", check } = scene.settings;
  const commands = `${install}\n${check}`;
  const scripts = Object.keys(at(parseJson(textOf(scene, "package.json")), "scripts") ?? {});
  const kinds = /generat|prisma/.test(what + scene.output)
    ? [/generate|codegen/, /^build$/]
    : [/^build$/, /generate|codegen/];
  const [script] = kinds.flatMap((kind) =>
    scripts.filter((name) => kind.test(name) && /^[\w:-]+$/.test(name) && !commands.includes(name)),
  );
  const command = script
    ? `\`${commands.match(/\b(?:pnpm|yarn|bun)\b/)?.[0] ?? "npm"} run ${script}\``
    : "the command that makes it";
  return `It needs ${what}, which a fresh clone lacks. Put ${command} on a line of its own at the start of \`check: |\` in afk.yaml.`;
}

function onFiles(scene: Scene, ignored: string[]): string | undefined {
  const complaints = scene.output
    .split("\n")
    .filter((line) => MISSING.test(line) || (BUILT_FOLDER.test(line) && /error/i.test(line)));
  const parts = new Set(
    complaints.flatMap((line) => line.match(/[^\s'"`/:,()]+(?=[/'"`:,)]|\.?$)|(?<=\/)[^\s'"`/:,()]+/g) ?? []),
  );
  // An import leaves out the file's extension.
  const isNamed = (path: string) =>
    parts.has(basename(path)) || (CODE.test(path) && parts.has(basename(path).replace(/(?<=.)\.\w+$/, "")));
  const named = ignored.filter(isNamed);
  const [built] = named.filter((path) => CODE.test(path));
  const files = named.filter((path) => !CODE.test(path));
  if (files.length > 0) return copyAdvice(`It needs your ${listed(files)}`, files);
  if (built || complaints.some((line) => BUILT_FOLDER.test(line)))
    return buildAdvice(scene, built ?? "the output of a build");
  return !scene.settings.install && NO_PACKAGE.test(scene.output)
    ? "It lacks a package or a program, and afk.yaml has no `install`. Add the command that fetches them, such as `install: npm ci`."
    : undefined;
}

/** Whole sentences, or undefined where the output points at nothing that a fresh clone lacks. */
export async function adviceOn(scene: Scene): Promise<string | undefined> {
  const ignored = await onlyInCheckout(scene);
  return onVariables(scene, ignored) ?? onFiles(scene, ignored);
}
