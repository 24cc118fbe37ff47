import type { Terminal } from "../../core/terminal.ts";
import { LABELS_DOC } from "../../git/agent-docs.ts";
import type { Checkout } from "../../git/checkout-port.ts";
import { checkWriteAccess } from "../../github/access.ts";
import type { GitHubApi } from "../../github/api.ts";
import { noToken } from "../../github/errors.ts";
import { isClaim, type Labels } from "../../model/prd.ts";
import { isIntegrationPr } from "../integration-pr.ts";
import { withLabelRow } from "../label-table.ts";
import type { Tracker } from "../tracker.ts";
import { readEach } from "./each.ts";
import { issuesOf } from "./issues.ts";
import { rolesIn } from "./labels.ts";
import { readPrds } from "./read.ts";
import { withClaims, withResults } from "./runs.ts";
import { issueWriter } from "./write.ts";

export function gitHubTracker(api: GitHubApi, checkout: Checkout, labels: Labels, terminal: Terminal): Tracker {
  const issues = issuesOf(api);
  const writer = issueWriter(issues, labels, api.clock);
  const isOwnPr: Tracker["isIntegrationPr"] = (prd, pull) => isIntegrationPr(prd, pull, { title: "reference" });
  const withRow = (text: string) => withLabelRow(text, "scheduled", labels.scheduled);

  function lacksRow(): boolean {
    const text = checkout.read(LABELS_DOC);
    return text !== undefined && withRow(text) !== text;
  }

  return {
    sharedClaims: true,
    read: ({ own }) => readPrds({ issues, labels, terminal }, own),
    isIntegrationPr: isOwnPr,
    withClaims,
    withResults: (entries, prds, pulls) =>
      withResults(entries, prds, { issues, pulls, terminal, isIntegrationPr: isOwnPr, now: api.clock.now() }),

    async preview(edits) {
      const changes = await readEach(terminal, "issues", edits, writer.preview);
      return [...changes.values()].filter(({ before, after }) => before !== after);
    },

    async preparations() {
      await checkWriteAccess(api, "Issues");
      const lines: string[] = [];
      if (!(await issues.isLabelDefined(labels.scheduled)))
        lines.push(`Create the label "${labels.scheduled}" in ${api.slug}`);
      if (lacksRow()) lines.push(`Add "${labels.scheduled}" to ${LABELS_DOC}, in a commit`);
      return lines;
    },

    async prepare() {
      if (!api.tokenSource) throw noToken(api.slug);
      // Sent even where the label exists: it is the write that finds a read-only token before anything has changed.
      await writer.define("scheduled");
      if (lacksRow()) await checkout.commit([{ path: LABELS_DOC, edit: withRow }], "Document the scheduled label");
    },

    async claimOf({ id }) {
      const issue = await issues.get(Number(id));
      return rolesIn(issue?.labels ?? [], labels).find(isClaim);
    },

    draft: (prd, state) => writer.write({ prd, state }),

    async commit(edits) {
      for (const edit of edits) await writer.write(edit);
    },
  };
}
