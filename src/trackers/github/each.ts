import pLimit from "p-limit";
import type { Terminal } from "../../core/terminal.ts";

/** Enough to hide the round trips, and far below GitHub's limit of 100. */
const AT_ONCE = 6;

/** Reads for each item, a few at a time and with progress. The first failure drops the reads that have not begun. */
export async function readEach<T, R>(terminal: Terminal, what: string, items: T[], read: (item: T) => Promise<R>) {
  const limit = pLimit(AT_ONCE);
  let begun = 0;
  try {
    return await limit.map(items, (item) => {
      terminal.progress(`Reading ${what} from GitHub (${++begun} of ${items.length})`);
      return read(item);
    });
  } finally {
    limit.clearQueue();
    terminal.progress();
  }
}
