// What a program prints, in a bounded amount of memory and of log.
import { stripVTControlCharacters } from "node:util";
import { printable } from "../../core/text.ts";

export type OnLine = (line: string) => void;

const NEWLINE = 10;
const LOGGED_BYTES = 1_000_000;
const LOGGED_LINES = 10_000;
const LOGGED_LINE = 2000;
const TAIL = 16_000;

/** Splits bytes into lines, and drops what a line has beyond `longest` bytes. */
export function lineReader(longest: number, take: (line: string) => void) {
  let parts: Buffer[] = [];
  let room = longest;

  function keep(part: Buffer): void {
    if (room > 0 && part.length > 0) parts.push(part.subarray(0, room));
    room -= part.length;
  }

  function flush(): void {
    const line = Buffer.concat(parts).toString();
    [parts, room] = [[], longest];
    take(line);
  }

  return {
    write(chunk: Buffer): void {
      let from = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
        keep(chunk.subarray(from, end));
        flush();
        from = end + 1;
      }
      keep(chunk.subarray(from));
    },
    end(): void {
      if (parts.length > 0) flush();
    },
  };
}

/** Without colours and control characters. Of a progress bar that redraws its line, the last state is kept. */
export const plainLine = (line: string): string =>
  printable(stripVTControlCharacters(line.trimEnd().split("\r").at(-1) ?? "").replaceAll("\t", "    "));

/** Passes the start of the output to `log` as it comes, and the end of it when the program is over. */
export function transcript(log: OnLine = () => {}) {
  let [bytes, logged] = [0, 0];
  let last: Buffer = Buffer.alloc(0);
  let leftOut = false;
  const lines = lineReader(LOGGED_LINE, (line) => {
    leftOut ||= ++logged > LOGGED_LINES;
    if (!leftOut) log(plainLine(line));
  });

  return {
    write(chunk: Buffer): void {
      last = (chunk.length < TAIL ? Buffer.concat([last, chunk]) : chunk).subarray(-TAIL);
      leftOut ||= bytes > LOGGED_BYTES;
      bytes += chunk.length;
      if (!leftOut) lines.write(chunk);
    },
    /** Gives the end of the output. */
    end(): string {
      lines.end();
      const tail = last.toString().trimEnd().split("\n").map(plainLine);
      if (leftOut) for (const line of [`… ${bytes} bytes were printed in all. They end with:`, ...tail]) log(line);
      return tail.join("\n");
    },
  };
}
