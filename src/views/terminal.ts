import { isatty } from "node:tty";
import type { Terminal } from "../core/terminal.ts";
import { printable } from "../core/text.ts";
import { wrap } from "./layout.ts";
import { progressOn } from "./progress.ts";
import { finish, hasColour, paint } from "./style.ts";

const { stdout, stderr } = process;
const progress = progressOn(stderr);

// A reader that has gone away is no error, and no failed write may stop an apply half-way.
let writeFailure: Error | undefined;
stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE" && error.code !== "ECONNRESET") writeFailure ??= error;
});
stderr.on("error", () => {});

function write(stream: NodeJS.WriteStream, lines: string[]): void {
  const colour = hasColour(stream);
  if (lines.length > 0) stream.write(`${lines.map((line) => finish(line, colour)).join("\n")}\n`);
}

/** Results, on stdout. */
export function print(lines: string[]): void {
  progress();
  write(stdout, lines);
}

/** Everything else, on stderr. */
export function printAside(lines: string[]): void {
  progress();
  write(stderr, lines);
}

/** By the machine's own clock, which needs no time zone library in the process that waits all night. */
export const timed = (line: string): string[] => wrap(line, `${paint("dim", new Date().toTimeString().slice(0, 5))} `);

export const printTimed = (line: string): void => print(timed(line));

/** One step of a run or a check that a person is watching. A spinner stands below it until the next. */
export function printStep(line: string): void {
  printAside(timed(line));
  if (terminal.interactive) progress("Working");
}

export function printJson(document: unknown): void {
  progress();
  // JSON.stringify lets some control characters through. Escaped, they keep their value and cannot reach a terminal.
  const text = JSON.stringify(document, null, 2).replace(/[\u007f-\u009f\u2028-\u2069]/g, (char) =>
    printable(char) === char ? char : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  stdout.write(`${text}\n`);
}

/** Waits until a slow reader has been given everything. Returns what kept the results from being written. */
export async function drain(): Promise<Error | undefined> {
  progress();
  await Promise.all([stdout, stderr].map((stream) => new Promise((written) => stream.write("", written))));
  // A stream reports its error a moment after the write's callback.
  await new Promise(setImmediate);
  return writeFailure;
}

async function ask(question: string): Promise<string> {
  progress();
  if (process.stdin.readableEnded) return "";
  const { createInterface } = await import("node:readline");
  // The terminal keeps its own line editing, so Ctrl-C is a signal here as it is everywhere else.
  const reader = createInterface({ input: process.stdin, terminal: false });
  const lines = wrap(question).map((line) => finish(line, false));
  stderr.write(`\n${lines.join("\n")} `);
  const answer = await new Promise<string | undefined>((resolve) =>
    reader.once("line", resolve).once("close", resolve),
  );
  reader.close();
  if (answer === undefined) stderr.write("\n");
  return answer ?? "";
}

export const terminal: Terminal = {
  interactive: isatty(0) && isatty(2),
  progress,
  notice: (message) => write(stderr, wrap(message)),
  ask,
};
