import { AfkError, Outage, toldOnce } from "../core/diagnostics.ts";
import { oneLine } from "../core/text.ts";
import { MINUTE } from "../core/time.ts";
import type { Diagnostic } from "../generated/schemas.ts";

/** A request that did not succeed. */
export interface RequestFailure {
  method: string;
  /** A GET, or a GraphQL query. */
  isRead: boolean;
  /** Below the repo, such as `/issues/23/labels`. */
  path: string;
  /** `lost` is a broken connection, or a body that is not JSON. */
  status: number | "timeout" | "lost";
  /** With the token taken out. */
  message: string;
  headers: Record<string, unknown>;
}

export interface Access {
  slug: string;
  /** Undefined where there is no token. */
  tokenSource?: string;
}

/** One request has failed, and others may still work. A failure that they would all meet is an `Outage`. */
export class RequestFailed extends AfkError {
  readonly failure: RequestFailure;

  constructor(failure: RequestFailure, diagnostic: Diagnostic) {
    super(diagnostic);
    this.failure = failure;
  }
}

export const TIMEOUT_SECONDS = 20;

/** What a diagnostic quotes of a message from GitHub. */
export const excerpt = (message: string): string => oneLine(message).slice(0, 300);

/** The request may have taken effect, and may work the next time. */
export const isUncertain = ({ status }: RequestFailure): boolean => typeof status === "string" || status >= 500;

/** For `catch`: these answers become undefined, and anything else is thrown again. */
export const tolerate =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (error instanceof RequestFailed && statuses.some((status) => status === error.failure.status)) return undefined;
    throw error;
  };

export const noToken = (slug: string): Outage =>
  new Outage({
    summary: "No GitHub token",
    detail: `This needs a token for ${slug}. GH_TOKEN and GITHUB_TOKEN are not set, and \`gh auth token\` gave none.`,
    fix: "Set GH_TOKEN, or sign in with the GitHub CLI.",
    command: "gh auth login",
  });

/** As GitHub names the permissions of a fine-grained token. */
export type Permission = "Issues" | "Pull requests" | "Contents" | "Actions";

const PERMISSIONS: [paths: RegExp, needed: Permission][] = [
  [/^\/pulls|\/graphql$/, "Pull requests"],
  [/^\/git\//, "Contents"],
  [/^\/actions\//, "Actions"],
];

export const cannotWrite = ({ slug, tokenSource }: Access, what: Permission, why: string): Outage =>
  new Outage({
    summary: "The GitHub token cannot write",
    detail: `The token from ${tokenSource} may not change the ${what.toLowerCase()} of ${slug}: ${why}`,
    fix: `Set GH_TOKEN to a token with write permission: the "repo" scope, or "${what}: read and write".`,
  });

/** What is wrong with a reply, in words for the user. Any other error in reading one speaks of afk's own code. */
export class ReplyFault extends Error {}

export const oddReply = ({ slug }: Access, what: string, cause: unknown): AfkError =>
  new AfkError(
    toldOnce({
      summary: "GitHub's reply is not what afk expects",
      detail: `afk asked for ${what} of ${slug}.`,
      ...(cause instanceof ReplyFault && { output: excerpt(cause.message) }),
      fix: "Check GITHUB_API_URL and any proxy, then run the command again.",
    }),
  ).causedBy(cause);

export const rateLimited = ({ tokenSource }: Access, wait: number): Outage =>
  new Outage({
    summary: "GitHub's rate limit is used up",
    detail: `GitHub asks for another ${Math.ceil(wait / MINUTE)} min, and afk waits 5 min at most.`,
    fix: tokenSource ? "Run the command again after that." : "Set GH_TOKEN: the limit is far higher with a token.",
  });

const repoNotFound = ({ slug, tokenSource }: Access): Outage =>
  new Outage({
    summary: "GitHub does not show this repo",
    detail: `${slug} answers 404. It does not exist, or it is private and the token from ${tokenSource} has no access.`,
    fix: "Check origin's URL, or set GH_TOKEN to a token that can read the repo.",
  });

/** The failures that every later request would meet too. */
function outageOf({ isRead, path, status, message }: RequestFailure, access: Access): Outage | undefined {
  const { slug, tokenSource } = access;
  if (status === 401 && !tokenSource) return noToken(slug);
  if (status === 401)
    return new Outage({
      summary: "GitHub rejected the token",
      detail: `The token from ${tokenSource} is wrong, expired or revoked (401).`,
      fix: "Set GH_TOKEN to a valid token, or unset it and sign in with the GitHub CLI.",
      command: "gh auth login",
    });
  if (!isRead) {
    // GitHub answers 404 to someone who may not create labels. A locked issue refuses only its own comments.
    const refused = (status === 403 && !/\blocked\b/i.test(message)) || (status === 404 && path === "/labels");
    const what = PERMISSIONS.find(([paths]) => paths.test(path))?.[1] ?? "Issues";
    return refused ? cannotWrite(access, what, `${status} ${oneLine(message)}`) : undefined;
  }
  if (status === 404 && ["", "/issues", "/pulls"].includes(path))
    return tokenSource ? repoNotFound(access) : noToken(slug);
  return undefined;
}

export function errorOf(failure: RequestFailure, access: Access): AfkError {
  const outage = outageOf(failure, access);
  if (outage) return outage;
  const { method, isRead, path, status } = failure;
  const request = `${method} ${access.slug}${path}`;
  const output = excerpt(failure.message);
  const fix = "Check the network and https://www.githubstatus.com, then run the command again.";
  const failed = (diagnostic: Diagnostic) => new RequestFailed(failure, toldOnce(diagnostic));
  if (status === "timeout")
    return failed({ summary: "GitHub timed out", detail: `${request} had no answer in ${TIMEOUT_SECONDS} s.`, fix });
  if (status === "lost") return failed({ summary: "Cannot reach GitHub", detail: `${request} failed.`, output, fix });
  const detail = `${request} answered ${status}.`;
  if (status >= 500) return failed({ summary: "GitHub is failing", detail, output, fix });
  if (status === 403 && isRead)
    return failed({
      summary: "GitHub refused a read",
      detail,
      output,
      fix: "Set GH_TOKEN to a token that can read the repo's issues, pull requests and checks.",
    });
  return new RequestFailed(failure, { summary: "GitHub refused a request", detail, output });
}
