// What a reviewer should know of a change before believing its green check.
import { at, parseJson } from "../../core/json.ts";
import { readEnds } from "../../git/blobs.ts";
import { records } from "../../git/git.ts";
import { mergeBase } from "../clone/branches.ts";
import type { Run } from "../context.ts";

const anyOf = (...patterns: RegExp[]) => {
  const all = new RegExp(patterns.map(({ source }) => source).join("|"));
  return (path: string): boolean => all.test(path);
};

export const isTest = anyOf(
  /(?:^|\/)(?:[tT]ests?|specs|spec|__tests__|__snapshots__|e2e|testdata)\/(?!.*\.md$)/,
  /[._-](?:test|spec|cy)\.(?!md$)\w+$/,
  /(?:^|\/)test(?:s|[_-][^/]+)?\.(?!md$|sh$)\w+$/,
  /[a-z](?:Tests?|Spec)\.\w+$/,
);

const definesChecks = anyOf(
  /^\.(?:github\/(?:workflows|actions)|circleci|ci|buildkite|husky|cargo)\//,
  /(?:^|\/)(?:GNUmakefile|[Mm]akefile|[Jj]ustfile|Rakefile|Jenkinsfile|Taskfile\.ya?ml|\.gitlab-ci\.yml|\.travis\.yml)$/,
  /(?:^|\/)(?:package\.json|pyproject\.toml|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|deno\.jsonc?|bunfig\.toml)$/,
  /(?:^|\/)(?:tox\.ini|pytest\.ini|setup\.cfg|conftest\.py|noxfile\.py|phpunit\.xml[^/]*|\.rspec|\.coveragerc)$/,
  /(?:^|\/)(?:(?:jest|vitest|vite|playwright|cypress|eslint|karma|ava)\.(?:config|conf|setup|workspace)\.\w+)$/,
  /(?:^|\/)(?:tsconfig[^/]*\.json|biome\.jsonc?|\.?ruff\.toml|\.golangci\.\w+|\.(?:eslint|mocha|nyc|c8|npm)rc[^/]*)$/,
  /(?:^|\/)(?:\.gitattributes|CODEOWNERS|CLAUDE\.md|AGENTS\.md)$|^docs\/agents\//,
);

const TEST_CASE =
  /^\s*(?:(?:it|test|specify|scenario)\s?[( ]\s*["'`]|(?:async )?def test|func Test|fn test|@test ).*/gm;
const SKIP =
  /\b(?:it|test|describe)\.(?:skip|only|todo)\b|\bx(?:it|test|describe)\(|@(?:pytest\.mark|unittest)\.(?:skip|xfail)|\bt\.Skip|#\[ignore|@(?:Disabled|Ignore)\b/g;
const MOST_READ = { files: 200, bytes: 256 * 1024 };

interface ChangedFile {
  path: string;
  /** A for added, D for deleted, R for renamed, and so on. */
  status: string;
  /** Its path before the change. */
  was: string;
}

export const isLiveTest = ({ path, status }: ChangedFile): boolean => status !== "D" && isTest(path);

/** What the PR shows: the files that differ between the commit that it branches from and its newest one. */
export async function changeOf({ clone, head, base }: Run): Promise<{ from?: string; files: ChangedFile[] }> {
  const from = await mergeBase(clone, head, base.tip);
  if (!from) return { files: [] };
  const fields = records(await clone.git.run(["diff-tree", "-r", "-z", "--name-status", "--find-renames", from, head]));
  const files: ChangedFile[] = [];
  for (let index = 0; index < fields.length; ) {
    const status = fields[index++]?.[0] ?? "";
    const was = fields[index++] ?? "";
    files.push({ status, was, path: status === "R" ? (fields[index++] ?? "") : was });
  }
  return { from, files };
}

export interface Evidence {
  /** Test files that were added or changed. */
  tests: string[];
  /** Test files that are gone, or no longer named as tests. */
  deleted: string[];
  /** Test files that have lost a test case, or skip more than they did. */
  weakened: string[];
  /** Changed files that define the check or CI, or that instruct agents. */
  definitions: string[];
}

const textsOf = async ({ clone }: Run, names: string[]): Promise<string[]> =>
  (await readEnds(clone.git, names, MOST_READ.bytes)).map((blob) => blob?.bytes.toString() ?? "");

function isWeakened(before: string, after: string): boolean {
  const casesIn = (text: string) => (text.match(TEST_CASE) ?? []).map((line) => line.trim());
  const skipsIn = (text: string) => text.match(SKIP)?.length ?? 0;
  const kept = new Set(casesIn(after));
  return casesIn(before).some((line) => !kept.has(line)) || skipsIn(after) > skipsIn(before);
}

const wordsIn = (text: string): string[] => (text.match(/[\w./@-]+/g) ?? []).map((word) => word.replace(/^\.\//, ""));

/** The files that `install` and `check` name: themselves, in a script that they name, or in package.json's scripts. */
async function namedByCommands(run: Run, from: string): Promise<Set<string>> {
  const { install, check } = run.request.settings;
  const named = wordsIn(`${install ?? ""} ${check ?? ""}`).slice(0, MOST_READ.files);
  const [manifest = "", ...scripts] = await textsOf(
    run,
    ["package.json", ...named].map((path) => `${from}:${path}`),
  );
  const commands = JSON.stringify(at(parseJson(manifest), "scripts") ?? "");
  return new Set([...named, ...[commands, ...scripts].flatMap(wordsIn)]);
}

export async function evidenceOf(run: Run): Promise<Evidence> {
  const { from = run.head, files } = await changeOf(run);
  const tests = files.filter(isLiveTest);
  const edited = tests.filter(({ status }) => status !== "A").slice(0, MOST_READ.files);
  const [before, after, named] = await Promise.all([
    textsOf(
      run,
      edited.map(({ was }) => `${from}:${was}`),
    ),
    textsOf(
      run,
      edited.map(({ path }) => `${run.head}:${path}`),
    ),
    namedByCommands(run, from),
  ]);
  const defines = (path: string) => definesChecks(path) || named.has(path);
  return {
    tests: tests.map(({ path }) => path),
    deleted: files.filter((file) => isTest(file.was) && !tests.includes(file)).map(({ was }) => was),
    weakened: edited
      .filter((_file, index) => isWeakened(before[index] ?? "", after[index] ?? ""))
      .map(({ path }) => path),
    definitions: files.filter(({ path, was }) => defines(path) || defines(was)).map(({ path }) => path),
  };
}
