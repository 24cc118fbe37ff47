import { once } from "./memo.ts";

/** `Map.groupBy`, which Node 20 lacks. Keys and items keep their order. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first item of each key. */
export const distinctBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] =>
  [...groupBy(items, keyOf).values()].map(([first]) => first);

/** Looks up the items that have a key. The index is built on first use. */
export function indexBy<T>(items: T[], keyOf: (item: T) => string | undefined): (key: string) => T[] {
  const groups = once(() => groupBy(items, keyOf));
  return (key) => groups().get(key) ?? [];
}
