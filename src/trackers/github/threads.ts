import type { GitHubApi } from "../../github/api.ts";
import { findThreads } from "../../github/comment-pages.ts";
import { type Comment, readComments } from "../../github/comments.ts";
import type { Issue } from "./issue.ts";

/** The comments of people with rights and of apps, oldest first. No thread is asked for twice. */
export interface Threads {
  of(issue: Pick<Issue, "number"> & Partial<Pick<Issue, "commentCount">>): Promise<Comment[]>;
  /** Reads ahead those that come cheaper together. */
  gather(issues: Issue[]): Promise<void>;
}

export function threadsOf(api: GitHubApi): Threads {
  const known = new Map<number, Comment[] | Promise<Comment[]>>();
  return {
    async of({ number, commentCount }) {
      const thread = known.get(number) ?? (commentCount === 0 ? [] : readComments(api, number));
      known.set(number, thread);
      return thread;
    },

    async gather(wanted) {
      const found = await findThreads(
        api,
        wanted.filter(({ number }) => !known.has(number)),
      );
      for (const [number, thread] of found) known.set(number, thread);
    },
  };
}

export const asOneText = (thread: Comment[]): string => thread.map(({ body }) => body).join("\n\n");
