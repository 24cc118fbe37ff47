import type { Terminal } from "../../core/terminal.ts";
import { LABELS_DOC } from "../../git/agent-docs.ts";
import type { Checkout } from "../../git/checkout-port.ts";
import { checkWriteAccess } from "../../github/access.ts";
import type { GitHubApi } from "../../github/api.ts";
import { noToken, tolerate } from "../../github/errors.ts";
import type { Entry } from "../../model/entry.ts";
import { isClaim, type Labels } from "../../model/prd.ts";
import { closesIssues } from "../integration-pr.ts";
import { withLabelRow } from "../label-table.ts";
import type { Tracker } from "../tracker.ts";
import { readEach } from "./each.ts";
import { issuesOf } from "./issues.ts";
import { rolesIn } from "./labels.ts";
import { readPrds } from "./read.ts";
import { deliversIssue, withClaims, withResults } from "./runs.ts";
import { threadsOf } from "./threads.ts";
import { isAtHome, issueWriter } from "./write.ts";

interface GitHubTrackerOptions {
  /** Whether the repo's worker is one of afk's own. It decides for an entry that does not say. */
  own: boolean;
  /** Whether afk may commit the table of labels to the branch that is checked out. */
  mayCommit(): Promise<boolean>;
}

export function gitHubTracker(
  api: GitHubApi,
  checkout: Checkout,
  labels: Labels,
  terminal: Terminal,
  { own: isOwn, mayCommit }: GitHubTrackerOptions,
): Tracker {
  const issues = issuesOf(api);
  const writer = issueWriter(api, labels, isOwn);
  const keepsLedger = ({ assignment }: Entry) => assignment !== undefined || isOwn;
  const withRow = (text: string) => withLabelRow(text, "scheduled", labels.scheduled);
  /** Each read renews its threads. `withResults` looks for halts in the comments that the last read has fetched. */
  const reader = { issues, threads: threadsOf(api), people: api.people, labels, terminal };

  /** The label works without its row in the table, so the row is added only where afk may commit. */
  async function addsRow(): Promise<boolean> {
    const text = (await mayCommit()) ? checkout.read(LABELS_DOC) : undefined;
    return text !== undefined && withRow(text) !== text;
  }

  return {
    deliver: {
      // Only issues that the tracker lists for this PRD are closed, whatever a commit's trailer says.
      closingLines: ({ slices, issue }, built, isWhole) =>
        closesIssues([
          ...slices.flatMap(({ id }) => (built.some((each) => each.id === id) ? id : [])),
          isWhole && issue,
        ]),
    },
    isIntegrationPr: deliversIssue,
    withClaims: (entries, prds, now) => withClaims(entries, prds, now, keepsLedger),
    withResults: (entries, prds, pulls) =>
      withResults(entries, prds, { ...reader, keepsLedger, pulls, now: api.clock.now() }),

    async read(options) {
      if (options.only?.length === 0) return [];
      reader.threads = threadsOf(api);
      return readPrds(reader, options);
    },

    async preview(edits) {
      const changes = await readEach(terminal, "issues", edits.filter(isAtHome), writer.preview);
      return changes.filter(({ before, after }) => before !== after);
    },

    async preparations() {
      await checkWriteAccess(api, "Issues");
      const lines: string[] = [];
      const label = await api.client.rest.issues.getLabel({ ...api.repo, name: labels.scheduled }).catch(tolerate(404));
      if (!label) lines.push(`afk creates the label "${labels.scheduled}" in ${api.slug}.`);
      if (await addsRow()) lines.push(`afk adds "${labels.scheduled}" to ${LABELS_DOC}, in a commit.`);
      return lines;
    },

    async prepare() {
      if (!api.tokenSource) throw noToken(api.slug);
      // Sent even where the label exists: it is the write that finds a read-only token before anything has changed.
      await writer.define("scheduled");
      if (await addsRow())
        await checkout.commit([{ path: LABELS_DOC, edit: withRow }], "docs(afk): add the scheduled label");
    },

    async claimOf({ id }) {
      const issue = await issues.get(Number(id));
      return rolesIn(issue?.labels ?? [], labels).find(isClaim);
    },

    showRun: async (edit) => (isAtHome(edit) ? writer.write(edit) : undefined),

    draft: (prd, state) => writer.write({ prd, state }),

    async commit(edits) {
      for (const edit of edits.filter(isAtHome)) await writer.write(edit);
    },
  };
}
