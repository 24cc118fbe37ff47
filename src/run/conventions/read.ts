// The ways of the repo, as its trusted code and history show them.
import { readEnds } from "../../git/blobs.ts";
import { records } from "../../git/git.ts";
import type { Clone } from "../clone/clone.ts";
import { CONVENTIONAL } from "./titles.ts";

const COMMITS_READ = 50;
const MOST_READ = { workflows: 50, bytes: 16 * 1024 };

const LINT_FILE =
  /^(?:\.github\/)?(?:\.?commitlint|\.cz(?:rc|\.)|cog\.toml|semantic\.ya?ml|release-please-config|\.releaserc)/i;
const LINT_TOOL = /commitlint|commitizen|semantic-pull-request|conventional-(?:commit|pr)/i;
const DCO_FILE = /^(?:\.github\/)?dco(?:\.\w+)?$/i;
const GUIDE = /^(?:\.github\/|docs\/)?contributing(?:\.\w+)?$/i;
const TEMPLATE = /^(?:\.github\/|docs\/)?pull_request_template(?:\.md|\.txt)?$/i;
const ONE_OF_TEMPLATES = /^\.github\/pull_request_template\/[^/]+\.md$/i;
const CHANGELOG = /^(?:changelog|changes|history|news)(?:\.\w+)?$/i;
const FRAGMENTS = /^(?:\.changeset|changelog\.d|newsfragments|\.changes\/unreleased)(?=\/)/;
/** Bots and afk itself write in their own way, whatever the repo's is. */
const NOT_BY_PEOPLE = /\[bot\]@|^chore\(afk\)|^Afk-Prd: /m;

export interface Conventions {
  /** How a subject begins: with a type, as in Conventional Commits, or else with a capital or a small letter. */
  subjects: "conventional" | "capital" | "small";
  /** The name and address for `Signed-off-by`, where the repo asks for that. */
  signOff?: string;
  /** The path of its guide for contributors. */
  guide?: string;
  /** Where a change is noted: a file, or a folder that takes a file for each change. */
  changeNotes?: { path: string; isFolder: boolean };
  /** The text of its PR template. */
  template?: string;
}

const isMost = <T>(items: T[], holds: (item: T) => boolean): boolean => items.filter(holds).length > items.length / 2;

async function messagesOf({ git }: Clone, commit: string): Promise<string[]> {
  const log = await git.run([
    "log",
    "-z",
    "--no-merges",
    `--max-count=${COMMITS_READ}`,
    "--format=%B%n%ae",
    commit,
    "--",
  ]);
  return records(log).filter((message) => !NOT_BY_PEOPLE.test(message));
}

export async function readConventions(clone: Clone, commit: string): Promise<Conventions> {
  const { git } = clone;
  const list = async (...more: string[]) =>
    records(await git.run(["ls-tree", "-z", "--name-only", "--full-tree", commit, ...more]));
  const folders = ["-r", ".github", ".changeset", ".changes", "changelog.d", "newsfragments"];
  const [messages, ...lists] = await Promise.all([messagesOf(clone, commit), list(".", "docs/"), list(...folders)]);
  const paths = lists.flat();
  const find = (pattern: RegExp) => paths.find((path) => pattern.test(path));

  // GitHub applies none of several templates by itself.
  const choices = paths.filter((path) => ONE_OF_TEMPLATES.test(path));
  const workflows = paths.filter((path) => path.startsWith(".github/workflows/")).slice(0, MOST_READ.workflows);
  const changelog = find(CHANGELOG);
  const wanted = [find(TEMPLATE) ?? (choices.length === 1 ? choices[0] : ""), changelog, "package.json", ...workflows];
  const names = wanted.map((path) => `${commit}:${path ?? ""}`);
  const [template, log = "", ...tools] = (await readEnds(git, names, MOST_READ.bytes)).map((blob) =>
    new TextDecoder().decode(blob?.bytes).replace(/\r\n?/g, "\n"),
  );

  const isLinted = find(LINT_FILE) !== undefined || tools.some((text) => LINT_TOOL.test(text));
  const isConventional = isLinted || isMost(messages, (message) => CONVENTIONAL.test(message));
  const isSmall = isMost(messages, (message) => /^\p{Ll}/u.test(message));
  const signsOff = clone.signsOff || find(DCO_FILE) || isMost(messages, (message) => /^Signed-off-by: /m.test(message));
  const fragments = find(FRAGMENTS)?.match(FRAGMENTS)?.[0];
  // A changelog with no such heading is written at release time, often by a tool.
  const isKeptByHand = changelog && /^(?:#+ *\[?)?(?:unreleased|next|upcoming|in development)\b/im.test(log);
  return {
    subjects: isConventional ? "conventional" : isSmall ? "small" : "capital",
    signOff: signsOff ? (await git.run(["var", "GIT_AUTHOR_IDENT"])).replace(/> .*/, ">") : undefined,
    guide: find(GUIDE),
    changeNotes: fragments
      ? { path: fragments, isFolder: true }
      : isKeptByHand
        ? { path: changelog, isFolder: false }
        : undefined,
    template: template?.trim() || undefined,
  };
}
