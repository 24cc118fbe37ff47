import type { RestEndpointMethodTypes } from "@octokit/rest";
import { repeat } from "../core/retry.ts";
import { issuesClosedBy, type Pull, type PullDetails, type Pulls } from "../model/pull.ts";
import type { GitHubApi } from "./api.ts";
import { botName, REVIEW_BOTS } from "./bots.ts";
import { readOutputs } from "./checks.ts";
import { readDetails } from "./details.ts";
import { tolerate } from "./errors.ts";
import { closedByMerges } from "./merged.ts";
import { authorOf } from "./people.ts";
import { asNumber, asText, asTime, FULL_PAGES, readPages, understand } from "./replies.ts";
import { blockFinder } from "./rules.ts";

type Endpoints = RestEndpointMethodTypes["pulls"];
type RawPull = Endpoints["list"]["response"]["data"][number] | Endpoints["get"]["response"]["data"];

/** GitHub starts to work out whether a PR merges when it is first asked. */
const MERGEABLE_PAUSES = [1000, 2000];

export async function toPull(api: GitHubApi, raw: RawPull): Promise<Pull> {
  const author = authorOf(raw);
  const body = asText(raw.body ?? "");
  // A fork that was deleted leaves no repo at all.
  const fromFork = raw.head.repo?.full_name !== raw.base.repo.full_name;
  // Anyone can open a PR between two branches of a public repo. The authors of forks are too many to ask about.
  const hasRights = fromFork ? author.mark !== "none" : author.isBot || (await api.people.hasRights(author));
  return {
    number: asNumber(raw.number),
    url: asText(raw.html_url),
    title: asText(raw.title),
    body,
    branch: asText(raw.head.ref),
    base: asText(raw.base.ref),
    sha: asText(raw.head.sha),
    state: raw.state === "open" ? "open" : raw.merged_at ? "merged" : "closed",
    draft: raw.draft === true,
    createdAt: asTime(raw.created_at),
    ...(raw.merged_at && { mergedAt: asTime(raw.merged_at) }),
    fromFork,
    byOutsider: !hasRights,
    closes: hasRights || raw.merged_at ? issuesClosedBy(body, raw.base.repo.full_name) : [],
  };
}

const isUnsettled = (details: PullDetails | undefined): boolean =>
  details?.state === "open" && details.mergeable === undefined;

/** `bots` are those whose findings count as a review. */
export function gitHubPulls(api: GitHubApi, bots = REVIEW_BOTS): Pulls {
  const { client, repo, clock } = api;

  const list = (filter: { state: "open" | "all"; head?: string }, since = 0) =>
    understand(api, "the pull requests", async () => {
      const newestFirst = { ...repo, ...FULL_PAGES, ...filter, sort: "created", direction: "desc" } as const;
      const pages = client.paginate.iterator(client.rest.pulls.list, newestFirst);
      const raws = await readPages(pages, { isPast: (raw) => asTime(raw.created_at) < since });
      return Promise.all(raws.map((raw) => toPull(api, raw)));
    });

  const listed = bots.map(botName);

  async function details(pulls: Pull[]): Promise<Map<number, PullDetails>> {
    const found = new Map<number, PullDetails>();
    let unsettled = pulls;
    async function readUnsettled(): Promise<void> {
      for (const [number, each] of await readDetails(api, unsettled, listed)) found.set(number, each);
      unsettled = pulls.filter(({ number }) => isUnsettled(found.get(number)));
    }
    await repeat(readUnsettled, (_, repeats) => unsettled.length > 0 && MERGEABLE_PAUSES[repeats], clock);
    return found;
  }

  return {
    open: () => list({ state: "open" }),
    createdSince: (time) => list({ state: "all" }, time),

    get: (number) =>
      understand(api, `pull request #${number}`, async () => {
        const reply = await client.rest.pulls.get({ ...repo, pull_number: number }).catch(tolerate(404));
        return reply && toPull(api, reply.data);
      }),

    async onBranch(branch) {
      const pulls = await list({ state: "all", head: `${repo.owner}:${branch}` });
      return pulls.filter((pull) => pull.branch === branch && !pull.fromFork);
    },

    closedByMerges: () => closedByMerges(api),
    details,
    look: async (pull) => (await readDetails(api, [pull], listed)).get(pull.number),
    outputs: (commit, checks) => readOutputs(api, commit, checks),
    block: blockFinder(api),
  };
}
