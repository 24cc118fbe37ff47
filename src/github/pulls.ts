import type { RestEndpointMethodTypes } from "@octokit/rest";
import type { CiResult, Pull, Pulls } from "../model/pull.ts";
import { FULL_PAGES, type GitHubApi } from "./api.ts";
import { tolerate } from "./errors.ts";

type RawPull = RestEndpointMethodTypes["pulls"]["list"]["response"]["data"][number];

const toPull = (raw: RawPull): Pull => ({
  number: raw.number,
  url: raw.html_url,
  title: raw.title,
  body: raw.body ?? "",
  branch: raw.head.ref,
  sha: raw.head.sha,
  state: raw.state === "open" ? "open" : raw.merged_at ? "merged" : "closed",
  createdAt: Date.parse(raw.created_at),
});

/** A check run's conclusion or a commit status's state. A run that has not ended has none. */
function resultOf(verdict: string | null): CiResult {
  if (verdict === null || verdict === "pending") return "pending";
  return ["success", "neutral", "skipped"].includes(verdict) ? "passed" : "failed";
}

const WORST_FIRST = ["failed", "pending", "passed"] as const;

export function gitHubPulls({ client, repo }: GitHubApi): Pulls {
  return {
    async open() {
      return (await client.paginate(client.rest.pulls.list, { ...repo, ...FULL_PAGES, state: "open" })).map(toPull);
    },

    async createdSince(time) {
      const newestFirst = { ...repo, ...FULL_PAGES, state: "all", sort: "created", direction: "desc" } as const;
      return client.paginate(client.rest.pulls.list, newestFirst, ({ data }, done) => {
        const recent = data.map(toPull).filter(({ createdAt }) => createdAt >= time);
        if (recent.length < data.length) done();
        return recent;
      });
    },

    async ci({ sha }) {
      const commit = { ...repo, ...FULL_PAGES, ref: sha };
      const [runs, combined] = await Promise.all([
        client.paginate(client.rest.checks.listForRef, commit),
        client.rest.repos.getCombinedStatusForRef(commit).catch(tolerate(404)),
      ]);
      const results = runs.map(({ conclusion }) => resultOf(conclusion ?? null));
      // With no statuses at all, the combined state is "pending". A server that keeps none answers 404.
      if (combined?.data.total_count) results.push(resultOf(combined.data.state));
      return WORST_FIRST.find((result) => results.includes(result)) ?? "none";
    },
  };
}
