import { Octokit } from "@octokit/rest";
import { AfkError } from "../core/diagnostics.ts";
import type { Terminal } from "../core/terminal.ts";
import type { Clock } from "../core/time.ts";
import { conditional } from "./cache.ts";
import { type Access, type RequestFailure, TIMEOUT_SECONDS } from "./errors.ts";
import { type People, peopleOf } from "./people.ts";
import { retrier } from "./retry.ts";
import { asFetch, sender } from "./send.ts";
import { findToken } from "./token.ts";

/** A client whose requests wait out rate limits, retry where that is safe, and fail only with an AfkError. */
export interface GitHubApi extends Access {
  client: Octokit;
  /** The parameters that every request starts with. */
  repo: { owner: string; repo: string };
  clock: Clock;
  people: People;
  /** Such a token's permissions show only when it is used. */
  hasFineGrainedToken: boolean;
  /** One GET of a path below the repo, for a body that is no JSON and may be huge. It is neither retried nor cached. */
  download(path: string): Promise<Response>;
}

interface ConnectOptions {
  clock: Clock;
  terminal: Terminal;
  /** Where replies are kept for conditional requests. Without it nothing is stored. */
  cacheFolder?: string;
  fetch?: typeof fetch;
  env?: NodeJS.ProcessEnv;
}

interface OctokitError extends Error {
  response?: { status: number; headers: RequestFailure["headers"] };
}

function statusOf({ response, cause }: OctokitError): RequestFailure["status"] {
  return response?.status ?? ((cause as Error | undefined)?.name === "TimeoutError" ? "timeout" : "lost");
}

function baseUrlIn(env: NodeJS.ProcessEnv): string {
  const url = env.GITHUB_API_URL?.trim() || "https://api.github.com";
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol.startsWith("http") && !parsed.username && !parsed.password) return url.replace(/\/$/, "");
  throw new AfkError({
    summary: "GITHUB_API_URL is not usable",
    fix: "Unset it, or set it to a URL without credentials, such as https://api.github.com.",
  });
}

const ignore = () => {};

export async function connectGitHub(
  { owner, name }: { owner: string; name: string },
  { clock, terminal, cacheFolder, fetch: given, env = process.env }: ConnectOptions,
): Promise<GitHubApi> {
  const baseUrl = baseUrlIn(env);
  const token = await findToken(env);
  const access = { slug: `${owner}/${name}`, tokenSource: token?.source };
  const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
  const client = new Octokit({
    auth: token?.value,
    baseUrl,
    userAgent: "afk",
    log,
    request: { fetch: asFetch(cacheFolder ? conditional(sender(given), cacheFolder) : sender(given)), log },
  });
  const retry = retrier(access, clock, terminal);

  client.hook.wrap("request", (request, options) =>
    retry(
      () => request(options),
      (thrown) => {
        const error = thrown as OctokitError;
        const { pathname } = new URL(client.request.endpoint.parse(options).url);
        return {
          method: options.method,
          isRead: options.method === "GET" || String(options.query).startsWith("query"),
          // The link to a further page names the repo by its id.
          path: pathname.replace(/^.*?\/(?:repos\/[^/]+\/[^/]+|repositories\/\d+)/, ""),
          status: statusOf(error),
          message: token ? error.message.replaceAll(token.value, "***") : error.message,
          headers: error.response?.headers ?? {},
        };
      },
    ),
  );
  const inRepo = { ...access, client, repo: { owner, repo: name } };
  return {
    ...inRepo,
    clock,
    people: peopleOf(inRepo),
    hasFineGrainedToken: token?.value.startsWith("github_pat_") ?? false,
    // Node's own fetch leaves the token behind when it follows a redirect to any other origin.
    download: (path) =>
      (given ?? fetch)(`${baseUrl}/repos/${access.slug}${path}`, {
        headers: { "user-agent": "afk", ...(token && { authorization: `token ${token.value}` }) },
        signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
      }),
  };
}
