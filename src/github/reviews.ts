// What a PR's reviews, threads and conversation ask for, and what its reviewers have decided.
import { hasOwnMarker } from "../model/notice.ts";
import type { Remark, Review, Verdicts } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { botName, isForBots } from "./bots.ts";
import { type Comment, toComment, withoutStrangers } from "./comments.ts";
import type { RawReview, RawThread, RawWritten } from "./queries.ts";
import { asText } from "./replies.ts";

interface PullDiscussion {
  reviews: RawReview[];
  comments: RawWritten[];
  threads: RawThread[];
}

/** A hunk ends at the line in question, and that of a new file has all the lines above it. */
const HUNK_LINES = 30;

const PRAISE =
  /\b(?:lgtm|looks? (?:good|great|fine)(?: to me)?|(?:nice|great|good)(?: work| job)?|thanks?(?: you)?|ship ?it|approved?|merging)\b|\+1|[👍🚀🎉✅🙏]/giu;

/** "LGTM, thanks!" asks for nothing, and is not worth a night's slot. */
function isMerePraise(text: string): boolean {
  const rest = text.replace(PRAISE, "");
  return rest !== text && !/[\p{L}\p{N}?]/u.test(rest);
}

/** A comment is dated when it was drafted, but nobody could see it before its review was sent. */
const commentOf = ({ author, authorAssociation, body, createdAt }: RawWritten, sentAt?: string | null): Comment =>
  toComment({
    user: author && { login: author.login, type: author.__typename },
    author_association: authorAssociation,
    body,
    created_at: sentAt ?? createdAt,
  });

const remarkOf = ({ author, body, createdAt }: Comment): Remark => ({
  author: hasOwnMarker(body) ? "afk" : author.login,
  at: createdAt,
  text: hasOwnMarker(body) ? body.replace(/<!--.*?-->/g, "").trim() : body,
});

const stands = (review: { state: string } | null) => review?.state !== "PENDING" && review?.state !== "DISMISSED";

/** `listed` are the bots whose findings count. */
export async function reviewsIn(api: GitHubApi, conversation: PullDiscussion, listed: string[]): Promise<Review[]> {
  const { reviews, comments, threads } = conversation;
  const onLines = threads.flatMap((thread) => thread.comments.nodes.filter((raw) => raw !== null));
  const apps = [...reviews, ...comments, ...onLines].flatMap(({ author }) =>
    author?.__typename === "Bot" ? botName(author.login) : [],
  );
  const bots = [...new Set([...listed, ...apps])];
  const isPersons = ({ author, body }: Comment) => !author.isBot && !hasOwnMarker(body) && !isForBots(body, bots);

  async function ofThread({ path, line, originalLine, comments: { nodes } }: RawThread): Promise<Review[]> {
    const [first] = nodes;
    if (!first) return [];
    const all = nodes.flatMap((raw) =>
      raw && stands(raw.pullRequestReview) ? commentOf(raw, raw.pullRequestReview?.submittedAt) : [],
    );
    const said = await withoutStrangers(api, all);
    // A "+1" under a bot's finding takes it up.
    const byPerson = said.findLast(
      (each, index) => isPersons(each) && (!isMerePraise(each.body) || said[index - 1]?.author.isBot),
    );
    // What a bot adds to its finding, such as thanks for the fix, is no new one.
    const finding = stands(first.pullRequestReview) && all[0]?.author.isBot ? all[0] : undefined;
    const asking = byPerson ?? (finding && listed.includes(botName(finding.author.login)) && finding);
    if (!asking) return [];
    const thread = {
      id: String(BigInt(first.fullDatabaseId)),
      hunk: asText(first.diffHunk).split("\n").slice(-HUNK_LINES).join("\n"),
      remarks: said.map(remarkOf),
    };
    const place = { path: asText(path), line: line ?? originalLine ?? undefined };
    return [{ ...remarkOf(asking), ...place, thread, ...(!byPerson && { byBot: true }) }];
  }

  const withLines = new Set(onLines.map((raw) => raw.pullRequestReview?.fullDatabaseId));
  const summaries = reviews.filter(stands).map((raw) => {
    const isWordless = raw.state === "CHANGES_REQUESTED" && !raw.body && !withLines.has(raw.fullDatabaseId);
    return commentOf(isWordless ? { ...raw, body: "Changes are requested." } : raw, raw.submittedAt);
  });
  const asking = [...summaries, ...comments.map((raw) => commentOf(raw))].filter(
    (each) => isPersons(each) && !isMerePraise(each.body),
  );
  const found: Review[] = (await withoutStrangers(api, asking)).map(remarkOf);
  for (const thread of threads) if (!thread.isResolved) found.push(...(await ofThread(thread)));
  return found.sort((a, b) => a.at - b.at);
}

/** A reviewer's newest review of these kinds replaces their earlier ones. A mere comment does not. */
const DECISIVE = ["APPROVED", "CHANGES_REQUESTED", "DISMISSED"];

export async function verdictsIn(api: GitHubApi, reviews: RawReview[]): Promise<Verdicts> {
  const decisive = reviews
    .filter(({ state }) => DECISIVE.includes(state))
    .map((raw) => ({ ...commentOf(raw, raw.submittedAt), state: raw.state }));
  const newest = await withoutStrangers(api, [...new Map(decisive.map((one) => [one.author.login, one])).values()]);
  return {
    approvals: newest.flatMap(({ state, author, createdAt }) =>
      state === "APPROVED" && !author.isBot ? createdAt : [],
    ),
    changesRequestedBy: newest.flatMap(({ state, author }) => (state === "CHANGES_REQUESTED" ? author.login : [])),
  };
}
