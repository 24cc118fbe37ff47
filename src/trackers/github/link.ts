// What the blockers of an issue point to: those that GitHub keeps, and those written in its body.
import { indexBy } from "../../core/group.ts";
import { type Blocker, idKey, type PrdBlocker, type Slice } from "../../model/prd.ts";
import { type BlockerRef, titleMatcher } from "../text/blockers.ts";
import { numberInTitle, sliceHeading } from "../text/titles.ts";
import type { Family } from "./families.ts";
import { type Issue, type IssueAddress, nameOf } from "./issue.ts";
import type { IssueTree } from "./tree.ts";

/** A blocker as it is written, and what became of looking for it. */
interface BlockerTarget {
  text: string;
  found: Issue | "missing" | "unclear";
}

/** Nobody writes an issue's number as `02` or `T2`. Those count the slices of one PRD, as their titles do. */
const ownNumber = (ref: BlockerRef): string | undefined =>
  ref.kind === "number" && !ref.hash && !ref.isPrd && (ref.isTicket || ref.id.startsWith("0")) ? ref.id : undefined;

function addressOf(ref: BlockerRef, home: string): IssueAddress | undefined {
  if (ref.kind === "issue") return { repo: ref.repo.toLowerCase(), number: ref.number };
  return ref.kind === "number" && /^\d+$/.test(ref.id) && !ownNumber(ref)
    ? { repo: home, number: Number(ref.id) }
    : undefined;
}

export function linker(tree: IssueTree, { parent, children }: Family) {
  const home = parent.repo;
  const indexes = new Map(children.map((child, index) => [nameOf(child), index]));
  const titled = titleMatcher(children, ({ title }) => sliceHeading(title).title);
  const numbered = indexBy(children, ({ title }) => idKey(numberInTitle(title) ?? ""));
  function siblingsNamed(ref: BlockerRef): Issue[] {
    const [byTitle, number] = [titled(ref.text), ownNumber(ref)];
    return byTitle.length === 0 && number ? numbered(idKey(number)) : byTitle;
  }
  const targetAt = (issue: Issue): BlockerTarget => ({ text: nameOf(issue, home), found: issue });

  async function targetsOf(issue: Issue, refs: BlockerRef[]): Promise<BlockerTarget[]> {
    const linked = await tree.issues.blockers(issue);
    const find = tree.finder(home, [...children, ...linked]);

    async function written(ref: BlockerRef): Promise<BlockerTarget> {
      // The number in `2 — Text` may be a wave, so a title comes before a number without its `#`.
      const isExplicit = ref.kind === "issue" || (ref.kind === "number" && (ref.hash || ref.isPrd));
      const [sibling, another] = isExplicit ? [] : siblingsNamed(ref);
      if (sibling && !another) return targetAt(sibling);
      const address = addressOf(ref, home);
      if (!address) return { text: ref.text, found: "unclear" };
      const found = await find(address);
      if (found === "too-many") return { text: "(more issues than afk looks up)", found: "unclear" };
      return found ? targetAt(found) : { text: nameOf(address, home), found: "missing" };
    }

    const targets = linked.map(targetAt);
    for (const ref of refs) targets.push(await written(ref));
    // A blocker is often both linked and written down.
    return [...new Map(targets.map((target) => [target.text, target])).values()];
  }

  return {
    async ofSlice(issue: Issue, refs: BlockerRef[]): Promise<Pick<Slice, "blockers" | "closedOutside">> {
      const blockers: Blocker[] = [];
      const closedOutside: string[] = [];
      for (const { text, found } of await targetsOf(issue, refs)) {
        const index = typeof found === "string" ? undefined : indexes.get(nameOf(found));
        if (typeof found === "string") blockers.push({ kind: found, text });
        else if (index !== undefined) blockers.push({ kind: "slice", index });
        else if (found.open) blockers.push({ kind: "outside", text });
        else closedOutside.push(text);
      }
      return { blockers, ...(closedOutside.length > 0 && { closedOutside }) };
    },

    async ofPrd(refs: BlockerRef[]): Promise<PrdBlocker[]> {
      return (await targetsOf(parent, refs)).flatMap(({ text, found }): PrdBlocker[] => {
        if (typeof found === "string") return [{ kind: "other", text }];
        // People mark a parent as blocked by its own slices, which says only that it is not done before they are.
        if (!found.open || indexes.has(nameOf(found))) return [];
        const isPrd = found.repo === home && tree.isPrd(found);
        return [isPrd ? { kind: "prd", id: String(found.number) } : { kind: "other", text }];
      });
    },
  };
}

export type Linker = ReturnType<typeof linker>;
