// A blocker that is written as an issue's URL means the file that is a copy of that issue, or else the issue itself.
import { type Blocker, idKey, type Prd, type PrdBlocker } from "../../../model/prd.ts";
import type { BlockerRef } from "../../text/blockers.ts";
import { parseDocument } from "../../text/document.ts";
import { fields, key } from "../../text/fields.ts";
import type { SliceFile } from "./slice.ts";

export interface IssueLookup {
  /** This repo's owner/name, in lower case. */
  home: string;
  /** False also where GitHub does not show the issue. */
  isClosed(issue: { repo: string; number: number }): Promise<boolean>;
}

const OWN_URL = key("issue(?: url| link)?", "url", "link", "source");
const ISSUE_URL = /https?:\/\/(?:www\.)?github\.com\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/(\d{1,9})\b/i;
/** Each costs a request. A blocker past this many stays open. */
const MOST_LOOKUPS = 30;

/** `owner/name#12` for a text with an issue's URL in it. */
export function issueIn(text: string): string | undefined {
  const [, repo, number] = ISSUE_URL.exec(text) ?? [];
  return repo && `${repo.toLowerCase()}#${number}`;
}

/** The issue that a file names as its original, in a field such as `Source:`. */
export const originalOf = ({ slice }: SliceFile): string | undefined =>
  fields(parseDocument(slice.text), OWN_URL).flatMap(({ value, weak }) => (!weak && issueIn(value)) || [])[0];

export const isHomeIssue = (ref: BlockerRef, home: string | undefined): ref is BlockerRef & { kind: "issue" } =>
  ref.kind === "issue" && ref.repo.toLowerCase() === home && !ref.text.includes("/pull/");

/**
 * Whether the files are numbered like their issues. Often `01` is issue 2, since the PRD is issue 1, and then some slice
 * would be blocked by itself or by a later one.
 */
export const areNumberedAsIssues = (files: SliceFile[], home: string | undefined): boolean =>
  files.every(({ refs }, index) =>
    refs.every(
      (ref) => !isHomeIssue(ref, home) || !files.slice(index).some(({ slice }) => idKey(slice.id) === `${ref.number}`),
    ),
  );

const textOf = (blocker: Blocker | PrdBlocker): string => ("text" in blocker ? blocker.text : "");

/** Takes away each blocker that is the URL of a closed issue. */
export async function dropClosedIssues(prds: Prd[], { isClosed }: IssueLookup): Promise<void> {
  const slices = prds.flatMap((prd) => (prd.role === "closed" ? [] : prd.slices));
  const texts = [...prds, ...slices].flatMap(({ blockers }) => blockers.map(textOf));
  const closed = new Set<string | undefined>();
  for (const issue of [...new Set(texts.flatMap((text) => issueIn(text) ?? []))].slice(0, MOST_LOOKUPS)) {
    const [repo = "", number] = issue.split("#");
    if (await isClosed({ repo, number: Number(number) })) closed.add(issue);
  }
  const isDone = (blocker: Blocker | PrdBlocker) => closed.has(issueIn(textOf(blocker)));
  for (const slice of slices) {
    const done = slice.blockers.filter(isDone).map(textOf);
    if (done.length > 0) slice.closedOutside = [...(slice.closedOutside ?? []), ...done];
    slice.blockers = slice.blockers.filter((blocker) => !isDone(blocker));
  }
  for (const prd of prds) prd.blockers = prd.blockers.filter((blocker) => !isDone(blocker));
}
