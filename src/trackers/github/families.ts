import type { Terminal } from "../../core/terminal.ts";
import { isClaim, type Labels, type Role } from "../../model/prd.ts";
import { sectionText } from "../content.ts";
import { readEach } from "./each.ts";
import type { Issue, Issues } from "./issues.ts";
import { rolesIn } from "./labels.ts";

export interface Source {
  issues: Issues;
  labels: Labels;
  terminal: Terminal;
}

export interface Family {
  parent: Issue;
  role: Role;
  /** In order of number. */
  children: Issue[];
}

const REFERENCE = /(?<![\w.-])(?:([\w.-]{1,100}\/[\w.-]{1,100})(?:#|\/issues\/)|#)(\d{1,10})\b/;

/** The issue of this repo that the `## Parent` section names first. */
function namedParent({ body, repo }: Issue): number | undefined {
  const section = /parent/i.test(body) ? sectionText(body, "Parent") : undefined;
  const [, named = repo, number] = section?.match(REFERENCE) ?? [];
  return number && named.toLowerCase() === repo ? Number(number) : undefined;
}

/** The parents among the open issues, each with its sub-issues and the issues that name it. */
export async function readFamilies(
  { issues, labels, terminal }: Source,
  open: Issue[],
  own: boolean,
): Promise<Family[]> {
  const candidates = open.flatMap((parent) => {
    const [role] = rolesIn(parent.labels, labels);
    return role === "tracking" || isClaim(role) || (own && role === "ready-for-agent") ? [{ parent, role }] : [];
  });
  const subIssues = await readEach(terminal, "sub-issues", candidates, async ({ parent }) =>
    // A worker has one repo to work in, and number 7 elsewhere is not #7 here.
    (await issues.children(parent)).filter(({ repo }) => repo === parent.repo),
  );
  const families = new Map([...subIssues].map(([one, children]) => [one.parent.number, { ...one, children }]));
  const placed = new Set([...subIssues.values()].flat().map(({ number }) => number));
  for (const issue of open) {
    const parent = placed.has(issue.number) ? undefined : namedParent(issue);
    if (parent && parent !== issue.number) families.get(parent)?.children.push(issue);
  }
  for (const { children } of families.values()) children.sort((a, b) => a.number - b.number);
  return [...families.values()].filter(({ role, children }) => role !== "ready-for-agent" || children.length > 0);
}
