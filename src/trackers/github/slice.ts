import type { Warning } from "../../generated/schemas.ts";
import type { Comment } from "../../github/comments.ts";
import type { Slice } from "../../model/prd.ts";
import { isOwnComment } from "../comments.ts";
import { readVerifyAfter, sliceTextOf, sliceType } from "../text/content.ts";
import { parseDocument } from "../text/document.ts";
import { looksFinished, personWarnings } from "../text/signs.ts";
import { marksHitl, sliceHeading } from "../text/titles.ts";
import { type Issue, nameOf } from "./issue.ts";
import { holdIn, rolesIn } from "./labels.ts";
import type { Linker } from "./link.ts";
import type { IssueSource } from "./source.ts";

/** What people wrote. Without afk's comments, a prompt is the same before and after its booking. */
export const wordsOfPeople = (thread: Comment[]): string[] =>
  thread.filter(({ author, body }) => !author.isBot && !isOwnComment(body)).map(({ body }) => body);

export const promptText = (body: string, comments: string[]): string =>
  comments.length > 0 ? `${body}\n\n## Comments\n\n${comments.join("\n\n---\n\n")}`.trimStart() : body;

export interface ReadSlice {
  issue: Issue;
  slice: Slice;
  warnings: Warning[];
}

export interface SlicePlace {
  home: string;
  /** It has children or is a PRD itself, so it is no work for this PRD's worker. */
  isContainer: boolean;
  /** Undefined for a PRD that is its own slice, whose blockers are the PRD's. */
  link: Linker | undefined;
}

export async function readSlice(
  source: IssueSource,
  issue: Issue,
  { home, isContainer, link }: SlicePlace,
): Promise<ReadSlice> {
  const { labels, own, threads } = source;
  const isHome = issue.repo === home;
  const isLive = issue.open && isHome;
  const roles = isLive ? rolesIn(issue.labels, labels) : [];
  const isWithheld = own && (isContainer || holdIn(issue.labels, labels) !== undefined);
  const ready = roles.includes("ready-for-agent") && !isWithheld;
  // A halted slice is read whole too, since a comment on it is an edit.
  const comments = ready || roles.includes("needs-info") ? wordsOfPeople(await threads.of(issue)) : [];
  const doc = parseDocument(issue.body);
  const heading = sliceHeading(issue.title);
  const written = sliceTextOf(doc);
  const slice: Slice = {
    id: isHome ? String(issue.number) : nameOf(issue),
    title: heading.title,
    where: issue.url,
    issue: isHome ? issue.number : undefined,
    text: promptText(issue.body, comments),
    isBug: issue.isBug,
    open: issue.open,
    ready,
    looksFinished: ready && looksFinished(doc, comments),
    type: issue.labels.some(marksHitl) ? "hitl" : sliceType(heading.type, written.type, ready, roles),
    verifyAfter: comments.map(readVerifyAfter).findLast(Boolean) ?? written.verifyAfter,
    ...(isLive && link ? await link.ofSlice(issue, written.blockers) : { blockers: [] }),
    stories: written.stories,
  };
  return { issue, slice, warnings: personWarnings(doc, slice) };
}
