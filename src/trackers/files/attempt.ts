import { AfkError } from "../../core/diagnostics.ts";
import { oneLine } from "../../core/text.ts";
import type { Reason } from "../../generated/schemas.ts";
import type { Files } from "../../git/checkout-port.ts";

/** A file that cannot be read becomes a problem of its own PRD, so that the other PRDs still load. */
export function attempt<T>(problems: Reason[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof AfkError)) throw error;
    const [{ summary, detail, fix = "Mend it, or move it out of the folder" }] = error.diagnostics;
    problems.push({ code: "unreadable", message: oneLine(detail ? `${summary}: ${detail}` : summary), fix });
    return undefined;
  }
}

/** The names of its subfolders. Empty where the folder cannot be listed. */
export const foldersIn = (files: Files, path: string): string[] =>
  (attempt([], () => files.list(path)) ?? []).filter(({ isFolder }) => isFolder).map(({ name }) => name);
