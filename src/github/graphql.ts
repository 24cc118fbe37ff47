// GraphQL answers 200 also where it fails, and gives what it could read beside the errors.
import { AfkError } from "../core/diagnostics.ts";
import { at, listAt, textAt } from "../core/json.ts";
import { HOUR } from "../core/time.ts";
import type { GitHubApi } from "./api.ts";
import { excerpt, noToken, ReplyFault, rateLimited } from "./errors.ts";
import type { Page } from "./queries.ts";

/** 10,000 items. */
const MOST_PAGES = 100;

interface QueryReply<T> {
  repository: T;
  /** The fields of `repository` whose checks the token may not all see. */
  hidesChecks: Set<unknown>;
}

/** A token that may not see checks, and a PR that is gone, leave a null in the reply. Any other error is thrown. */
export async function askRepo<T>(api: GitHubApi, query: string, variables: object): Promise<QueryReply<T>> {
  if (!api.tokenSource) throw noToken(api.slug);
  const reply = await api.client.graphql(query, { ...api.repo, ...variables }).then(
    (data) => ({ data }),
    (error: unknown) => {
      if (!at(error, "errors")) throw error;
      return error;
    },
  );
  const hidesChecks = new Set<unknown>();
  for (const error of listAt(reply, "errors")) {
    const [type, path] = [textAt(error, "type") ?? "", listAt(error, "path")];
    if (type.startsWith("RATE_LIMIT")) {
      const reset = Number(at(reply, "headers", "x-ratelimit-reset")) * 1000;
      throw rateLimited(api, reset ? reset - api.clock.now() : HOUR);
    }
    // Checks are still whole where only the workflow or the app behind one is hidden.
    if (type === "FORBIDDEN" && (path.includes("checkSuite") || path.includes("reviewRequests"))) continue;
    if (type === "FORBIDDEN" && (path.includes("statusCheckRollup") || path.length === 2)) hidesChecks.add(path[1]);
    else if (type !== "NOT_FOUND" || path.length !== 2)
      throw new AfkError({
        summary: "GitHub refused a read",
        detail: `afk asked about the pull requests of ${api.slug}.`,
        output: excerpt(textAt(error, "message") ?? ""),
        fix: "Set GH_TOKEN to a token that can read the repo's pull requests, or run the command again.",
      });
  }
  return { repository: at(reply, "data", "repository") as T, hidesChecks };
}

/** The items of this page and of those after it. */
export async function allOf<T>(first: Page<T>, next: (after: string) => Promise<Page<T>>): Promise<T[]> {
  const nodes = [...first.nodes];
  for (let page = first, read = 1; page.pageInfo?.hasNextPage && page.pageInfo.endCursor; read++) {
    if (read === MOST_PAGES) throw new ReplyFault(`The listing has no end after ${MOST_PAGES} pages.`);
    page = await next(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return nodes.filter((node) => node !== null);
}
