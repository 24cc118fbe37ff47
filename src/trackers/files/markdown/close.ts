import { groupBy } from "../../../core/group.ts";
import { fold } from "../../../core/text.ts";
import type { Files } from "../../../git/checkout-port.ts";
import type { Labels, Slice } from "../../../model/prd.ts";
import { parseDocument } from "../../text/document.ts";
import type { Closing } from "../../tracker.ts";
import { foldersIn } from "../attempt.ts";
import { isArchive } from "../ids.ts";
import { parentAmong, ROOT } from "./layout.ts";
import { loadFolder } from "./load.ts";
import { BUILT, type StatusReader, statusReader, withStatus } from "./status.ts";

/** How a slice was closed: by a move to this archive folder, by this word, or by both. */
interface ClosingHabit {
  archive?: string;
  word?: string;
}

/** How many closed slices of other PRDs are enough to show the repo's habit. */
const ENOUGH = 50;

function habitsIn(files: Files, folder: string, statusOf: StatusReader): ClosingHabit[] {
  return loadFolder(files, folder).slices.flatMap(({ where, archived, text }) => {
    const written = statusOf(parseDocument(text))?.word;
    const word = written && BUILT.includes(fold(written)) ? written : undefined;
    return archived || word ? { archive: archived ? where.split("/").at(-2) : undefined, word } : [];
  });
}

const commonest = <T>(values: T[]): T | undefined =>
  [...groupBy(values, (value) => value).values()].sort((a, b) => b.length - a.length)[0]?.[0];

/** The closed slices of this PRD, or else those of the others, archived ones last. */
function precedents(files: Files, own: string, statusOf: StatusReader): ClosingHabit[] {
  const habits = habitsIn(files, own, statusOf);
  if (habits.length > 0) return habits;
  const names = foldersIn(files, ROOT).sort().reverse();
  const archived = names
    .filter(isArchive)
    .flatMap((archive) => foldersIn(files, `${ROOT}/${archive}`).map((name) => `${archive}/${name}`));
  for (const folder of [...names.filter((name) => !isArchive(name)), ...archived]) {
    if (habits.length >= ENOUGH) break;
    habits.push(...habitsIn(files, folder, statusOf));
  }
  return habits;
}

/** Closes a slice the way that the repo closed its others, or else as `done`. Empty where it is closed or gone. */
export function closeSlice(files: Files, { where }: Pick<Slice, "where">, labels: Labels): Closing {
  const parts = where.split("/");
  const [name = "", folder = ""] = parts.toReversed();
  const text = parts.length > 3 && isArchive(folder) ? undefined : files.read(where);
  const statusOf = statusReader(labels);
  const doc = parseDocument(text ?? "");
  const status = statusOf(doc);
  if (text === undefined || status?.roles.includes("closed")) return { edits: [], moves: [] };

  const habits = precedents(files, parts[1] ?? "", statusOf);
  const archive = commonest(habits.map((habit) => habit.archive));
  const to = [...parts.slice(0, -1), archive, name].join("/");
  // A PRD that is its own slice stays where it is, and so does a file whose name is taken in the archive.
  const moves = archive && !parentAmong([name]) && files.read(to) === undefined ? [{ from: where, to }] : [];
  const word =
    moves.length > 0
      ? commonest(habits.filter((habit) => habit.archive).map((habit) => habit.word))
      : (commonest(habits.flatMap((habit) => habit.word ?? [])) ?? "done");
  return { edits: word ? [{ path: where, text: withStatus(doc, status, word) }] : [], moves };
}
