import { createReadStream, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 250;

/** A file's lines. While `grows` holds, it waits for more. A file that is not there has none. */
export async function* linesOf(file: string, grows: () => boolean): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let start = 0;
  let unfinished = "";
  for (;;) {
    // Asked before reading, so that the last lines of a run that ends meanwhile are not lost.
    const goesOn = grows();
    for await (const chunk of existsSync(file) ? createReadStream(file, { start }) : []) {
      start += chunk.length;
      const lines = (unfinished + decoder.decode(chunk, { stream: true })).split("\n");
      unfinished = lines.pop() ?? "";
      yield* lines;
    }
    if (!goesOn) break;
    await sleep(POLL_MS);
  }
  if (unfinished) yield unfinished;
}
