import { accessSync, constants, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import { namesIn, saveFile } from "../core/folders.ts";
import { at } from "../core/json.ts";
import { isRecord } from "../generated/record.js";
import type { ApplyRecord } from "../generated/schemas.ts";
import { decodeLeniently } from "../git/files.ts";
import { migrateRecord } from "./migrations.ts";

const FOLDER = "plans";
const NAME = /^(\d{4}-\d\d-\d\d)-.*\.afk\.json$/;

/** From the repo's root. The random part keeps two machines' records apart. */
export function recordPath({ plan, startedAt }: ApplyRecord, random: string): string {
  return `${FOLDER}/${plan.night}-${startedAt.replace(/[-:]/g, "")}-${random.slice(0, 6)}.afk.json`;
}

/** Throws where a record could not be written. It makes nothing, as the person may still decline the plan. */
export function checkRecordable(root: string): void {
  const folder = join(root, FOLDER);
  const found = lstatSync(folder, { throwIfNoEntry: false });
  try {
    // With the slash, a file of that name fails too.
    accessSync(found ? `${folder}/` : root, constants.W_OK | constants.X_OK);
  } catch (error) {
    throw new AfkError({
      summary: `The record cannot be written to ${FOLDER}/, so nothing was changed`,
      output: (error as Error).message,
      fix: `Make ${FOLDER}/ a folder that you can write to.`,
    }).causedBy(error);
  }
}

export function writeRecord(root: string, path: string, record: ApplyRecord): void {
  saveFile(join(root, path), `${JSON.stringify(record, null, 2)}\n`);
}

function readRecord(file: string): ApplyRecord | undefined {
  const stored: unknown = JSON.parse(decodeLeniently(readFileSync(file)));
  // A saved plan may have a name like a record's.
  if (at(stored, "format") === "afk-plan") return undefined;
  migrateRecord(stored);
  if (isRecord(stored)) return stored;
  throw new Error("it is not a record that this afk knows");
}

/** The newest record of the latest night up to this one. The notes name each newer one that cannot be read. */
export function findRecord(
  root: string,
  night: string,
  accept: (record: ApplyRecord) => boolean = () => true,
): { record?: ApplyRecord; notes: string[] } {
  const folder = join(root, FOLDER);
  const notes: string[] = [];
  for (const name of namesIn(folder)
    .filter((each) => (each.match(NAME)?.[1] ?? "~") <= night)
    .sort()
    .reverse()) {
    try {
      const record = readRecord(join(folder, name));
      if (record && accept(record)) return { record, notes };
    } catch (error) {
      const why = error instanceof SyntaxError ? "it is not valid JSON" : (error as Error).message;
      notes.push(`The record ${FOLDER}/${name} is passed over, with its overflow: ${why}.`);
    }
  }
  return { notes };
}
