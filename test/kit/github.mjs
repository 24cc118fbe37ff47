// An in-memory GitHub with one repo. Pass `github.fetch` to connectGitHub, or `await github.start()` and point
// GITHUB_API_URL at `github.url`.
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { lineCommentId } from "./github-graphql.mjs";
import { mergeBranch } from "./github-origin.mjs";
import { answer } from "./github-routes.mjs";
import { Reply } from "./reply.mjs";

export const TOKEN = "stand-in-github-token";

export class GitHub {
  /** Issues and pull requests by number. Tests change them in place. */
  issues = new Map();
  /** The labels that the repo defines. */
  labels = ["tracking", "ready-for-agent", "ready-for-human", "needs-info"];
  /** Every request so far, as "GET /issues/23". A GraphQL query is "QUERY /graphql". */
  requests = [];
  url = "https://api.github.invalid";
  /** How long each answer takes, in milliseconds. */
  delay = 0;
  mostAtOnce = 0;
  isPrivate = true;
  canWrite = true;
  /** The token's user, who writes whatever has no `by`. */
  login = "owner";
  collaborators = ["colleague"];
  /** They have rights, although their comments are not marked so. */
  privateMembers = [];
  /** They are marked as members of the organisation, and can only read. */
  readers = [];
  allowsDrafts = true;
  showsCheckRuns = true;
  showsActions = true;
  /** The checks of a PR that is opened through the API. */
  newChecks = [{ name: "ci", conclusion: "success" }];
  /** The checks of a commit that is no PR's head. */
  baseChecks = [];
  /** `(commit) => checks`, for CI that goes by the code. It beats a PR's own `checks`. */
  ci = undefined;
  /** How many requests were answered "not modified", which costs no rate limit. */
  notModified = 0;
  /** What a classic token reports, such as "repo, gist". */
  scopes = undefined;
  /** Whether issues carry the optional counts of their sub-issues and blockers. */
  summaries = true;
  /** Awaited with ("GET /issues/23", "before" | "after") around each request, to make something happen just then. */
  onRequest = undefined;
  #faults = [];
  #atOnce = 0;
  #server;

  /** `now` returns milliseconds or an ISO time. Without a `token`, any token is accepted. `origin` is a bare repo. */
  constructor({ repo = "acme/shop", now = Date.now, token, origin, branch = "main" } = {}) {
    Object.assign(this, { repo, token, origin, branch, now: () => new Date(now()).toISOString() });
  }

  /**
   * `fields` may hold body, state, labels, by (a login), assignees, comments (texts or `{ body, by }`), parent (a
   * number), blockedBy (numbers or issues), and `repo` for an issue of another repo.
   */
  issue(number, title, { comments = [], ...fields } = {}) {
    const at = this.now();
    const issue = { repo: this.repo, number, title, body: null, state: "open", labels: [], blockedBy: [], at };
    Object.assign(issue, structuredClone(fields), {
      comments: comments.map((one) => ({ at, ...(one.body ? one : { body: one }) })),
    });
    this.issues.set(issue.repo === this.repo ? number : `${issue.repo}#${number}`, issue);
    return issue;
  }

  /**
   * Further fields: branch, base, draft, merged, mergeable, fork (its repo), status (a commit status's state), reviews
   * (`{ state, body, by, at }`), reviewComments (see `onLine`), requested (logins) and checks, oldest first. A check is a
   * conclusion, null while it runs, or `{ name, conclusion, summary }`, with `log` and `workflow` for GitHub Actions.
   */
  pull(number, title, fields = {}) {
    const usual = {
      branch: `topic-${number}`,
      base: this.branch,
      draft: false,
      checks: [],
      reviews: [],
      reviewComments: [],
    };
    return this.issue(number, title, { isPull: true, ...usual, ...fields });
  }

  get pulls() {
    return [...this.issues.values()].filter(({ isPull }) => isPull);
  }

