import { groupBy } from "../core/group.ts";
import { once } from "../core/once.ts";

/** Looks up the items that have a key. The index is built on first use. */
export function indexBy<T>(items: T[], keyOf: (item: T) => string | undefined): (key: string) => T[] {
  const groups = once(() => groupBy(items, keyOf));
  return (key) => groups().get(key) ?? [];
}
