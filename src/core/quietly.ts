/** The result, or undefined where it throws. For work whose failure is of no interest, as with a missing file. */
export function quietly<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
