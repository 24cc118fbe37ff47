// Many threads for few requests. GitHub lists a repo's comments from any moment on, and the slices of a PRD are
// mostly written, and later triaged, in one sitting. So one page from that moment holds the comments of them all.
import { iso, MINUTE } from "../core/time.ts";
import type { GitHubApi } from "./api.ts";
import { type Comment, toComment, withoutStrangers } from "./comments.ts";
import { tolerate } from "./errors.ts";
import { asNumber, asText, asTime, FULL_PAGES, understand } from "./replies.ts";

/** What a listing of issues says about a thread. */
export interface ThreadOutline {
  number: number;
  commentCount: number;
  createdAt: number;
  updatedAt: number;
}

interface ListedComment {
  id: number;
  issue: number;
  updatedAt: number;
  comment: Comment;
}

/** A label is often set a little after the comment that goes with it. */
const SITTING = 15 * MINUTE;
/** Where to look for an issue's comments, the likelier place first. */
const MOMENTS = [
  ({ createdAt, updatedAt }: ThreadOutline) => Math.max(createdAt, updatedAt - SITTING),
  ({ createdAt }: ThreadOutline) => createdAt,
];
/** A page saves a request only where it serves this many threads. */
const WORTH_A_PAGE = 2;
/** How many pages that serve too few threads are read for each of the MOMENTS, as where a busy issue fills them. */
const MOST_WASTED = 2;

/** Empty where the server has no such listing. */
const readPage = (api: GitHubApi, since: string): Promise<ListedComment[]> =>
  understand(api, "the repo's comments", async () => {
    const reply = await api.client.rest.issues
      .listCommentsForRepo({ ...api.repo, ...FULL_PAGES, sort: "updated", direction: "asc", since })
      .catch(tolerate(404));
    return (reply?.data ?? []).map((raw) => ({
      id: asNumber(raw.id),
      issue: Number(asText(raw.issue_url).split("/").at(-1)),
      updatedAt: asTime(raw.updated_at),
      comment: toComment(raw),
    }));
  });

/** The threads that were found whole, by their issue's count of comments. Each is as `readComments` gives it. */
export async function findThreads(api: GitHubApi, wanted: ThreadOutline[]): Promise<Map<number, Comment[]>> {
  const found = new Map(wanted.map(({ number }) => [number, new Map<number, Comment>()]));
  const threadOf = ({ number }: ThreadOutline) =>
    [...(found.get(number) ?? [])].sort(([a], [b]) => a - b).map(([, comment]) => comment);
  // A comment that is newer than the count must not stand in for one that is missing.
  const isWhole = (issue: ThreadOutline) =>
    threadOf(issue).filter(({ createdAt }) => createdAt <= issue.updatedAt).length === issue.commentCount;
  const searched: { from: number; to: number }[] = [];
  const isNew = (moment: number) => !searched.some(({ from, to }) => from <= moment && moment <= to);

  for (const momentOf of MOMENTS) {
    for (let wasted = 0; wasted < MOST_WASTED; ) {
      const moments = wanted.flatMap((issue) => (isWhole(issue) ? [] : momentOf(issue))).filter(isNew);
      if (moments.length <= WORTH_A_PAGE) break;
      const from = Math.min(...moments);
      // GitHub counts in seconds, and may leave out the one that is named.
      const page = await readPage(api, iso(from - 1000));
      const end = page.at(FULL_PAGES.per_page - 1)?.updatedAt ?? Infinity;
      searched.push({ from, to: Math.max(from, end) });
      const news = page.filter(({ id, issue }) => found.get(issue)?.has(id) === false);
      for (const { id, issue, comment } of news) found.get(issue)?.set(id, comment);
      if (new Set(news.map(({ issue }) => issue)).size < WORTH_A_PAGE) wasted++;
    }
  }
  const threads = new Map<number, Comment[]>();
  for (const issue of wanted.filter(isWhole)) threads.set(issue.number, await withoutStrangers(api, threadOf(issue)));
  return threads;
}
