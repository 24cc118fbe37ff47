// afk's commits on a run's branch. Their trailers tell any later run which slices the branch has.
import { oneLine } from "../../core/text.ts";
import { commitFailure, conventional } from "../../git/commit-words.ts";
import { records } from "../../git/git.ts";
import { sameId } from "../../model/prd.ts";
import { defused } from "../words.ts";
import type { Clone } from "./clone.ts";

const QUOTE = "> ";

export interface Message {
  type: "feat" | "fix" | "chore";
  title: string;
  /** The agent's words. */
  summary?: string;
  prd: string;
  slice?: string;
  skipsCi?: boolean;
}

/** A Conventional Commits subject. The summary is quoted, so that none of its lines can pass for a trailer. */
function commitMessage({ type, title, summary = "", prd, slice, skipsCi }: Message): string {
  const words = oneLine(title).replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());
  const lines = defused(oneLine(summary)).match(/\S.{0,69}(?=\s|$)|\S+/gu) ?? [];
  const paragraphs = [
    conventional(`${type}: ${defused(words) || `slice ${slice}`}`).trimEnd(),
    lines.map((line) => QUOTE + line).join("\n"),
    skipsCi && "[skip ci]",
    `Afk-Prd: ${oneLine(prd)}${slice === undefined ? "" : `\nAfk-Slice: ${oneLine(slice)}`}`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

/** With the user's identity, and signed where they sign. It moves no branch. */
export async function commitTree(
  { git, signs }: Clone,
  tree: string,
  parents: string[],
  message: Message,
): Promise<string> {
  const flags = [...parents.flatMap((parent) => ["-p", parent]), ...(signs ? ["-S"] : [])];
  const made = await git.attempt(["commit-tree", ...flags, tree], { input: commitMessage(message) });
  if (made.ok) return made.text;
  throw commitFailure(made, { summary: "git could not make the commit" });
}

/** A commit that is never pushed, and so needs no words and no signature. */
export const commitOf = ({ git }: Clone, tree: string, parents: string[]): Promise<string> =>
  git.run(["commit-tree", ...parents.flatMap((parent) => ["-p", parent]), "-m", "The change", tree]);

export const treeOf = ({ git }: Clone, commit: string): Promise<string> => git.run(["rev-parse", `${commit}^{tree}`]);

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
const SLICE_MESSAGE = /((?:^ *> .*\n)*)\s*^ *Afk-Prd: *(.+)\n *Afk-Slice: *(.+)/gm;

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
  const named = records(log).flatMap((record) =>
    [...record.matchAll(SLICE_MESSAGE)].flatMap(([, quoted = "", of = "", id = ""]) => {
      const summary = oneLine(quoted.replace(/^ *> /gm, ""));
      return sameId(of.trim(), prd) ? { id: id.trim(), commit: record.slice(0, record.indexOf("\n")), summary } : [];
    }),
  );
  // A slice that was reverted and built again has two commits.
  return named.filter((slice, index) => !hasSlice(named.slice(index + 1), slice));
}

export const hasSlice = (built: { id: string }[], { id }: { id: string }): boolean =>
  built.some((each) => sameId(each.id, id));
