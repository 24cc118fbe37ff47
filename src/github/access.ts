import { parseInstant } from "../core/time.ts";
import type { GitHubApi } from "./api.ts";
import { cannotWrite, noToken, type Permission } from "./errors.ts";

/** Throws where a read already shows that writes would fail. A fine-grained token's rights show only on a write. */
export async function checkWriteAccess(api: GitHubApi, what: Permission): Promise<{ expiresAt?: number }> {
  if (!api.tokenSource) throw noToken(api.slug);
  const { data, headers } = await api.client.rest.repos.get(api.repo);
  if (data?.archived) throw cannotWrite(api, what, "the repo is archived.");
  // An app's token has no user, and is told that it may do nothing at all.
  if (data?.permissions?.push === false && data.permissions.pull !== false)
    throw cannotWrite(api, what, "its user has no write access.");
  const scopes = headers["x-oauth-scopes"]?.match(/[^\s,]+/g);
  const enough = data?.private ? ["repo"] : ["repo", "public_repo"];
  if (scopes && !scopes.some((scope) => enough.includes(scope)))
    throw cannotWrite(api, what, `its scopes are ${scopes.join(", ")}.`);
  return { expiresAt: parseInstant(`${headers["github-authentication-token-expiration"]}`) };
}