  /** Merges the PR on origin. Into the default branch, that also closes the issues that it says it closes. */
  merge(number, { squash = false } = {}) {
    const pull = this.get(number);
    mergeBranch(this, pull, squash);
    Object.assign(pull, { state: "closed", merged: true, mergedAt: this.now() });
    if (pull.base !== this.branch) return;
    for (const [, closed] of (pull.body ?? "").matchAll(/\bCloses #(\d+)/g))
      if (this.get(closed)) this.get(closed).state = "closed";
  }

  get(number) {
    return this.issues.get(Number(number));
  }

  comment(number, body, by) {
    this.get(number).comments.push({ body, at: this.now(), ...(by && { by }) });
  }

  /** Starts a thread, or with `to` answers one. Also: by, at, path, line, hunk, resolved, review (an id). Returns its id. */
  onLine(number, body, fields) {
    const pull = this.get(number);
    const comment = { body, path: "README.md", line: 1, by: "colleague", at: this.now(), ...fields };
    return lineCommentId(pull, pull.reviewComments.push(comment) - 1);
  }

  commentsOn(number) {
    return this.get(number).comments.map(({ body }) => body);
  }

  get writes() {
    return this.requests.filter((request) => !/^(GET|QUERY)/.test(request));
  }

  /**
   * Spoils the next `times` requests that match, as in `fail(/POST .*comments/, { status: 502, applied: true })`.
   * The reply is `status` with `headers` and `message` or a raw `text`, unless the connection is to `drop` or `hang`.
   * With `applied`, the request takes effect all the same.
   */
  fail(match, fault = {}) {
    this.#faults.push({ match, times: 1, status: 500, message: "Server Error", ...fault });
  }

  heal() {
    this.#faults = [];
  }

  fetch = async (url, init) => {
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#atOnce);
    try {
      return await this.#respond(new URL(url), init);
    } finally {
      this.#atOnce--;
    }
  };

  async #respond(url, { method = "GET", headers, body, signal }) {
    const path = decodeURIComponent(url.pathname).replace(`/repos/${this.repo}`, "");
    const input = JSON.parse(body || "{}");
    const line = `${input.query?.startsWith("query") ? "QUERY" : method} ${path}`;
    this.requests.push(line);
    if (this.delay) await sleep(this.delay);
    const fault = this.#faults.find(({ match, times }) => times > 0 && match.test(line));
    if (fault) fault.times--;

    await this.onRequest?.(line, "before");
    const token = headers.authorization?.split(" ").at(-1);
    const reply = !fault || fault.applied ? answer(this, { line, url, input, token }) : undefined;
    await this.onRequest?.(line, "after");

    if (!fault) return method === "GET" && reply.ok ? this.#tagged(reply, headers["if-none-match"]) : reply;
    if (fault.drop) throw new TypeError("fetch failed", { cause: new Error("other side closed") });
    if (fault.hang) await sleep(2 ** 30, undefined, { signal }).catch(() => signal.throwIfAborted());
    if (fault.text !== undefined) return new Reply(fault.text, fault);
    return Reply.json({ message: fault.message }, fault);
  }

  #tagged(reply, known) {
    const etag = `"${createHash("sha1").update(reply.content).digest("hex")}"`;
    reply.headers.set("etag", etag);
    if (known !== etag) return reply;
    this.notModified++;
    return new Reply(null, { status: 304, headers: { etag } });
  }

  async start() {
    this.#server = createServer(async (incoming, outgoing) => {
      const gone = new AbortController();
      outgoing.on("close", () => gone.abort());
      try {
        const { method, headers } = incoming;
        const body = (await incoming.setEncoding("utf8").toArray()).join("") || undefined;
        const response = await this.fetch(this.url + incoming.url, { method, headers, body, signal: gone.signal });
        outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(response.content);
      } catch {
        outgoing.destroy();
      }
    });
    await new Promise((listening) => this.#server.listen(0, "127.0.0.1", listening));
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  stop() {
    this.#server?.close();
    this.#server?.closeAllConnections();
  }
}
