import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import schema from "../../../schemas/selection.schema.json" with { type: "json" };
import { AfkError, diagnosticsOf } from "../../core/diagnostics.ts";
import { stateFolder } from "../../git/state-files.ts";
import { nextNight } from "../../model/night.ts";
import { type ParsedSelection, readSelection, SELECTION_FILE } from "../selection/read.ts";
import type { Choice } from "./choose.ts";
import { generateSelection } from "./generate.ts";
import type { Header } from "./settings.ts";

const keepOrForce = (summary: string, detail?: string): AfkError =>
  new AfkError({ summary, detail, fix: "Edit it, or replace it:", command: "afk init --force" });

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

export function refuseUnlessPast({ selection }: ParsedSelection, newNight: string, now: number): void {
  const { night, timezone, window } = selection;
  if (night < newNight && night < nextNight(now, timezone, window)) return;
  throw keepOrForce(`${SELECTION_FILE} already exists for the night of ${night}`);
}

/** The schema goes into the git directory, where editors find it offline and it never dirties the tree. */
export function writeSelection(
  { root, gitDir }: { root: string; gitDir: string },
  header: Header,
  choice: Choice,
): void {
  const schemaFile = join(stateFolder(gitDir), schema.$id);
  const text = generateSelection(header, choice, relative(root, schemaFile).replaceAll(sep, "/"));
  try {
    mkdirSync(dirname(schemaFile), { recursive: true });
    writeFileAtomic.sync(schemaFile, `${JSON.stringify(schema, null, 2)}\n`);
    writeFileAtomic.sync(join(root, SELECTION_FILE), text);
  } catch (error) {
    throw new AfkError({ summary: `${SELECTION_FILE} cannot be written`, output: (error as Error).message });
  }
}
