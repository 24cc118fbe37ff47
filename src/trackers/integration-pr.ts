import { slug } from "../core/text.ts";
import { canBeResult, type Pull } from "../model/pull.ts";

/** A title names a folder's id as a whole word, and an issue's number as `#23` or `PRD 23`. */
type IdKind = "folder" | "issue-number";

/** Neither part of a word, nor of a version, date or time. */
const NUMBER_START = String.raw`(?<![\p{L}\p{N}_]|\d[-./:,])`;
const NUMBER_END = String.raw`(?![\p{L}\p{N}_]|[-./:]\d|,\d{3}\b)`;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

function isOnBranch(branch: string, id: string, kind: IdKind): boolean {
  const [, name] = branch.match(/^feature\/(.+)/i) ?? [];
  if (!name) return false;
  const written = kind === "issue-number" ? name.replace(/^0+/, "") : name;
  return `${slug(written)}-`.startsWith(`${slug(id)}-`);
}

function titlePattern(id: string, repo: string, kind: IdKind): string {
  if (kind === "issue-number")
    return `${NUMBER_START}(?:(?:${literal(repo)})?#|PRD[ :-]{0,2}#?)0{0,5}${literal(id)}${NUMBER_END}`;
  if (/^\d+$/.test(id)) {
    // Nobody counts with a leading zero. Any other number needs a sign that it is an id.
    const bare = id.startsWith("0") ? `${NUMBER_START}${id}${NUMBER_END}|` : "";
    return String.raw`${bare}(?:\bPRD[ :-]{0,2}#?|${NUMBER_START}#)${id}${NUMBER_END}|(?:^|\w(?=\())[[(]${id}[\])]|^${id} ?[:—–]\s`;
  }
  // A folder's name is a word with its hyphens: dark-mode is not in dark-mode-v2.
  return String.raw`(?:(?<![\p{L}\p{N}_]-?)|(?<=\bPRD-))${literal(id)}(?![-.]?[\p{L}\p{N}_])`;
}

/** A dependency bot's PR quotes other projects' release notes, whose issue numbers are not this repo's. */
const UPDATES_DEPENDENCY = /^(?:dependabot|renovate)\//;

/** Whether the PR is the one that delivers this PRD. */
export function isIntegrationPr({ id, issue }: { id: string; issue?: number }, pull: Pull, kind: IdKind): boolean {
  if (!canBeResult(pull) || UPDATES_DEPENDENCY.test(pull.branch)) return false;
  if (issue !== undefined && pull.closes.includes(issue)) return true;
  if (isOnBranch(pull.branch, id, kind)) return true;
  // Every PRD meets every PR, and compiling the pattern is the slow part.
  if (!pull.title.toLowerCase().includes(id.toLowerCase())) return false;
  const repo = pull.url.split("/").slice(3, 5).join("/");
  return new RegExp(titlePattern(id, repo, kind), "iu").test(pull.title);
}

/** Of the PRs that could be a run's, the first that was not turned down, or else the first. A later one follows it up. */
export function likeliestPull(candidates: Pull[]): Pull | undefined {
  const inOrder = candidates.toSorted((a, b) => a.createdAt - b.createdAt);
  return inOrder.find(({ state }) => state !== "closed") ?? inOrder[0];
}

/** A `Closes` line for each of these that is an issue's number. */
export const closesIssues = (issues: (string | number | false | undefined)[]): string[] =>
  [...new Set(issues.map(String))].flatMap((issue) => (/^\d+$/.test(issue) ? `Closes #${issue}` : []));
