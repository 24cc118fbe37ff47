import type { GitHubApi } from "../../github/api.ts";
import { cannotWrite, noToken } from "../../github/errors.ts";

/** Throws where a read already shows that writes would fail. A fine-grained token's rights show only on a write. */
export async function checkWriteAccess(api: GitHubApi): Promise<void> {
  if (!api.tokenSource) throw noToken(api.slug);
  const { data, headers } = await api.client.rest.repos.get(api.repo);
  if (data.archived) throw cannotWrite(api, "the repo is archived.");
  if (data.permissions?.push === false) throw cannotWrite(api, "its user has no write access.");
  const scopes = headers["x-oauth-scopes"]?.match(/[^\s,]+/g);
  const enough = data.private ? ["repo"] : ["repo", "public_repo"];
  if (scopes && !scopes.some((scope) => enough.includes(scope)))
    throw cannotWrite(api, `its scopes are ${scopes.join(", ")}.`);
}
