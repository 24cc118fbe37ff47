import { relative, resolve, sep } from "node:path";
import { SELECTION_FILE } from "../settings/files.ts";

/** `--file` counts from the current folder, and the default from the repo's root. */
export const selectionPath = (root: string, typed: string | undefined): string =>
  typed === undefined ? SELECTION_FILE : relative(root, resolve(typed)).replaceAll(sep, "/");

/** A path of the repo as the user would type it here. */
export const fromHere = (root: string, path: string): string => relative(process.cwd(), resolve(root, path)) || ".";
