import { printable } from "../../../core/text.ts";

export const ROOT = ".scratch";

const DATE = /^(?:19|20)\d\d(?:-[01]\d|[01]\d[0-3]\d)(?!\d)/;

export const isSliceFile = (name: string): boolean => /^(?![._]|(?:readme|index|template)\.md$).+\.md$/is.test(name);

export const stemOf = (name: string): string => name.replace(/\.md$/i, "");

export const folderNumber = (name: string): string | undefined =>
  DATE.test(name) ? undefined : /^\d+(?=[-_ ]|$)/.exec(name)?.[0];

export const sliceNumber = (stem: string): string | undefined =>
  DATE.test(stem) ? undefined : /^(?:(?:issue|slice)[-_]?)?(\d+[a-z]?)(?=[-_ ]|\.\D|$)/i.exec(stem)?.[1];

export const sliceId = (stem: string): string => sliceNumber(stem) ?? printable(stem);

/** `PRD.md` wins over `spec.md`. */
export const parentAmong = (names: string[]): string | undefined =>
  names.find((name) => /^prd\.md$/i.test(name)) ?? names.find((name) => /^spec\.md$/i.test(name));

/** `issues` wins over the other names that people give it. */
export const slicesFolderAmong = (names: string[]): string | undefined =>
  names.find((name) => /^issues$/i.test(name)) ?? names.find((name) => /^(?:tickets|tasks|slices)$/i.test(name));
