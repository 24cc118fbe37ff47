import type { Checkout } from "../../../git/checkout-port.ts";
import { isClaim, type Labels } from "../../../model/prd.ts";
import { closesIssues, isIntegrationPr } from "../../integration-pr.ts";
import { parseDocument } from "../../text/document.ts";
import type { Tracker, TrackerEdit } from "../../tracker.ts";
import { closeSlice } from "./close.ts";
import { fileEditor } from "./edit.ts";
import type { IssueLookup } from "./issue-urls.ts";
import { ROOT } from "./layout.ts";
import { readPrds } from "./read.ts";
import { claimIn, statusReader } from "./status.ts";

/** Whether a file should get the edit. A PRD that is its own slice gets no claim, which would conflict with its PR. */
function hasPlace({ prd, slice, state, quote }: TrackerEdit): boolean {
  if (slice !== undefined || !prd.ledgerOnly) return true;
  if (prd.parentless || state === "scheduled") return false;
  return state !== "released" || quote !== undefined || isClaim(prd.role);
}

/** The tracker under `.scratch/`. It reads every layout, and marks those that only afk's own workers take. */
export function markdownTracker(checkout: Checkout, labels: Labels, issues?: IssueLookup): Tracker {
  const statusOf = statusReader(labels);
  const editor = fileEditor(checkout, labels, statusOf);
  const fileEdits = (edits: TrackerEdit[]) => editor(edits.filter(hasPlace));
  const claimOfText = (text = "") => claimIn(statusOf(parseDocument(text)));

  return {
    deliver: {
      files: {
        folders: [ROOT],
        owns: () => true,
        close: (files, slice) => closeSlice(files, slice, labels),
      },
      closingLines: ({ issue }, _built, isWhole) => closesIssues([isWhole && issue]),
    },
    read: (options) => readPrds(checkout, statusOf, options, issues),
    isIntegrationPr: (prd, pull) => isIntegrationPr(prd, pull, "folder"),
    withClaims: (entries) => entries,
    withResults: async (entries) => entries,
    preparations: async () => [],
    prepare: async () => {},

    async preview(edits) {
      return (await fileEdits(edits)).flatMap(({ path, edit }) => {
        const before = checkout.read(path);
        const after = before === undefined ? undefined : edit(before);
        return after === undefined || after === before ? [] : { path, before, after };
      });
    },

    async claimOf(prd) {
      if (prd.parentless) return undefined;
      return claimOfText(checkout.read(prd.where)) ?? claimOfText((await checkout.history(prd.where))[0]);
    },

    async draft(prd, state) {
      for (const edit of await fileEdits([{ prd, state }])) await checkout.draft(edit);
    },

    async commit(edits, subject) {
      await checkout.commit(await fileEdits(edits), subject);
    },
  };
}
