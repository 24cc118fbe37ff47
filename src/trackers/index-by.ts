/** Looks up the indexes of the items that have a key. */
export function indexBy<T>(items: T[], keyOf: (item: T) => string | undefined): (key: string) => number[] {
  let indexes: Map<string | undefined, number[]> | undefined;
  return (key) => {
    if (!indexes) {
      indexes = new Map();
      for (const [index, item] of items.entries()) {
        const itemKey = keyOf(item);
        if (!indexes.get(itemKey)?.push(index)) indexes.set(itemKey, [index]);
      }
    }
    return indexes.get(key) ?? [];
  };
}
