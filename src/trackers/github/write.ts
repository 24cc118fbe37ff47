import { AfkError } from "../../core/diagnostics.ts";
import type { Clock } from "../../core/time.ts";
import type { FileChange } from "../../git/checkout-port.ts";
import { postOnce } from "../../github/retry.ts";
import { isOwnSlice, type Labels, type Role } from "../../model/prd.ts";
import { alreadySaid, commentLines } from "../comments.ts";
import type { TrackerEdit } from "../tracker.ts";
import type { Issues } from "./issues.ts";
import { type Relabelling, relabelling, rolesIn } from "./labels.ts";
import { asOneText } from "./threads.ts";

const targetOf = ({ prd, slice }: TrackerEdit): number => Number((slice ?? prd).id);

/** A sub-issue in another repo has no number here, and afk writes only in its own. */
export const isAtHome = (edit: TrackerEdit): boolean => Number.isInteger(targetOf(edit));

export function issueWriter(issues: Issues, labels: Labels, clock: Clock) {
  const defined = new Set<Role>();

  async function define(role: Role): Promise<void> {
    if (defined.has(role)) return;
    await issues.defineLabel(labels[role], role === "scheduled" ? "Claimed for an unattended run" : undefined);
    defined.add(role);
  }

  /** From the labels as they are now, since a worker may have changed them after the plan was made. */
  async function labelChange(edit: TrackerEdit): Promise<Relabelling & { names: string[] }> {
    const number = targetOf(edit);
    const issue = edit.state && (await issues.get(number));
    if (issue) return { names: issue.labels, ...relabelling(issue.labels, labels, edit.state, isOwnSlice(edit.prd)) };
    if (edit.state === "scheduled")
      throw new AfkError({ summary: "The PRD's issue is gone", detail: `GitHub no longer shows #${number}.` });
    return { names: [], add: [], remove: [] };
  }

  async function isUnsaid(edit: TrackerEdit): Promise<boolean> {
    return !!edit.comment && !alreadySaid(asOneText(await issues.comments(targetOf(edit))), edit.comment);
  }

  const sayOnce = (edit: TrackerEdit): Promise<void> =>
    postOnce(
      clock,
      () => isUnsaid(edit),
      () => issues.comment(targetOf(edit), commentLines(edit).join("\n")),
    );

  return {
    define,

    /** Removes labels last, so that an interrupted write leaves the claim visible. A failed comment does not stop that. */
    async write(edit: TrackerEdit): Promise<void> {
      const { add, remove } = await labelChange(edit);
      for (const role of add) {
        await define(role);
        await issues.addLabel(targetOf(edit), labels[role]);
      }
      try {
        await sayOnce(edit);
      } finally {
        for (const role of remove) await issues.removeLabel(targetOf(edit), labels[role]);
      }
    },

    async preview(edit: TrackerEdit): Promise<FileChange> {
      const { names, add, remove } = await labelChange(edit);
      const kept = names.filter((name) => !rolesIn([name], labels).some((role) => remove.includes(role)));
      const comment = (await isUnsaid(edit)) ? `comment: ${commentLines(edit).join("\n")}\n` : "";
      const lines = (all: string[]) => all.map((name) => `label: ${name}\n`).join("");
      return {
        path: `issue #${targetOf(edit)}`,
        before: lines(names),
        after: lines([...kept, ...add.map((role) => labels[role])]) + comment,
      };
    },
  };
}
