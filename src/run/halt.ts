import { statfsSync } from "node:fs";
import { diagnosticsOf } from "../core/diagnostics.ts";
import { joined, sentence } from "../core/text.ts";
import type { Cause } from "../model/entry.ts";

/** Why a run stops before its work is done. It blames no slice. */
export interface Stop {
  cause: Cause;
  /** Whole sentences. */
  reason: string;
  output?: string;
  /** The edit that would mend it, where one is known. */
  fix?: string;
}

export class Halt extends Error {
  constructor(readonly stop: Stop) {
    super(stop.reason);
  }
}

const LEAST_FREE_BYTES = 50 * 1024 * 1024;
const DISK_FULL: Stop = { cause: "error", reason: "The disk is full. Free some space, then run it again." };

/** On a full disk everything fails, and that must not be held against a slice. */
export function haltIfDiskIsFull(folder: string): void {
  const { bavail, bsize, blocks } = statfsSync(folder);
  if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) throw new Halt(DISK_FULL);
}

export function stopOf(error: unknown): Stop {
  if (error instanceof Halt) return error.stop;
  const [{ summary, detail, output }] = diagnosticsOf(error);
  if (/ENOSPC|EDQUOT|No space left on device/.test(`${summary} ${output}`)) return DISK_FULL;
  return { cause: "error", reason: joined(" ", [sentence(summary), detail]), output };
}
