// afk's commits on a run's branch. Their trailers tell any later run which slices the branch has.
import { oneLine } from "../../core/text.ts";
import { fitted, writeCommit } from "../../git/commit-words.ts";
import { records } from "../../git/git.ts";
import { sameId } from "../../model/prd.ts";
import type { Conventions } from "../conventions/read.ts";
import { type ChangeType, subjectOf } from "../conventions/titles.ts";
import { defused } from "../words.ts";
import type { Clone } from "./clone.ts";

const WIDTH = 70;

export interface Message {
  type: ChangeType;
  title: string;
  /** The agent's words. */
  summary?: string;
  prd: string;
  slice?: string;
  skipsCi?: boolean;
}

/** Each line is quoted, so that none can pass for a trailer. */
const quotedLines = (summary: string): string =>
  defused(summary)
    .split("\n")
    .flatMap((line) => line.match(new RegExp(`(?:^ *)?\\S.{0,${WIDTH - 1}}(?=\\s|$)|\\S+`, "gu")) ?? [""])
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");

/** The summary again, with the lines joined that were wrapped. */
function unquoted(quoted: string): string {
  const lines = quoted.replace(/^ *> ?/gm, "").split("\n");
  const goesOn = (line: string, before = "") =>
    /^(?![-*+] |\d+[.)] |```)\S/.test(line) && `${before} ${line.split(" ")[0]}`.length > WIDTH;
  return lines
    .map((line, index) => (goesOn(line, lines[index - 1]) ? " " : "\n") + line)
    .join("")
    .trim();
}

function commitMessage({ type, title, summary, prd, slice, skipsCi }: Message, conventions: Conventions): string {
  const trailers = [
    `Afk-Prd: ${oneLine(prd)}`,
    slice !== undefined && `Afk-Slice: ${oneLine(slice)}`,
    conventions.signOff && `Signed-off-by: ${conventions.signOff}`,
  ];
  const paragraphs = [
    fitted(subjectOf(conventions, type, title.trim() || `slice ${slice}`)).trimEnd(),
    summary && quotedLines(summary),
    skipsCi && "[skip ci]",
    trailers.filter(Boolean).join("\n"),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

/** With the user's identity, and signed where they sign. It moves no branch. */
export async function commitTree(
  { clone: { git, signs, ownCommits }, conventions }: { clone: Clone; conventions: Conventions },
  tree: string,
  parents: string[],
  message: Message,
): Promise<string> {
  const own = { tree, parents, message: commitMessage(message, conventions) };
  const commit = await writeCommit(git, { ...own, signs }, { summary: "git could not make the commit" });
  ownCommits.set(commit, own);
  return commit;
}

/** A commit that is never pushed, and so needs no words and no signature. */
export const commitOf = ({ git }: Clone, tree: string, parents: string[]): Promise<string> =>
  git.run(["commit-tree", ...parents.flatMap((parent) => ["-p", parent]), "-m", "The change", tree]);

export const treeOf = async ({ git, ownCommits }: Clone, commit: string): Promise<string> =>
  ownCommits.get(commit)?.tree ?? git.run(["rev-parse", `${commit}^{tree}`]);

/** The branch's own commits after `from`, oldest first. A merge stands for all that it brought in. */
export const commitsSince = async ({ git }: Clone, from: string, to: string): Promise<string[]> =>
  (await git.run(["rev-list", "--reverse", "--first-parent", to, `^${from}`, "--"])).split("\n").filter(Boolean);

export interface BuiltSlice {
  id: string;
  /** Missing where a person's squash has dropped its trailers. */
  commit?: string;
  summary: string;
}

/** A squash strings several messages together, and may indent them. */
const SLICE_MESSAGE = /((?:^ *>.*\n)*)\s*^ *Afk-Prd: *(.+)\n *Afk-Slice: *(.+)/gm;

/** The slices of this PRD that one commit's message names. */
export const slicesNamedIn = (message: string, prd: string, commit: string): BuiltSlice[] =>
  [...message.matchAll(SLICE_MESSAGE)].flatMap(([, quoted = "", of = "", id = ""]) =>
    sameId(of.trim(), prd) ? { id: id.trim(), commit, summary: unquoted(quoted) } : [],
  );

/** The slices of this PRD that the commits of `head` name, without the commits of `known`. Oldest first. */
export async function builtSlices(
  { git }: Clone,
  prd: string,
  head: string,
  ...known: string[]
): Promise<BuiltSlice[]> {
  if (known.includes(head)) return [];
  const range = [head, ...known.map((commit) => `^${commit}`)];
  const log = await git.run(["log", "-z", "--reverse", "--topo-order", "--format=%H%n%b", ...range, "--"]);
  const named = records(log).flatMap((record) => slicesNamedIn(record, prd, record.slice(0, record.indexOf("\n"))));
  // A slice that was reverted and built again has two commits.
  return named.filter((slice, index) => !hasSlice(named.slice(index + 1), slice));
}

export const hasSlice = (built: { id: string }[], { id }: { id: string }): boolean =>
  built.some((each) => sameId(each.id, id));
