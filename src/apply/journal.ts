import { readState, writeState } from "../git/state-files.ts";
import type { Intent } from "../plan/existing.ts";

/** What afk has begun and not finished. It tells afk's own leftovers from someone else's claim. */
export interface Journal {
  intents(): Intent[];
  begin(intent: Intent): void;
  end(prd: string): void;
}

const FILE = "journal.json";

export function fileJournal(gitDir: string): Journal {
  const intents = (): Intent[] => {
    const stored = readState(gitDir, FILE);
    return Array.isArray(stored) ? stored.filter((intent) => typeof intent?.prd === "string") : [];
  };
  const replace = (prd: string, ...next: Intent[]) =>
    writeState(gitDir, FILE, [...intents().filter((intent) => intent.prd !== prd), ...next]);
  return { intents, begin: (intent) => replace(intent.prd, intent), end: (prd) => replace(prd) };
}
