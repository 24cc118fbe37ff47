/**
 * Calls `make` once for each key, and keeps the result, also a promise that fails. The key is the first argument,
 * unless `keyOf` gives another.
 */
export function memo<Args extends unknown[], T>(
  make: (...args: Args) => T,
  keyOf: (...args: Args) => unknown = (...args) => args[0],
): (...args: Args) => T {
  const made = new Map<unknown, T>();
  return (...args) => {
    const key = keyOf(...args);
    if (!made.has(key)) made.set(key, make(...args));
    return made.get(key) as T;
  };
}

/** Makes the value on first use, and keeps it. */
export const once = <T>(make: () => T): (() => T) => memo(make, () => "always");
