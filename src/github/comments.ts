import type { GitHubApi } from "./api.ts";
import { type Author, authorOf } from "./people.ts";
import { asText, asTime, FULL_PAGES, readPages, understand } from "./replies.ts";

export interface Comment {
  /** Set where it was read with REST. */
  id?: number;
  author: Author;
  body: string;
  createdAt: number;
}

export const toComment = (
  raw: Parameters<typeof authorOf>[0] & { id?: number; body?: string; created_at: string },
): Comment => ({
  id: raw.id,
  author: authorOf(raw),
  body: asText(raw.body ?? ""),
  createdAt: asTime(raw.created_at),
});

/** Leaves out what strangers wrote. Apps stay, since afk or a worker may be running as one. */
export async function withoutStrangers<T extends Comment>(api: GitHubApi, comments: T[]): Promise<T[]> {
  const kept: T[] = [];
  for (const comment of comments)
    if (comment.author.isBot || (await api.people.hasRights(comment.author))) kept.push(comment);
  return kept;
}

/** The thread of an issue or PR, oldest first and without strangers. GitHub closes a thread at 2,500 comments. */
export const readComments = (api: GitHubApi, number: number): Promise<Comment[]> =>
  understand(api, `the comments on #${number}`, async () => {
    const { paginate, rest } = api.client;
    const pages = paginate.iterator(rest.issues.listComments, { ...api.repo, ...FULL_PAGES, issue_number: number });
    return withoutStrangers(api, (await readPages(pages)).map(toComment));
  });
