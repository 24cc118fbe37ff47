import type { Blocker } from "../../model/prd.ts";
import { type BlockerRef, titleMatcher } from "../blockers.ts";
import type { Issue, Issues } from "./issues.ts";

type Address = Pick<Issue, "repo" | "number">;

const keyOf = ({ repo, number }: Address): string => `${repo}#${number}`;

export type Lookup = (address: Address, home: string) => Promise<Issue | undefined>;

/** Finds an issue among those that are known already, else asks for it, once. */
export function lookupAmong(known: Issue[], issues: Issues): Lookup {
  const found = new Map<string, Promise<Issue | undefined>>(
    known.map((issue) => [keyOf(issue), Promise.resolve(issue)]),
  );
  return (address, home) => {
    const { repo, number } = address;
    const issue = found.get(keyOf(address)) ?? (repo === home ? issues.get(number) : issues.getElsewhere(repo, number));
    found.set(keyOf(address), issue);
    return issue;
  };
}

function addressOf(ref: BlockerRef, home: string): Address | undefined {
  if (ref.kind === "issue") return { repo: ref.repo.toLowerCase(), number: ref.number };
  return ref.kind === "number" && /^\d+$/.test(ref.id) ? { repo: home, number: Number(ref.id) } : undefined;
}

/** Resolves what blocks one of a PRD's slices: the blockers that GitHub keeps, and those written in its body. */
export function linker(home: string, slices: (Address & { title: string })[], lookup: Lookup) {
  const indexes = new Map(slices.map((slice, index) => [keyOf(slice), index]));
  const titled = titleMatcher(slices);

  async function at(address: Address, find: () => Promise<Issue | undefined>): Promise<Blocker | undefined> {
    const index = indexes.get(keyOf(address));
    if (index !== undefined) return { kind: "slice", index };
    const issue = await find();
    const text = address.repo === home ? `#${address.number}` : keyOf(address);
    if (!issue) return { kind: "missing", text };
    return issue.open ? { kind: "outside", text } : undefined;
  }

  async function written(ref: BlockerRef): Promise<Blocker | undefined> {
    // The number in `2 — Text` may be a wave, so a title comes before a number without its `#`.
    const isExplicit = ref.kind === "issue" || (ref.kind === "number" && ref.hash);
    const [index, another] = isExplicit ? [] : titled(ref);
    if (index !== undefined && another === undefined) return { kind: "slice", index };
    const address = addressOf(ref, home);
    return address ? at(address, () => lookup(address, home)) : { kind: "unclear", text: ref.text };
  }

  return async (native: Issue[], refs: BlockerRef[]): Promise<Blocker[]> => {
    const blockers: (Blocker | undefined)[] = [];
    for (const issue of native) blockers.push(await at(issue, async () => issue));
    for (const ref of refs) blockers.push(await written(ref));
    // A blocker is often both linked and written down.
    return [...new Map(blockers.flatMap((one) => (one ? [[JSON.stringify(one), one] as const] : []))).values()];
  };
}
