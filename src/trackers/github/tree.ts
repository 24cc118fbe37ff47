// Which open issues are PRDs, and whose child each of the others is. An issue has one parent, so it goes to one worker.
import { groupBy } from "../../core/group.ts";
import { memo } from "../../core/memo.ts";
import { isClaim, type Labels, type Role } from "../../model/prd.ts";
import { readEach } from "./each.ts";
import type { Issue, IssueAddress } from "./issue.ts";
import { rolesIn } from "./labels.ts";
import type { IssueListing } from "./listing.ts";
import { listedTasks, namedParent } from "./references.ts";

export interface IssueTree extends IssueListing {
  isPrd(issue: Issue): boolean;
  parentOf(issue: Issue): number | undefined;
  openChildren(parent: Issue): Issue[];
  /** The items of its task list, where that counts. */
  tasks(parent: Issue): IssueAddress[];
  /** Open and closed ones, asked for once. */
  subIssues(parent: Issue): Promise<Issue[]>;
}

/** An outsider's words count only where somebody with rights has marked the issue as ready. */
export const isBelieved = (issue: Issue, labels: Labels): boolean =>
  !issue.byOutsider || rolesIn(issue.labels, labels).includes("ready-for-agent");

export async function readTree(listing: IssueListing): Promise<IssueTree> {
  const { issues, labels, terminal, own, open } = listing;
  const all = [...open.values()];
  const roles = new Map(all.map((issue) => [issue.number, rolesIn(issue.labels, labels)]));
  const rolesOf = ({ number }: Issue): Role[] => roles.get(number) ?? [];
  const isTracked = (issue: Issue) => rolesOf(issue).some((role) => role === "tracking" || isClaim(role));
  const isReady = (issue: Issue) => rolesOf(issue).includes("ready-for-agent");
  const mayHaveHalted = (issue: Issue) => rolesOf(issue).includes("needs-info") && issue.commentCount > 0;
  const isLabelledParent = (issue: Issue) => isTracked(issue) || (own && isReady(issue));
  const mayBeParent = (issue: Issue) => isLabelledParent(issue) || (own && !issue.byOutsider);
  const tasks = (issue: Issue) =>
    own && isLabelledParent(issue) && isBelieved(issue, labels) ? listedTasks(issue) : [];

  const listedUnder = groupBy(all, ({ parent }) => parent);
  /** If all sub-issues are open and in this repo, the listing of open issues has them, and no request is needed. */
  async function readSubIssues(parent: Issue): Promise<Issue[]> {
    const listed = listedUnder.get(parent.number) ?? [];
    return listed.length === parent.subIssues?.total ? listed : issues.children(parent);
  }
  const subIssues = memo(readSubIssues, ({ number }) => number);

  const linkedTo = new Map(all.map(({ number, parent }) => [number, parent]));
  if (all.every(({ parent }) => parent === undefined)) {
    // This server may not name a sub-issue's parent, so the parents are asked.
    const parents = all.filter((one) =>
      one.subIssues ? one.subIssues.open > 0 && mayBeParent(one) : isLabelledParent(one),
    );
    await readEach(terminal, "sub-issues", parents, async (parent) => {
      for (const { repo, number } of await subIssues(parent))
        if (repo === parent.repo) linkedTo.set(number, parent.number);
    });
  }

  const listedIn = new Map<number, number>();
  for (const parent of all)
    for (const { repo, number } of tasks(parent))
      if (repo === parent.repo && !listedIn.has(number)) listedIn.set(number, parent.number);

  const parents = new Map<number, number>();
  for (const issue of all) {
    // Anyone can open an issue that names a parent. An outsider's counts only once somebody with rights has labelled it.
    const named = !issue.byOutsider || rolesOf(issue).length > 0 ? namedParent(issue, own) : undefined;
    const claimants = [linkedTo.get(issue.number), named, listedIn.get(issue.number)].flatMap(
      (n) => open.get(n ?? 0) ?? [],
    );
    const parent = claimants.find(isLabelledParent) ?? claimants.find(mayBeParent);
    if (parent) parents.set(issue.number, parent.number);
  }
  const children = groupBy(all, ({ number }) => parents.get(number));
  const openChildren = ({ number }: Issue) => children.get(number) ?? [];

  function isPrd(issue: Issue): boolean {
    if (isTracked(issue)) return true;
    if (!own) return false;
    const standsAlone = !parents.has(issue.number);
    const hasChildren = children.has(issue.number) || Boolean(issue.subIssues?.total);
    if (isReady(issue)) return standsAlone || hasChildren;
    return (
      openChildren(issue).some((child) => isReady(child) || mayHaveHalted(child)) ||
      (standsAlone && mayHaveHalted(issue))
    );
  }

  return { ...listing, isPrd, parentOf: ({ number }) => parents.get(number), openChildren, tasks, subIssues };
}
