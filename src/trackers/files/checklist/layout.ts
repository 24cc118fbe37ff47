// What sets one format of specs apart from the others.
import type { Reason, Warning } from "../../../generated/schemas.ts";
import type { Files } from "../../../git/checkout-port.ts";
import { attempt } from "../attempt.ts";

export interface ChecklistRules {
  /** A slice is the boxes under a heading, or a top-level task. With tasks, a parent's box sums up its children's. */
  slices: "headings" | "tasks";
  /** Whether its tasks have ids, so that a list of boxes with none is something else. */
  tasksHaveIds: boolean;
  /** For a file that has no tick yet. */
  tick: "x" | "X";
}

export interface SpecLayout extends ChecklistRules {
  name: string;
  /** Its name in issue-tracker.md. It must stand alone, since repos with other trackers mention their specs there too. */
  named: RegExp;
  /** The folders that hold a folder for each plan, the usual one first. */
  roots: [string, ...string[]];
  /** A folder that shows the format to be in use, also before its first plan. */
  marker: string;
  /** The files and folders elsewhere that its plans draw on. */
  shared: string[];
  /** The files whose text afk needs, beside tasks.md. */
  reads: RegExp;
  /** How its own tool makes a tasks.md. */
  makeTasks: string;
  /** Where a folder's name is not its id. */
  idOf?(name: string): string | undefined;
  /** The plan's files that say what is required. The first may give its title and its blockers. */
  requirements(files: Files, folder: string): string[];
  /** How a task points to its requirements, as a sentence for the agent and the inspector. */
  pointer: string;
  /** What else its own tool reads before it builds. */
  documents(files: Files, folder: string): string[];
  /** What its own tool would ask about, or refuse, before it builds. */
  objections?(files: Files, folder: string): { warnings?: Warning[]; hold?: Reason };
}

/** A document is only context, so one that cannot be read as UTF-8 is named to the agent and not quoted. */
export const textOf = (files: Files, path: string): string => attempt([], () => files.read(path)) ?? "";

export const namesIn = (files: Files, folder: string): string[] =>
  (attempt([], () => files.list(folder)) ?? []).map(({ name }) => name).sort();

/** The paths of those that the folder has, in any case. */
export function present(files: Files, folder: string, wanted: string[]): string[] {
  const names = namesIn(files, folder);
  return wanted.flatMap((each) =>
    names.filter((name) => name.toLowerCase() === each).map((name) => `${folder}/${name}`),
  );
}

export const markdownIn = (files: Files, folder: string): string[] =>
  namesIn(files, folder).flatMap((name) => (/\.md$/i.test(name) ? `${folder}/${name}` : []));
