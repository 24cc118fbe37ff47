import { AfkError } from "../core/diagnostics.ts";
import { textAt } from "../core/json.ts";
import { cutToBytes, oneLine } from "../core/text.ts";
import { markerFor } from "../model/notice.ts";
import type { NewPull, Pull, PullWriter } from "../model/pull.ts";
import { checkWriteAccess } from "./access.ts";
import type { GitHubApi } from "./api.ts";
import { readComments } from "./comments.ts";
import { excerpt, RequestFailed, tolerate } from "./errors.ts";
import { gitHubPulls, toPull } from "./pulls.ts";
import { draftMutation } from "./queries.ts";
import { asText, FULL_PAGES, readPages, understand } from "./replies.ts";
import { postOnce } from "./retry.ts";
import { rulesAgainst } from "./rules.ts";

const LONGEST_TITLE = 256;
/** GitHub takes 65,536 characters in a body or comment. This leaves room for a marker. */
const LONGEST_BODY = 65_000;
const NO_DRAFTS = /draft.{0,40}not (?:supported|available)/i;

const fitTitle = (title: string): string => [...oneLine(title)].slice(0, LONGEST_TITLE).join("");
const fitBody = (body: string): string => cutToBytes(body, LONGEST_BODY);

/** The comment to post under this key. Undefined where one of those that were `said` has the key already. */
function unsaid(text: string, key: string, said: { body: string }[]): string | undefined {
  const marker = markerFor(key);
  return said.some(({ body }) => body.includes(marker)) ? undefined : `${fitBody(text)}\n\n${marker}`;
}

export function gitHubPullWriter(api: GitHubApi): PullWriter {
  const { client, repo, clock } = api;
  const { pulls, issues } = client.rest;
  const pullFrom = (reply: Promise<{ data: Parameters<typeof toPull>[1] }>) =>
    understand(api, "a pull request", async () => toPull(api, (await reply).data));

  async function open(wanted: NewPull): Promise<Pull> {
    const { branch, base, title, body, draft } = wanted;
    try {
      return await pullFrom(
        pulls.create({ ...repo, head: branch, base, title: fitTitle(title), body: fitBody(body), draft }),
      );
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      // A second PR for a branch is refused, and a request whose reply was lost may have made the first.
      const existing = (await gitHubPulls(api).onBranch(branch)).find(({ state }) => state === "open");
      if (existing) return existing;
      if (draft && NO_DRAFTS.test(error.failure.message)) return open({ ...wanted, draft: false });
      throw error;
    }
  }

  return {
    open,

    async checkAccess() {
      const token = await checkWriteAccess(api, "Pull requests");
      if (!api.hasFineGrainedToken) return token;
      // No branch can have this name. A token that may open a PR is told so, and any other is refused.
      const impossible = { ...repo, title: "Access check", head: "no such branch", base: "no such branch" };
      await pulls.create(impossible).catch(tolerate(404, 422));
      // GitHub also wants Contents: to read for opening a PR in a private repo, and to write for marking one as ready.
      await client.rest.git.createRef({ ...repo, ref: "no such ref", sha: "0".repeat(40) }).catch(tolerate(404, 422));
      return token;
    },

    rulesAgainst: (push) => rulesAgainst(api, push),

    update: (pull, { title, body, base }) =>
      pullFrom(
        pulls.update({
          ...repo,
          pull_number: pull.number,
          title: title && fitTitle(title),
          body: body && fitBody(body),
          base: base === pull.base ? undefined : base,
        }),
      ),

    setDraft: ({ number }, draft) =>
      understand(api, `pull request #${number}`, async () => {
        const { data } = await pulls.get({ ...repo, pull_number: number });
        const pull = await toPull(api, data);
        if (pull.draft === draft) return pull;
        // REST has no way to do this.
        try {
          await client.graphql(draftMutation(draft), { id: asText(data.node_id) });
          return { ...pull, draft };
        } catch (error) {
          const refusal = textAt(error, "errors", 0, "message");
          if (!refusal) throw error;
          if (NO_DRAFTS.test(refusal)) return pull;
          throw new AfkError({
            summary: `GitHub did not mark #${number} as ${draft ? "a draft" : "ready"}`,
            output: excerpt(refusal),
            fix: `Do it by hand at ${pull.url}.`,
          });
        }
      }),

    comment: ({ number }, text, key) =>
      postOnce(
        clock,
        async () => unsaid(text, key, await readComments(api, number)),
        (body) => issues.createComment({ ...repo, issue_number: number, body }),
      ),

    reply({ number }, thread, text, key) {
      const on = { ...repo, pull_number: number };
      const said = () => readPages(client.paginate.iterator(pulls.listReviewComments, { ...on, ...FULL_PAGES }));
      return postOnce(
        clock,
        () => understand(api, `the threads of #${number}`, async () => unsaid(text, `${key}-${thread}`, await said())),
        // GitHub refuses a reply with 422 while the same user has a review pending on the PR.
        (body) =>
          pulls.createReplyForReviewComment({ ...on, comment_id: Number(thread), body }).catch(tolerate(404, 422)),
      );
    },
  };
}
