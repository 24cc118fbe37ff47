import { existsSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import schema from "../../../schemas/selection.schema.json" with { type: "json" };
import { AfkError, diagnosticsOf } from "../../core/diagnostics.ts";
import { saveFile } from "../../core/folders.ts";
import { stateFolder } from "../../git/state-files.ts";
import { nextNight, nightsOf } from "../../model/night.ts";
import { SELECTION_FILE } from "../files.ts";
import { type ParsedSelection, readSelection } from "../selection/read.ts";
import { type Contents, generateSelection, NOTHING_QUEUEABLE } from "./generate.ts";

const keepOrForce = (summary: string, detail?: string): AfkError =>
  new AfkError({
    summary,
    detail,
    fix: "Edit it, or add --force to your command to replace it.",
  });

/** The file that is there now. One that cannot be read may hold someone's edits, so only `force` passes over it. */
export function readOldFile(root: string, force: boolean): ParsedSelection | undefined {
  if (!existsSync(join(root, SELECTION_FILE))) return undefined;
  try {
    return readSelection(root, SELECTION_FILE);
  } catch (error) {
    if (force) return undefined;
    throw keepOrForce(`${SELECTION_FILE} exists, and afk cannot tell its night`, `${diagnosticsOf(error)[0].summary}.`);
  }
}

/** A file from an empty queue holds no choice that a new one for the same night could lose. */
export const isPlaceholder = (root: string, { selection, problems }: ParsedSelection, newNight: string): boolean =>
  selection.night === newNight &&
  problems.length === 0 &&
  readFileSync(join(root, SELECTION_FILE), "utf8").endsWith(`\nprds:\n${NOTHING_QUEUEABLE}\n`);

export function refuseUnlessPast({ selection }: ParsedSelection, newNight: string, now: number): void {
  const { night, timezone, window } = selection;
  const last = nightsOf(selection).at(-1) ?? night;
  if (last < newNight && last < nextNight(now, timezone, window)) return;
  const span = last === night ? `night of ${night}` : `nights of ${night} to ${last}`;
  throw keepOrForce(`${SELECTION_FILE} already exists for the ${span}`);
}

/** The schema goes into the git directory, where editors find it offline and it never dirties the tree. */
export function writeSelection({ root, gitDir }: { root: string; gitDir: string }, contents: Contents): void {
  const schemaFile = join(stateFolder(gitDir), schema.$id);
  const text = generateSelection(contents, relative(root, schemaFile).replaceAll(sep, "/"));
  saveFile(schemaFile, `${JSON.stringify(schema, null, 2)}\n`);
  saveFile(join(root, SELECTION_FILE), text);
}
