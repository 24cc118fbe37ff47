// Every GraphQL text that afk sends, and the shapes of the replies. A test holds the texts against GitHub's schema.

const PAGE = "pageInfo { hasNextPage endCursor }";
const WRITTEN = "body createdAt authorAssociation author { __typename login }";

export interface Page<T> {
  /** A node that the token may not see is null. */
  nodes: (T | null)[];
  pageInfo?: { hasNextPage: boolean; endCursor: string | null };
}

export interface RawWritten {
  body: string;
  createdAt: string;
  authorAssociation: string;
  /** Null for an account that was deleted. */
  author: { __typename: string; login: string } | null;
}

export interface RawReview extends RawWritten {
  fullDatabaseId: string;
  state: string;
  submittedAt: string | null;
}

export interface RawThread {
  isResolved: boolean;
  path: string;
  line: number | null;
  originalLine: number | null;
  comments: Page<
    RawWritten & {
      fullDatabaseId: string;
      diffHunk: string;
      pullRequestReview: Pick<RawReview, "fullDatabaseId" | "state" | "submittedAt"> | null;
    }
  >;
}

export type RawCheck =
  | {
      __typename: "StatusContext";
      context: string;
      state: string;
      description: string | null;
      targetUrl: string | null;
    }
  | {
      __typename: "CheckRun";
      databaseId: number;
      name: string;
      status: string;
      conclusion: string | null;
      title?: string | null;
      summary?: string | null;
      text?: string | null;
      checkSuite: { app: { slug: string } | null; workflowRun: { workflow: { databaseId: number } } | null };
    };

export interface RawCommit {
  statusCheckRollup: { contexts: Page<RawCheck> } | null;
}

export interface RawDetails extends RawCommit {
  state: string;
  headRefOid: string;
  mergeable: string;
  mergeStateStatus: string;
  reviewDecision: string | null;
  reviewRequests: Page<{ requestedReviewer: { __typename: string; login?: string } | null }> | null;
  reviews: Page<RawReview>;
  comments: Page<RawWritten>;
  reviewThreads: Page<RawThread>;
}

/** The lists of a PR that can run to several pages, each with the fields of an item. */
const LISTS = {
  reviews: `${WRITTEN} fullDatabaseId state submittedAt`,
  comments: WRITTEN,
  reviewThreads: `isResolved path line originalLine comments(first: 100) {
    nodes { ${WRITTEN} fullDatabaseId diffHunk pullRequestReview { fullDatabaseId state submittedAt } } }`,
};
export type ListName = keyof typeof LISTS;

const list = (name: ListName, after = "") => `${name}(first: 100${after}) { ${PAGE} nodes { ${LISTS[name]} } }`;

const checks = (after = "", more = "") => `statusCheckRollup { contexts(first: 100${after}) { ${PAGE} nodes {
  __typename
  ... on StatusContext { context state description targetUrl }
  ... on CheckRun { databaseId name status conclusion ${more}
    checkSuite { app { slug } workflowRun { workflow { databaseId } } } } } } }`;

const DETAILS = `fragment Details on PullRequest {
  state headRefOid mergeable mergeStateStatus reviewDecision
  reviewRequests(first: 20) { nodes { requestedReviewer { __typename ... on Bot { login } } } }
  ${checks()} ${list("reviews")} ${list("comments")} ${list("reviewThreads")} }`;

const inRepo = (variables: string[], fields: string): string =>
  `query(${["$owner: String!", "$repo: String!", ...variables].join(", ")}) {
    repository(owner: $owner, name: $repo) { ${fields} } }`;

/** Its reply has `pull12` for PR 12, and `base0` for the tip that the variable of that name gives. */
export function detailsQuery(numbers: number[], bases: string[]): string {
  const names = bases.map((_, index) => `base${index}`);
  const fields = [
    ...numbers.map((number) => `pull${number}: pullRequest(number: ${number}) { ...Details }`),
    ...names.map((name) => `${name}: object(expression: $${name}) { ... on Commit { ${checks()} } }`),
  ];
  const variables = names.map((name) => `$${name}: String!`);
  return `${inRepo(variables, fields.join("\n"))}\n${DETAILS}`;
}

export const listQuery = (name: ListName): string =>
  inRepo(["$number: Int!", "$after: String"], `pullRequest(number: $number) { ${list(name, ", after: $after")} }`);

/** The checks of one commit, with what they printed. */
export const CHECKS_QUERY = inRepo(
  ["$commit: String!", "$after: String"],
  `object(expression: $commit) { ... on Commit { ${checks(", after: $after", "title summary text")} } }`,
);

export const draftMutation = (draft: boolean): string => {
  const name = draft ? "convertPullRequestToDraft" : "markPullRequestReadyForReview";
  return `mutation($id: ID!) { ${name}(input: { pullRequestId: $id }) { pullRequest { isDraft } } }`;
};
