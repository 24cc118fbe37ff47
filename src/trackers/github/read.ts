import { findByName } from "../../model/names.ts";
import type { Prd } from "../../model/prd.ts";
import { isOwnComment } from "../comments.ts";
import { readEach } from "./each.ts";
import type { Issue } from "./issue.ts";
import { holdIn, rolesIn } from "./labels.ts";
import { barePrd, readPrd } from "./prd.ts";
import type { IssueSource } from "./source.ts";
import { type IssueTree, readTree } from "./tree.ts";

/** The issue numbers among names as a user types them. */
const numbersIn = (names: string[]): Set<number> =>
  new Set(
    names.flatMap((name) => {
      const id = name.match(/[1-9]\d{0,9}/)?.[0];
      return id && findByName(name, [{ id }]) ? [Number(id)] : [];
    }),
  );

/** One issue that waits for an answer is a PRD only where a run of afk's asked the question. */
async function isOnlyTriage({ labels, threads }: IssueSource, tree: IssueTree, issue: Issue): Promise<boolean> {
  if (rolesIn(issue.labels, labels).join() !== "needs-info" || tree.openChildren(issue).length > 0) return false;
  return !(await threads.of(issue)).some(({ body }) => isOwnComment(body));
}

async function readAll(source: IssueSource, tree: IssueTree): Promise<Prd[]> {
  const parents = [...source.open.values()].filter(tree.isPrd);
  const prds = await readEach(source.terminal, "PRDs", parents, async (parent) =>
    (await isOnlyTriage(source, tree, parent)) ? [] : [await readPrd(source, tree, parent)],
  );
  return [...prds.values()].flat();
}

/** A PRD that is asked for by name is also found where a person has closed it or set it aside. */
async function readNamed(
  source: IssueSource,
  tree: IssueTree,
  number: number,
  closed: Issue[],
): Promise<Prd | undefined> {
  const open = source.open.get(number);
  if (open) {
    const isSetAside = holdIn(open.labels, source.labels) && tree.parentOf(open) === undefined;
    return tree.isPrd(open) || isSetAside ? readPrd(source, tree, open) : undefined;
  }
  const issue = closed.find((each) => each.number === number) ?? (await source.issues.get(number));
  return issue && !issue.open && !issue.isPull ? barePrd(source, issue) : undefined;
}

/** To read more closed PRDs than this, one page of closed issues is cheaper than a request for each. */
const FEW_CLOSED = 2;

async function readOnly(source: IssueSource, tree: IssueTree, names: string[]): Promise<Prd[]> {
  const read = new Map<number, Prd | undefined>();
  for (let wanted = numbersIn(names); wanted.size > 0; ) {
    const open = [...wanted].flatMap((number) => source.open.get(number) ?? []);
    await source.threads.gather(open.flatMap((parent) => [parent, ...tree.openChildren(parent)]));
    const closed = wanted.size - open.length > FEW_CLOSED ? await source.issues.latelyClosed() : [];
    const found = await readEach(source.terminal, "PRDs", [...wanted], (number) =>
      readNamed(source, tree, number, closed),
    );
    for (const [number, prd] of found) read.set(number, prd);
    const blockers = [...found.values()].flatMap((prd) => prd?.blockers ?? []);
    wanted = new Set(
      blockers.flatMap((one) => (one.kind === "prd" && !read.has(Number(one.id)) ? [Number(one.id)] : [])),
    );
  }
  return [...read].sort(([a], [b]) => a - b).flatMap(([, prd]) => prd ?? []);
}

export async function readPrds(source: IssueSource, only: string[] | undefined): Promise<Prd[]> {
  const tree = await readTree(source);
  return only ? readOnly(source, tree, only) : readAll(source, tree);
}

/** Reads each named issue by its number, so the cost does not grow with the tracker. */
export async function readClaims(
  source: Pick<IssueSource, "issues" | "threads" | "labels" | "terminal">,
  names: string[],
): Promise<Prd[]> {
  const numbers = [...numbersIn(names)].sort((a, b) => a - b);
  const read = await readEach(source.terminal, "PRDs", numbers, async (number) => {
    const issue = await source.issues.get(number);
    return issue && !issue.isPull ? barePrd(source, issue) : undefined;
  });
  return [...read.values()].flatMap((prd) => prd ?? []);
}
