import type { Labels } from "../../model/prd.ts";
import { type Issue, nameOf } from "./issue.ts";
import { namedParent, visibleText } from "./references.ts";
import { type IssueTree, isBelieved } from "./tree.ts";

export interface Family {
  parent: Issue;
  /** Open and closed, in order of number, with those of other repos last. */
  children: Issue[];
}

/** Blanks an outsider's issue. If it has the ready label, keeps the text that GitHub showed to whoever set the label. */
export function believed(issue: Issue, home: string, labels: Labels): Issue {
  if (!issue.byOutsider) return issue;
  if (issue.repo === home && isBelieved(issue, labels)) return { ...issue, body: visibleText(issue.body) };
  return { ...issue, title: nameOf(issue, home), body: "" };
}

async function tasksOf(tree: IssueTree, parent: Issue, known: Issue[]): Promise<Issue[]> {
  const find = tree.finder(parent.repo, known);
  const found: Issue[] = [];
  for (const address of tree.tasks(parent)) {
    const task = await find(address);
    if (typeof task === "object" && !task.isPull) found.push(task);
  }
  return found;
}

/** Closed issues are not listed, so a PRD whose slices named it and are all done would pass for one ready issue. */
async function closedSlices({ issues, own }: IssueTree, parent: Issue): Promise<Issue[]> {
  const mentions = own ? await issues.mentioning(parent) : [];
  return mentions.filter(
    (one) => !one.open && !one.isPull && !one.byOutsider && namedParent(one, own) === parent.number,
  );
}

export async function readFamily(tree: IssueTree, parent: Issue): Promise<Family> {
  const home = parent.repo;
  const subIssues = await tree.subIssues(parent);
  const isOwn = (child: Issue) => child.repo !== home || (tree.parentOf(child) ?? parent.number) === parent.number;
  const linked = [...subIssues, ...(await tasksOf(tree, parent, subIssues)), ...tree.openChildren(parent)].filter(
    isOwn,
  );
  const all = linked.length > 0 ? linked : await closedSlices(tree, parent);
  const children = [...new Map(all.map((child) => [nameOf(child), believed(child, home, tree.labels)])).values()];
  children.sort((a, b) => Number(a.repo !== home) - Number(b.repo !== home) || a.number - b.number);
  return { parent: believed(parent, home, tree.labels), children };
}
