import { groupBy } from "../core/group.ts";
import { once } from "../core/once.ts";

/** Looks up the indexes of the items that have a key. */
export function indexBy<T>(items: T[], keyOf: (item: T) => string | undefined): (key: string) => number[] {
  const groups = once(() => groupBy(items.entries(), ([, item]) => keyOf(item)));
  return (key) => (groups().get(key) ?? []).map(([index]) => index);
}
