import { oneLine } from "../../core/text.ts";
import type { Prd, Slice } from "../../model/prd.ts";
import { markIn } from "../comments.ts";
import { prdTitle, readSliceText, readStories, readVerifyAfter, sliceHeading, sliceType } from "../content.ts";
import { readEach } from "./each.ts";
import { type Family, readFamilies, type Source } from "./families.ts";
import { type Issue, threadOf } from "./issues.ts";
import { rolesIn } from "./labels.ts";
import { linker, lookupAmong } from "./link.ts";

async function readSlice({ issues, labels }: Source, issue: Issue, link: ReturnType<typeof linker>): Promise<Slice> {
  const { number, open } = issue;
  const heading = sliceHeading(issue.title);
  const text = readSliceText(issue.body);
  const roles = rolesIn(issue.labels, labels);
  const ready = open && roles.includes("ready-for-agent");
  const comments = ready && issue.hasComments ? await issues.comments(number) : [];
  return {
    id: String(number),
    title: heading.title,
    where: issue.url,
    open,
    ready,
    type: sliceType(heading.type, text.type, ready, roles),
    verifyAfter: comments.map(({ body }) => readVerifyAfter(body)).findLast(Boolean) ?? text.verifyAfter,
    blockers: open ? await link(issue.hasBlockers ? await issues.blockers(number) : [], text.blockers) : [],
    stories: text.stories,
  };
}

async function readParent({ issues, labels }: Source, { parent, role }: Family): Promise<Omit<Prd, "slices">> {
  const comments = role === "scheduled" && parent.hasComments ? await issues.comments(parent.number) : [];
  return {
    id: String(parent.number),
    title: prdTitle(parent.title) || oneLine(parent.title),
    where: parent.url,
    issue: parent.number,
    role,
    state: labels[role],
    mark: markIn(threadOf(comments)),
    stories: readStories(parent.body),
    problems: [],
  };
}

export async function readPrds(source: Source, own: boolean): Promise<Prd[]> {
  const { issues, terminal } = source;
  terminal.progress("Listing the open issues on GitHub");
  const open = await issues.allOpen().finally(() => terminal.progress());
  const families = await readFamilies(source, open, own);
  const lookup = lookupAmong([...open, ...families.flatMap(({ children }) => children)], issues);

  const work = families.flatMap((family) => {
    const titled = family.children.map((child) => ({ ...child, title: sliceHeading(child.title).title }));
    const link = linker(family.parent.repo, titled, lookup);
    return family.children.map((child) => ({ family, child, link }));
  });
  const slices = await readEach(terminal, "slices", work, ({ child, link }) => readSlice(source, child, link));
  const parents = await readEach(terminal, "claims", families, (family) => readParent(source, family));

  const prds = new Map<Family, Prd>([...parents].map(([family, parent]) => [family, { ...parent, slices: [] }]));
  for (const [{ family }, slice] of slices) prds.get(family)?.slices.push(slice);
  return [...prds.values()];
}
