import { AfkError } from "../../core/diagnostics.ts";
import type { FileChange } from "../../git/checkout-port.ts";
import type { GitHubApi } from "../../github/api.ts";
import { type Comment, readComments } from "../../github/comments.ts";
import { tolerate } from "../../github/errors.ts";
import { postOnce } from "../../github/retry.ts";
import { isOwnSlice, type Labels, type Role } from "../../model/prd.ts";
import { alreadySaid, commentLines } from "../comments.ts";
import type { TrackerEdit } from "../tracker.ts";
import { issuesOf } from "./issues.ts";
import { type Relabelling, relabelling, rolesIn } from "./labels.ts";
import { bodyOf, findNotice, noticeFor } from "./notices.ts";
import { asOneText } from "./threads.ts";

const targetOf = ({ prd, slice }: TrackerEdit): number => Number((slice ?? prd).id);

/** A sub-issue in another repo has no number here, and afk writes only in its own. */
export const isAtHome = (edit: TrackerEdit): boolean => Number.isInteger(targetOf(edit));

/** `isOwn` is set where the repo's worker is one of afk's own. */
export function issueWriter(api: GitHubApi, labels: Labels, isOwn: boolean) {
  const { issues } = api.client.rest;
  const on = (edit: TrackerEdit) => ({ ...api.repo, issue_number: targetOf(edit) });
  const defined = new Set<Role>();

  async function define(role: Role): Promise<void> {
    if (defined.has(role)) return;
    const description = role === "scheduled" ? "Claimed for an unattended run" : undefined;
    // A label that exists answers 422.
    await issues.createLabel({ ...api.repo, name: labels[role], color: "5319e7", description }).catch(tolerate(422));
    defined.add(role);
  }

  /** From the labels as they are now, since a worker may have changed them after the plan was made. */
  async function labelChange(edit: TrackerEdit): Promise<Relabelling & { names: string[] }> {
    const number = targetOf(edit);
    const issue = edit.state && (await issuesOf(api).get(number));
    if (issue) return { names: issue.labels, ...relabelling(issue.labels, labels, edit.state, isOwnSlice(edit.prd)) };
    if (edit.state === "scheduled")
      throw new AfkError({ summary: "The PRD's issue is gone", detail: `GitHub no longer shows #${number}.` });
    return { names: [], add: [], remove: [] };
  }

  /** The comment that the edit has yet to write, with the one whose place it takes. */
  async function unsaid(edit: TrackerEdit): Promise<{ body: string; earlier?: Comment } | undefined> {
    const notice = edit.notice ?? (isOwn ? noticeFor(edit) : undefined);
    if (!notice && !edit.comment) return undefined;
    const thread = await readComments(api, targetOf(edit));
    if (!notice)
      return alreadySaid(asOneText(thread), edit.comment ?? "") ? undefined : { body: commentLines(edit).join("\n") };
    const earlier = findNotice(thread, notice);
    const body = bodyOf(notice, edit, earlier);
    return earlier && (notice.onlyIfMissing || earlier.body === body) ? undefined : { body, earlier };
  }

  const sayOnce = (edit: TrackerEdit): Promise<void> =>
    postOnce(
      api.clock,
      () => unsaid(edit),
      ({ body, earlier }) =>
        earlier?.id === undefined
          ? issues.createComment({ ...on(edit), body })
          : issues.updateComment({ ...api.repo, comment_id: earlier.id, body }),
    );

  return {
    define,

    /** Removes labels last, so that an interrupted write leaves the claim visible. A failed comment does not stop that. */
    async write(edit: TrackerEdit): Promise<void> {
      const { add, remove } = await labelChange(edit);
      for (const role of add) {
        await define(role);
        await issues.addLabels({ ...on(edit), labels: [labels[role]] });
      }
      try {
        await sayOnce(edit);
      } finally {
        // A label that is not there answers 404.
        for (const role of remove) await issues.removeLabel({ ...on(edit), name: labels[role] }).catch(tolerate(404));
      }
    },

    async preview(edit: TrackerEdit): Promise<FileChange> {
      const { names, add, remove } = await labelChange(edit);
      const kept = names.filter((name) => !rolesIn([name], labels).some((role) => remove.includes(role)));
      const { body, earlier } = (await unsaid(edit)) ?? {};
      const comment = (text = "") => text && `comment: ${text.replace(/\n+<!-- afk -->.*/s, "")}\n`;
      const lines = (all: string[]) => all.map((name) => `label: ${name}\n`).join("");
      return {
        path: `issue #${targetOf(edit)}`,
        before: lines(names) + comment(earlier?.body),
        after: lines([...kept, ...add.map((role) => labels[role])]) + comment(body),
      };
    },
  };
}
