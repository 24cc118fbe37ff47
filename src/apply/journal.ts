import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Intent } from "../plan/existing.ts";

/** What afk has begun and not finished. It tells afk's own leftovers from someone else's claim. */
export interface Journal {
  intents(): Intent[];
  begin(intent: Intent): void;
  end(prd: string): void;
}

export function fileJournal(gitDir: string): Journal {
  const file = join(gitDir, "afk", "journal.json");
  const intents = (): Intent[] => {
    try {
      return (JSON.parse(readFileSync(file, "utf8")) as Intent[]).filter(({ prd }) => typeof prd === "string");
    } catch {
      // A missing or damaged journal must never stand in the way of a clean-up.
      return [];
    }
  };
  const replace = (prd: string, ...next: Intent[]) => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, JSON.stringify([...intents().filter((intent) => intent.prd !== prd), ...next]));
  };
  return { intents, begin: (intent) => replace(intent.prd, intent), end: (prd) => replace(prd) };
}
