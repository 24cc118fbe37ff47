// The stand-in GitHub's GraphQL. GitHub's own schema checks each query, and shapes its reply.
import { createRequire } from "node:module";
import { join } from "node:path";
import { commentJson } from "./github-json.mjs";
import { merges } from "./github-origin.mjs";
import { Reply } from "./reply.mjs";

export const NO_DRAFTS = "Draft pull requests are not supported in this repository.";

let loaded;

/** The schema takes a tenth of a second to load, and most tests ask nothing with GraphQL. */
export function gitHubSchema() {
  const require = createRequire(import.meta.url);
  const graphql = require("graphql");
  if (!loaded) {
    const json = require(join(import.meta.dirname, "../../node_modules/@octokit/graphql-schema/schema.json"));
    loaded = graphql.buildClientSchema(json.data ?? json, { assumeValid: true });
  }
  return { graphql, schema: loaded };
}

/** afk has only a few queries, and checking one takes longer than answering it. */
const documents = new Map();

function checked(query) {
  if (!documents.has(query)) {
    const { graphql, schema } = gitHubSchema();
    const document = graphql.parse(query);
    documents.set(query, { document, errors: graphql.validate(schema, document) });
  }
  return documents.get(query);
}

const failure = (type, message) => Object.assign(new Error(message), { type });
const upper = (text) => text?.toUpperCase() ?? null;

const connection =
  (items) =>
  ({ first, after }) => {
    const from = Number(after ?? 0);
    const pageInfo = { hasNextPage: from + first < items.length, endCursor: String(from + first) };
    return { nodes: items.slice(from, from + first), pageInfo };
  };

function written(hub, comment) {
  const { user, author_association, created_at, body } = commentJson(hub, comment);
  const author = { __typename: user.type, login: user.login.replace("[bot]", "") };
  return { body: body ?? "", createdAt: created_at, authorAssociation: author_association, author };
}

function commit(hub, { checks, status }) {
  const runs = checks.map(({ id, name, conclusion, summary, log, workflow, isWaiting }) => ({
    ...{ __typename: "CheckRun", databaseId: id, name, summary, conclusion: upper(conclusion) },
    status: conclusion ? "COMPLETED" : isWaiting ? "WAITING" : "IN_PROGRESS",
    checkSuite:
      log === undefined
        ? { app: { slug: "other-ci" } }
        : { app: { slug: "github-actions" }, workflowRun: { workflow: { databaseId: workflow } } },
  }));
  const hidden = () => failure("FORBIDDEN", "Resource not accessible by personal access token");
  const deploy = { __typename: "StatusContext", context: "deploy", description: `The deploy is a ${status}` };
  const contexts = [
    ...(hub.showsCheckRuns ? runs.reverse() : runs.map(hidden)),
    ...(status ? [{ ...deploy, state: upper(status) }] : []),
  ];
  return { __typename: "Commit", statusCheckRollup: contexts.length > 0 ? { contexts: connection(contexts) } : null };
}

/** A comment on a line is known by its place in the PR's list. */
export const lineCommentId = (pull, index) => pull.number * 10_000 + 5000 + index;

function pullRequest(hub, pull, { shaOf, ciOf }) {
  const reviews = pull.reviews.map((review, index) => ({
    ...written(hub, review),
    ...{ fullDatabaseId: String(review.id ?? 1000 + index), state: review.state, submittedAt: review.at ?? hub.now() },
  }));
  const onLines = pull.reviewComments.map((comment, index) => ({
    ...{ ...comment, ...written(hub, comment), fullDatabaseId: String(lineCommentId(pull, index)) },
    diffHunk: comment.hunk ?? "",
    pullRequestReview: reviews.find(({ fullDatabaseId }) => fullDatabaseId === String(comment.review)),
  }));
  const threads = onLines
    .filter(({ to }) => !to)
    .map((first) => ({
      ...{ path: first.path, line: first.line, originalLine: first.originalLine, isResolved: first.resolved === true },
      comments: connection([first, ...onLines.filter(({ to }) => String(to) === first.fullDatabaseId)]),
    }));
  const mergeable = pull.mergeable === undefined ? merges(hub, pull) : pull.mergeable;
  const requested = (pull.requested ?? []).map((by) => ({ requestedReviewer: written(hub, { by }).author }));
  return {
    ...commit(hub, ciOf(shaOf(pull))),
    ...{ state: pull.merged ? "MERGED" : upper(pull.state), headRefOid: shaOf(pull), isDraft: pull.draft },
    mergeable: mergeable === null ? "UNKNOWN" : mergeable ? "MERGEABLE" : "CONFLICTING",
    ...{ mergeStateStatus: upper(pull.mergeState ?? "clean"), reviewDecision: pull.reviewDecision },
    ...{ reviewRequests: connection(requested), reviews: connection(reviews), reviewThreads: connection(threads) },
    comments: connection(pull.comments.map((comment) => written(hub, comment))),
  };
}

/** `lookups` has `shaOf(pull)`, and `ciOf(commit or ref)`. */
export function answerGraphql(hub, { query, variables }, lookups) {
  const setDraft =
    (draft) =>
    ({ input }) => {
      if (draft && !hub.allowsDrafts) throw failure("UNPROCESSABLE", NO_DRAFTS);
      hub.get(input.pullRequestId.replace("PR_", "")).draft = draft;
      return { pullRequest: { isDraft: draft } };
    };
  const rootValue = {
    repository: {
      pullRequest: ({ number }) =>
        hub.get(number)?.isPull ? pullRequest(hub, hub.get(number), lookups) : failure("NOT_FOUND", "No such PR"),
      object: ({ expression }) => commit(hub, lookups.ciOf(expression)),
    },
    convertPullRequestToDraft: setDraft(true),
    markPullRequestReadyForReview: setDraft(false),
  };
  const { graphql, schema } = gitHubSchema();
  const { document, errors: invalid } = checked(query);
  const { data, errors } =
    invalid.length > 0
      ? { errors: invalid }
      : graphql.executeSync({ schema, document, variableValues: variables, rootValue });
  const told = errors?.map(({ message, path, originalError }) => ({ message, path, type: originalError?.type }));
  return Reply.json({ data, errors: told });
}
