import { findByName } from "../../model/names.ts";
import type { Prd } from "../../model/prd.ts";
import { isOwnComment } from "../comments.ts";
import type { ReadOptions } from "../tracker.ts";
import { readEach } from "./each.ts";
import type { Issue } from "./issue.ts";
import { holdIn, rolesIn } from "./labels.ts";
import { type IssueReader, listIssues } from "./listing.ts";
import { barePrd, readPrd } from "./prd.ts";
import { type IssueTree, readTree } from "./tree.ts";

/** The issue numbers among names as a user types them, in order. */
function numbersIn(names: string[]): number[] {
  const numbers = names.flatMap((name) => {
    const id = name.match(/[1-9]\d{0,9}/)?.[0];
    return id && findByName(name, [{ id }]) ? Number(id) : [];
  });
  return [...new Set(numbers)].sort((a, b) => a - b);
}

/** One issue that waits for an answer is a PRD only where a run of afk's asked the question. */
async function isOnlyTriage(tree: IssueTree, issue: Issue): Promise<boolean> {
  if (rolesIn(issue.labels, tree.labels).join() !== "needs-info" || tree.openChildren(issue).length > 0) return false;
  return !(await tree.threads.of(issue)).some(({ body }) => isOwnComment(body));
}

async function readAll(tree: IssueTree): Promise<Prd[]> {
  const parents = [...tree.open.values()].filter(tree.isPrd);
  const read = async (parent: Issue) => ((await isOnlyTriage(tree, parent)) ? [] : readPrd(tree, parent));
  return (await readEach(tree.terminal, "PRDs", parents, read)).flat();
}

/** A PRD that is asked for by name is also found where a person has closed it or set it aside. */
async function readNamed(tree: IssueTree, number: number, closed: Issue[]): Promise<Prd[]> {
  const open = tree.open.get(number);
  if (open) {
    const isSetAside = holdIn(open.labels, tree.labels) && tree.parentOf(open) === undefined;
    return tree.isPrd(open) || isSetAside ? [await readPrd(tree, open)] : [];
  }
  const issue = closed.find((each) => each.number === number) ?? (await tree.issues.get(number));
  return issue && !issue.open && !issue.isPull ? [await barePrd(tree, issue)] : [];
}

/** To read more closed PRDs than this, one page of closed issues is cheaper than a request for each. */
const FEW_CLOSED = 2;

/** The PRDs with these numbers, and those that block them, directly or not. `asked` are those of earlier rounds. */
async function readWithBlockers(tree: IssueTree, numbers: number[], asked: number[] = []): Promise<Prd[]> {
  const wanted = [...new Set(numbers)].filter((number) => !asked.includes(number));
  if (wanted.length === 0) return [];
  const open = wanted.flatMap((number) => tree.open.get(number) ?? []);
  await tree.threads.gather(open.flatMap((parent) => [parent, ...tree.openChildren(parent)]));
  const closed = wanted.length - open.length > FEW_CLOSED ? await tree.issues.latelyClosed() : [];
  const prds = (await readEach(tree.terminal, "PRDs", wanted, (number) => readNamed(tree, number, closed))).flat();
  const blocking = prds.flatMap(({ blockers }) =>
    blockers.flatMap((one) => (one.kind === "prd" ? Number(one.id) : [])),
  );
  return [...prds, ...(await readWithBlockers(tree, blocking, [...asked, ...wanted]))];
}

/** Reads each issue by its number, so the cost does not grow with the tracker. */
async function readClaims(reader: IssueReader, numbers: number[]): Promise<Prd[]> {
  const read = await readEach(reader.terminal, "PRDs", numbers, async (number) => {
    const issue = await reader.issues.get(number);
    return issue && !issue.isPull ? barePrd(reader, issue) : [];
  });
  return read.flat();
}

export async function readPrds(reader: IssueReader, { own, only, claimsOnly }: ReadOptions): Promise<Prd[]> {
  if (only && claimsOnly) return readClaims(reader, numbersIn(only));
  const tree = await readTree(await listIssues(reader, own));
  if (!only) return readAll(tree);
  return (await readWithBlockers(tree, numbersIn(only))).sort((a, b) => Number(a.id) - Number(b.id));
}
