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
}

/** A Conventional Commits subject. The summary is quoted, so that none of its lines can pass for a trailer. */
function commitMessage({ type, title, summary = "", prd, slice }: Message): string {
  const words = oneLine(title).replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase());
  const lines = defused(oneLine(summary)).match(/\S.{0,69}(?=\s|$)|\S+/gu) ?? [];
  const paragraphs = [
    conventional(`${type}: ${defused(words) || `slice ${slice}`}`).trimEnd(),
    lines.map((line) => QUOTE + line).join("\n"),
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

export const treeOf = ({ git }: Clone, commit: string): Promise<string> => git.run(["rev-parse", `${commit}^{tree}`]);

export interface BuiltSlice {
  id: string;
  commit: string;
  summary: string;
}

/** The slices of this PRD that `head` has and `base` lacks, oldest first. */
export async function builtSlices({ git }: Clone, prd: string, head: string, base: string): Promise<BuiltSlice[]> {
  if (head === base) return [];
  const trailer = (key: string) => `%(trailers:key=${key},valueonly,unfold,separator=%x2C)`;
  const format = `--format=%H%n${trailer("Afk-Prd")}%n${trailer("Afk-Slice")}%n%b`;
  const log = await git.run(["log", "-z", "--reverse", "--topo-order", format, head, `^${base}`, "--"]);
  return records(log).flatMap((record) => {
    const [commit = "", of = "", id, ...body] = record.split("\n");
    const quoted = body.filter((line) => line.startsWith(QUOTE)).map((line) => line.slice(QUOTE.length));
    return id && sameId(of, prd) ? { id, commit, summary: quoted.join(" ") } : [];
  });
}

export const hasSlice = (built: BuiltSlice[], { id }: { id: string }): boolean =>
  built.some((each) => sameId(each.id, id));
