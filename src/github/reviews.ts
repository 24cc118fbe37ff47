import { hasOwnMarker, type Review } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import type { ThreadReader } from "./comment-pages.ts";
import { type Comment, toComment, withoutStrangers } from "./comments.ts";
import { asText, FULL_PAGES, readPages, understand } from "./replies.ts";

type Remark = Comment & Pick<Review, "path" | "line">;

const PRAISE =
  /\b(?:lgtm|looks? (?:good|great|fine)(?: to me)?|(?:nice|great|good)(?: work| job)?|thanks?(?: you)?|ship ?it|approved?|merging)\b|\+1|[👍🚀🎉✅🙏]/giu;

/** "LGTM, thanks!" asks for nothing, and is not worth a night's slot. */
function isMerePraise(text: string): boolean {
  const rest = text.replace(PRAISE, "");
  return rest !== text && !/[\p{L}\p{N}?]/u.test(rest);
}

/** The reviews' own texts, and the comments on lines. */
async function readRemarks({ client, repo }: GitHubApi, number: number, hasLines: boolean): Promise<Remark[]> {
  const on = { ...repo, ...FULL_PAGES, pull_number: number };
  const [reviews, onLines] = await Promise.all([
    readPages(client.paginate.iterator(client.rest.pulls.listReviews, on), (raw) => raw),
    hasLines ? readPages(client.paginate.iterator(client.rest.pulls.listReviewComments, on), (raw) => raw) : [],
  ]);
  const stands = (review?: { state: string }) => review?.state !== "PENDING" && review?.state !== "DISMISSED";
  const byId = new Map(reviews.map((review) => [review.id, review]));
  const withLines = new Set(onLines.map((raw) => raw.pull_request_review_id));

  const summaries = reviews.filter(stands).map((raw) => {
    const isWordless = raw.state === "CHANGES_REQUESTED" && !raw.body && !withLines.has(raw.id);
    const body = isWordless ? "Changes are requested." : raw.body;
    return toComment({ ...raw, body, created_at: asText(raw.submitted_at) });
  });
  const comments = onLines.flatMap((raw) => {
    const review = byId.get(raw.pull_request_review_id ?? 0);
    if (!stands(review)) return [];
    // A comment is dated when it was drafted, but nobody could see it before its review was sent.
    const comment = toComment({ ...raw, created_at: review?.submitted_at ?? raw.created_at });
    return [{ ...comment, path: asText(raw.path), line: raw.line ?? raw.original_line }];
  });
  return [...summaries, ...comments];
}

export async function readReviews(api: GitHubApi, number: number, threadOf: ThreadReader): Promise<Review[]> {
  // The PR says how many comments it has, so that an empty list need not be asked for.
  const { data: pull } = await api.client.rest.pulls.get({ ...api.repo, pull_number: number });
  const [remarks, thread] = await Promise.all([
    understand(api, `the reviews of #${number}`, () => readRemarks(api, number, pull.review_comments !== 0)),
    threadOf(number, pull.comments),
  ]);
  const all: Remark[] = [...(await withoutStrangers(api, remarks)), ...thread];
  return all
    .filter(({ author, body }) => !author.isBot && body.trim() && !hasOwnMarker(body) && !isMerePraise(body))
    .sort((a, b) => a.createdAt - b.createdAt)
    .map(({ author, body, createdAt, path, line }) => ({
      author: author.login,
      at: createdAt,
      text: body,
      ...(path && { path }),
      ...(line && { line }),
    }));
}
