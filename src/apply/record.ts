import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { ApplyRecord } from "../generated/schemas.ts";
import { isRecord } from "../generated/validators.js";

const FOLDER = "plans";
const NAME = /^(\d{4}-\d\d-\d\d)-.*\.afk\.json$/;

/** From the repo's root. The random part keeps two machines' records apart. */
export function recordPath({ plan, startedAt }: ApplyRecord, random: string): string {
  return `${FOLDER}/${plan.night}-${startedAt.replace(/[-:]/g, "")}-${random.slice(0, 6)}.afk.json`;
}

export function writeRecord(root: string, path: string, record: ApplyRecord): void {
  mkdirSync(join(root, FOLDER), { recursive: true });
  writeFileAtomic.sync(join(root, path), `${JSON.stringify(record, null, 2)}\n`);
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The newest record of the latest night up to this one. A file that is not a record is passed over. */
export function latestRecord(root: string, night: string): ApplyRecord | undefined {
  const names = attempt(() => readdirSync(join(root, FOLDER))) ?? [];
  for (const name of names
    .filter((each) => (each.match(NAME)?.[1] ?? "~") <= night)
    .sort()
    .reverse()) {
    const record: unknown = attempt(() => JSON.parse(readFileSync(join(root, FOLDER, name), "utf8")));
    if (isRecord(record)) return record;
  }
  return undefined;
}
