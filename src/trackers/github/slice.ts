import { iso } from "../../core/time.ts";
import type { Warning } from "../../generated/schemas.ts";
import type { Comment } from "../../github/comments.ts";
import type { Slice } from "../../model/prd.ts";
import { withoutLooseLines } from "../../model/wording.ts";
import { readVerifyAfter, sliceTextOf, sliceType } from "../text/content.ts";
import { parseDocument } from "../text/document.ts";
import { looksFinished, personWarnings } from "../text/signs.ts";
import { marksHitl, sliceHeading } from "../text/titles.ts";
import { type Issue, nameOf } from "./issue.ts";
import { holdIn, rolesIn } from "./labels.ts";
import type { Linker } from "./link.ts";
import { isByPerson, repliesIn } from "./notices.ts";
import type { IssueTree } from "./tree.ts";

const withComments = (body: string, comments: string[]): string =>
  comments.length > 0 ? `${body}\n\n## Comments\n\n${comments.join("\n\n---\n\n")}`.trimStart() : body;

/** Without afk's comments, a prompt is the same before and after its booking. */
export function textOf({ body }: Issue, thread: Comment[]): Pick<Slice, "text" | "bodyLength"> {
  const comments = thread
    .filter(isByPerson)
    .map((each) => `${each.author.login}, ${iso(each.createdAt).slice(0, 10)}:\n\n${each.body}`);
  return { text: withComments(body, comments), bodyLength: body.trimStart().length };
}

export interface ReadSlice {
  issue: Issue;
  slice: Slice;
  warnings: Warning[];
  replies: Record<string, string>;
}

/** `issue` is a child of `parent`, or `parent` itself where that is its own slice. */
export async function readSlice(tree: IssueTree, parent: Issue, issue: Issue, link: Linker): Promise<ReadSlice> {
  const { labels, own, threads } = tree;
  const isChild = issue !== parent;
  const isHome = issue.repo === parent.repo;
  const isLive = issue.open && isHome;
  const roles = isLive ? rolesIn(issue.labels, labels) : [];
  // A child that is a PRD itself is no work for this PRD's worker.
  const isWithheld = own && ((isChild && tree.isPrd(issue)) || holdIn(issue.labels, labels) !== undefined);
  const ready = roles.includes("ready-for-agent") && !isWithheld;
  // The comments of a slice that waits for an answer are read too, since a person may answer in one.
  const thread = ready || roles.includes("needs-info") ? await threads.of(issue) : [];
  const comments = thread.filter(isByPerson).map(({ body }) => body);
  const doc = parseDocument(issue.body);
  const heading = sliceHeading(issue.title);
  const written = sliceTextOf(doc);
  const slice: Slice = {
    id: isHome ? String(issue.number) : nameOf(issue),
    title: heading.title,
    where: issue.url,
    issue: isHome ? issue.number : undefined,
    ...textOf(issue, thread),
    // The text as 0.2 put it together, so that a fingerprint which it stored still holds.
    wording: withComments(
      issue.body,
      comments.filter((text) => withoutLooseLines(text).trim()),
    ),
    isBug: issue.isBug,
    open: issue.open,
    ready,
    looksFinished: ready && looksFinished(doc, comments),
    type: issue.labels.some(marksHitl) ? "hitl" : sliceType(heading.type, written.type, ready, roles),
    verifyAfter: comments.map(readVerifyAfter).findLast(Boolean) ?? written.verifyAfter,
    // The blockers of a PRD that is its own slice are the PRD's.
    ...(isLive && isChild ? await link.ofSlice(issue, written.blockers) : { blockers: [] }),
    stories: written.stories,
  };
  return { issue, slice, warnings: personWarnings(doc, slice), replies: repliesIn(thread) };
}
