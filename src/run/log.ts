// The readable log that `afk logs` prints.
import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { quietly } from "../core/quietly.ts";
import { cutToBytes, oneLine } from "../core/text.ts";
import { localTime } from "../core/zone.ts";
import type { RehearsalPorts } from "./ports.ts";
import { plainText, withoutSecrets } from "./secrets.ts";

/** Past this, the log gets only afk's own steps. */
const DETAIL_BYTES = 20 * 1024 * 1024;
const STEP_BYTES = 2000;
const ENTRY_BYTES = 32 * 1024;

export const logFile = (folder: string): string => join(folder, "run.log");

export interface Log {
  /** One of afk's own steps. It is also shown as progress. */
  step(line: string): void;
  /** A line for the log alone. */
  note(line: string): void;
  /** What an agent or a command said. It is indented, so that it cannot pass for a step. */
  detail(text: string): void;
}

export function openLog({ folder, clock, progress }: RehearsalPorts, timezone: string): Log {
  const file = logFile(folder);
  let size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;

  function append(text: string): void {
    size += Buffer.byteLength(text);
    // On a full disk the run must still deliver its work and record its outcome.
    quietly(() => appendFileSync(file, text, { mode: 0o600 }));
  }

  function note(text: string): string {
    const line = oneLine(cutToBytes(withoutSecrets(text), STEP_BYTES));
    append(`${localTime(clock.now(), timezone)} ${line}\n`);
    return line;
  }

  return {
    note,
    step: (text) => progress(note(text)),

    detail(text) {
      if (size >= DETAIL_BYTES || !text.trim()) return;
      const lines = withoutSecrets(plainText(cutToBytes(text.trimEnd(), ENTRY_BYTES))).replace(/^/gm, "      ");
      append(`${lines}\n`);
      if (size >= DETAIL_BYTES) append("      [The log is full, so further output is left out.]\n");
    },
  };
}
