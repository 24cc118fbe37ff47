// An in-memory GitHub with one repo. Pass `github.fetch` to connectGitHub, or `await github.start()` and point
// GITHUB_API_URL at `github.url`.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { answer } from "./github-routes.mjs";

export const TOKEN = "stand-in-github-token";

export class GitHub {
  /** Issues and pull requests by number. Tests change them in place. */
  issues = new Map();
  /** The labels that the repo defines. */
  labels = ["tracking", "ready-for-agent", "ready-for-human", "needs-info"];
  /** Every request so far, as "GET /issues/23". */
  requests = [];
  url = "https://api.github.invalid";
  /** How long each answer takes, in milliseconds. */
  delay = 0;
  mostAtOnce = 0;
  isPrivate = true;
  canWrite = true;
  /** What a classic token reports, such as "repo, gist". */
  scopes = undefined;
  /** Whether issues carry the optional counts of their sub-issues and blockers. */
  summaries = true;
  /** Awaited with ("GET /issues/23", "before" | "after") around each request, to make something happen just then. */
  onRequest = undefined;
  #faults = [];
  #atOnce = 0;
  #server;

  /** `now` returns milliseconds or an ISO time. Without a `token`, any token is accepted. */
  constructor({ repo = "acme/shop", now = Date.now, token } = {}) {
    Object.assign(this, { repo, token, now: () => new Date(now()).toISOString() });
  }

  /**
   * `fields` may hold body, state, labels, comments (texts), parent (a number), blockedBy (numbers or issues), and
   * `repo` for an issue of another repo.
   */
  issue(number, title, { comments = [], ...fields } = {}) {
    const at = this.now();
    const issue = { repo: this.repo, number, title, body: null, state: "open", labels: [], blockedBy: [], at };
    Object.assign(issue, structuredClone(fields), { comments: comments.map((body) => ({ body, at })) });
    this.issues.set(issue.repo === this.repo ? number : `${issue.repo}#${number}`, issue);
    return issue;
  }

  /** Further fields: branch, merged, checks (conclusions, null while running) and status (the combined state). */
  pull(number, title, fields = {}) {
    return this.issue(number, title, { isPull: true, branch: `topic-${number}`, checks: [], ...fields });
  }

  get(number) {
    return this.issues.get(Number(number));
  }

  comment(number, body) {
    this.get(number).comments.push({ body, at: this.now() });
  }

  commentsOn(number) {
    return this.get(number).comments.map(({ body }) => body);
  }

  get writes() {
    return this.requests.filter((request) => !request.startsWith("GET"));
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
      return await this.#respond(new Request(url, init), init?.signal);
    } finally {
      this.#atOnce--;
    }
  };

  async #respond(request, signal) {
    const url = new URL(request.url);
    const path = decodeURIComponent(url.pathname).replace(`/repos/${this.repo}`, "");
    const line = `${request.method} ${path}`;
    const input = JSON.parse((await request.text()) || "{}");
    this.requests.push(line);
    if (this.delay) await sleep(this.delay);
    const fault = this.#faults.find(({ match, times }) => times > 0 && match.test(line));
    if (fault) fault.times--;

    await this.onRequest?.(line, "before");
    const token = request.headers.get("authorization")?.split(" ").at(-1);
    const reply = !fault || fault.applied ? answer(this, { line, url, input, token }) : undefined;
    await this.onRequest?.(line, "after");

    if (!fault) return reply;
    if (fault.drop) throw new TypeError("fetch failed", { cause: new Error("other side closed") });
    if (fault.hang) await sleep(2 ** 30, undefined, { signal }).catch(() => signal.throwIfAborted());
    if (fault.text !== undefined) return new Response(fault.text, fault);
    return Response.json({ message: fault.message }, fault);
  }

  async start() {
    this.#server = createServer(async (incoming, outgoing) => {
      const gone = new AbortController();
      outgoing.on("close", () => gone.abort());
      try {
        const { method, headers } = incoming;
        const body = (await incoming.setEncoding("utf8").toArray()).join("") || undefined;
        const response = await this.fetch(this.url + incoming.url, { method, headers, body, signal: gone.signal });
        outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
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
