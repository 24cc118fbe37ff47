// How an issue's body names its parent, and how a parent's body lists its slices.
import { parseDocument, prose } from "../text/document.ts";
import { HTML_COMMENT } from "../text/fields.ts";
import { headingText, sectionHeadings, sections } from "../text/sections.ts";
import type { Issue, IssueAddress } from "./issue.ts";

const REFERENCE = String.raw`(?:(?:https?://[^\s/]{1,100}/)?([\w.-]{1,100}/[\w.-]{1,100})(?:#|/issues/)|#)(\d{1,10})\b`;
/** What may stand before a reference: markup, or the start of a link. */
const WRAPPING = String.raw`[*_<[( ]{0,6}(?:[^[\]\n#]{0,200}\]\()?`;

const ANYWHERE = new RegExp(String.raw`(?<![\w.-])${REFERENCE}`);
const PARENT_WORDS = [
  "parent(?: (?:PRD|issue|epic|spec))?",
  String.raw`(?:this is )?(?:part|child|sub-?issue|slice)(?: \d{1,3}(?:/\d{1,3})?)? of`,
  // With no colon these begin ordinary sentences.
  "(?:PRD|spec|epic|父级?(?: ?(?:issue|PRD|任务|议题))?)(?=[*_]{0,2} ?[:：])",
].join("|");
const PARENT_LINE = new RegExp(
  `^[ >*_+-]{0,8}(?:${PARENT_WORDS})[*_]{0,2} ?[:：]?[*_ ]{0,4}(?:(?:the )?(?:PRD|issue|epic|spec) ?)?${WRAPPING}${REFERENCE}`,
  "im",
);
const PARENT_HEADINGS = [
  "Parent",
  "Parent PRD",
  "Parent issue",
  "Parent spec",
  "Part of",
  "父 issue",
  "父级",
  "父任务",
];
const TASK = new RegExp(String.raw`^\s{0,40}(?:[-*+]|\d{1,4}[.)]) +\[[ x]\] +${WRAPPING}${REFERENCE}`, "i");
const NOT_TASKS =
  /block|depend|prerequisite|related|see also|reference|out of scope|acceptance|parent|follow.?up|later/i;

/** Without what GitHub does not show, such as a template's hints. */
export const visibleText = (body: string): string => body.replace(HTML_COMMENT, "");

function addressIn(text: string, pattern: RegExp, home: string): IssueAddress | undefined {
  const [, repo = home, number] = text.match(pattern) ?? [];
  return number ? { repo: repo.toLowerCase(), number: Number(number) } : undefined;
}

/** The issue of this repo that it names as its parent. `/afk-worker` knows only the `## Parent` section. */
export function namedParent({ body, repo, number }: Issue, own: boolean): number | undefined {
  const doc = parseDocument(visibleText(body));
  const headings = own ? PARENT_HEADINGS : ["Parent"];
  const [section] = headings.flatMap((heading) => sections(doc, heading));
  const named =
    (section && addressIn(prose(section.body), ANYWHERE, repo)) ??
    (own ? addressIn(prose(doc.lines), PARENT_LINE, repo) : undefined);
  return named?.repo === repo && named.number !== number ? named.number : undefined;
}

/** The issues with which the items of its task lists begin. */
export function listedTasks({ body, repo, number }: Issue): IssueAddress[] {
  if (!/\[[ x]\] .{0,300}(?:#|\/issues\/)\d/i.test(body)) return [];
  const doc = parseDocument(visibleText(body));
  const headingOver = sectionHeadings(doc, 6);
  return doc.lines.flatMap(({ kind, text }, index) => {
    const task = kind === "code" ? undefined : addressIn(text, TASK, repo);
    if (!task || (task.repo === repo && task.number === number)) return [];
    const heading = headingOver[index];
    return heading && NOT_TASKS.test(headingText(heading)) ? [] : [task];
  });
}
