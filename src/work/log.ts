// The readable log that `afk logs` prints.
import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { cutToBytes, oneLine } from "../core/text.ts";
import { localTime } from "../core/zone.ts";
import type { RehearsalPorts } from "./ports.ts";
import { plainText, withoutSecrets } from "./secrets.ts";

/** Past this, the log gets only afk's own steps. */
const DETAIL_BYTES = 20 * 1024 * 1024;
/** One step's share, so that an agent that never stops talking leaves room for the rest of the run. */
const STEP_BYTES = 1024 * 1024;
const ENTRY_BYTES = 32 * 1024;

export const logFile = (folder: string): string => join(folder, "run.log");

export interface Log {
  /** One of afk's own steps. It is also shown as progress. */
  step(line: string): void;
  /** What an agent or a command said. It is indented, so that it cannot pass for a step. */
  detail(text: string): void;
}

export function openLog({ folder, clock, progress }: RehearsalPorts, timezone: string): Log {
  const file = logFile(folder);
  let size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  let room = 0;

  function append(text: string): void {
    size += Buffer.byteLength(text);
    try {
      appendFileSync(file, text, { mode: 0o600 });
    } catch {
      // On a full disk the run must still deliver its work and record its outcome.
    }
  }

  return {
    step(text) {
      const line = cutToBytes(withoutSecrets(text), 2000);
      append(`${localTime(clock.now(), timezone)} ${oneLine(line)}\n`);
      room = Math.min(STEP_BYTES, DETAIL_BYTES - size);
      progress(oneLine(line));
    },

    detail(text) {
      if (room <= 0 || !text.trim()) return;
      const lines = withoutSecrets(plainText(cutToBytes(text.trimEnd(), ENTRY_BYTES))).replace(/^/gm, "      ");
      room -= Buffer.byteLength(lines) + 1;
      append(`${lines}\n${room <= 0 ? "      [... the rest of this step's output is left out ...]\n" : ""}`);
    },
  };
}
