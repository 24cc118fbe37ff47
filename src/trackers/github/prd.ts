import { createHash } from "node:crypto";
import { oneLine } from "../../core/text.ts";
import type { Reason } from "../../generated/schemas.ts";
import { isClaim, type Labels, type Prd, type PrdBlocker, unlistedPrd } from "../../model/prd.ts";
import { markIn } from "../comments.ts";
import { prdBlockersOf, sliceBlockersOf } from "../text/blocked-by.ts";
import { parseDocument } from "../text/document.ts";
import { mentionWarnings } from "../text/mentions.ts";
import { storiesOf } from "../text/stories.ts";
import { prdTitle } from "../text/titles.ts";
import { believed, type Family, readFamily } from "./families.ts";
import type { Issue } from "./issue.ts";
import { holdIn, rolesIn } from "./labels.ts";
import { linker } from "./link.ts";
import type { IssueReader } from "./listing.ts";
import { repliesIn } from "./notices.ts";
import { type ReadSlice, readSlice, textOf } from "./slice.ts";
import { asOneText } from "./threads.ts";
import { type IssueTree, isBelieved } from "./tree.ts";
import { warningsOf } from "./warnings.ts";

function stateOf(issue: Issue, labels: Labels): Pick<Prd, "role" | "state" | "hold"> {
  const [role] = rolesIn(issue.labels, labels);
  const hold = holdIn(issue.labels, labels);
  if (role && (isClaim(role) || !hold || hold === labels[role])) return { role, state: labels[role], hold };
  return { role: "other", state: hold ?? "", hold };
}

const unapproved = ({ url }: Issue, labels: Labels): Reason => ({
  code: "not-tracking",
  message: `Its author has no rights in the repo, and it is not labelled ${labels["ready-for-agent"]}`,
  fix: `Read ${url}, and add that label if an agent may act on it`,
});

/** Its title, state and claim, with no slices. */
export async function barePrd({ labels, threads }: IssueReader, issue: Issue): Promise<Prd> {
  const { number, title, url } = believed(issue, issue.repo, labels);
  const prd = { ...unlistedPrd(String(number)), title: prdTitle(title) || oneLine(title), where: url, issue: number };
  if (!issue.open) return { ...prd, state: "closed", hold: "closed" };
  const state = stateOf(issue, labels);
  const mark = state.role === "scheduled" ? markIn(asOneText(await threads.of(issue))) : undefined;
  return { ...prd, ...state, mark };
}

/** A `blocked` label counts as a blocker only where the issue names no other. */
function blockersOf({ labels }: Issue, named: PrdBlocker[]): PrdBlocker[] {
  const label = labels.find((name) => /^(?:status\W+)?blocked$/i.test(name));
  return named.length > 0 || !label ? named : [{ kind: "other", text: `its label ${oneLine(label)}` }];
}

/** SHA-256, since an author could work out a second text that has the same fingerprint as their first. */
const digestOf = ({ title, body }: Issue): string =>
  createHash("sha256")
    .update(JSON.stringify([title, body]))
    .digest("hex");

/** Only an issue with the ready label gives an outsider's words, so any other needs no approval. */
function outsidersIn({ parent, children }: Family, labels: Labels): Pick<Prd, "outsiders"> {
  const written = [parent, ...children].filter(
    (issue) => issue.byOutsider && issue.repo === parent.repo && isBelieved(issue, labels),
  );
  return written.length > 0 ? { outsiders: Object.fromEntries(written.map((one) => [one.number, digestOf(one)])) } : {};
}

export async function readPrd(tree: IssueTree, issue: Issue): Promise<Prd> {
  const { labels } = tree;
  const family = await readFamily(tree, issue);
  const { parent, children } = family;
  const roles = rolesIn(parent.labels, labels);
  const isOwnSlice =
    tree.own && children.length === 0 && (roles.includes("ready-for-agent") || !roles.includes("tracking"));
  const link = linker(tree, family);

  const slices: ReadSlice[] = [];
  for (const each of isOwnSlice ? [parent] : children) slices.push(await readSlice(tree, parent, each, link));

  const doc = parseDocument(parent.body);
  const thread = await tree.threads.of(parent);
  const named = await link.ofPrd(isOwnSlice ? sliceBlockersOf(doc) : prdBlockersOf(doc));
  const head = { ...(await barePrd(tree, issue)), blockers: blockersOf(parent, named) };

  function openPrd(name: string): string | undefined {
    const other = tree.open.get(Number(name.replace(/^#/, "")));
    return other && tree.isPrd(other) && tree.parentOf(other) !== parent.number ? String(other.number) : undefined;
  }

  return {
    ...head,
    isBug: parent.isBug,
    ...outsidersIn(family, labels),
    ...textOf(parent, thread),
    replies: Object.assign(repliesIn(thread), ...slices.map(({ replies }) => replies)),
    ownWorkersOnly: isOwnSlice ? "it is one issue with no slices" : undefined,
    stories: storiesOf(doc),
    slices: slices.map(({ slice }) => slice),
    warnings: [...(await warningsOf(tree.people, parent, slices)), ...mentionWarnings(head, doc, openPrd)],
    problems: isBelieved(parent, labels) ? [] : [unapproved(parent, labels)],
  };
}
