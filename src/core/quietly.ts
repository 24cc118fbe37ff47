/** The result, or undefined where it throws. For a look at a file that may be missing, locked or damaged. */
export function quietly<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
