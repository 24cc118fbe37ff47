import { AfkError } from "../core/diagnostics.ts";
import { nearest } from "../core/nearest.ts";
import { quoted, shortened, unquoted } from "../core/text.ts";
import type { Diagnostic } from "../generated/schemas.ts";

export interface Named {
  id: string;
  folder?: string;
  where?: string;
}

/** Without what a shell's completion or a paste puts around a name. */
const bare = (name: string): string =>
  unquoted(name)
    .replace(/^(\.\/)?(\.scratch\/)?/, "")
    .replace(/\/((prd|spec|tasks)\.md)?$/i, "")
    .replace(/^#/, "");

const numberIn = (text: string): string | undefined => text.match(/^(?:prd[ -]?#?)?(\d+)$/i)?.[1]?.replace(/^0+/, "");

const caseless = (text: string): string => text.normalize().toLowerCase();

/** By id, by folder or path, then by number. A spelling that fits two different PRDs names neither. */
export function findByName<T extends Named>(name: string, candidates: T[]): T | undefined {
  const text = bare(name);
  const exact = (wanted: string) =>
    candidates.find(({ id }) => id === wanted) ??
    candidates.find(({ folder, where }) => folder === wanted || where === wanted);
  const loose = () => {
    const [number, lower] = [numberIn(text), caseless(text)];
    const matches = candidates.filter(({ id, folder = id }) =>
      number === undefined ? caseless(id) === lower || caseless(folder) === lower : numberIn(id) === number,
    );
    return matches.every(({ id }) => id === matches[0]?.id) ? matches[0] : undefined;
  };
  return exact(name) ?? exact(text) ?? loose();
}

export const SEE_THE_RUNS = { fix: "To see the runs:", command: "afk status" };

/** The ledger knows a PRD by its id alone: the folder `specs/003-notes` as `003`, and `.kiro/specs/notes` as `notes`. */
export function idInLedger(name: string, runs: Named[], night?: string): string {
  const folder = bare(name).replace(/.*\//, "");
  const found = [name, folder, folder.match(/^(\d{8}-\d{6}|\d+)[-_]/)?.[1] ?? name]
    .map((each) => findByName(each, runs))
    .find(Boolean);
  if (found) return found.id;
  const summary = `The ledger has no run of ${quoted(name)}${night ? ` in the night of ${night}` : ""}`;
  throw new AfkError({ summary, ...SEE_THE_RUNS });
}

/** A number that is one digit off is another PRD, not a misspelling, so none is suggested. */
function suggestion(text: string, candidates: Named[]): string | undefined {
  if (numberIn(text) !== undefined) return undefined;
  const number = text.match(/^\d+/)?.[0];
  const sameNumber = number === undefined ? undefined : findByName(number, candidates);
  const names = candidates.map(({ id, folder }) => folder ?? id);
  return sameNumber ? (sameNumber.folder ?? sameNumber.id) : nearest(text, names);
}

export function unknownPrd(name: string, candidates: Named[]): Diagnostic {
  if (/^\S+(?:, ?| - )\S/.test(name)) {
    return {
      summary: `Unknown PRD ${quoted(name)}`,
      fix: "Give each PRD a line of its own, with the dashes lined up.",
    };
  }
  const meant = suggestion(bare(name), candidates);
  return {
    summary: `Unknown PRD ${quoted(name)}`,
    detail:
      "afk sees no open PRD with this number or folder name. A file counts once it is pushed, and an issue once it is labelled as ready.",
    fix: `${meant ? `Did you mean ${shortened(meant, 100)}? ` : ""}To see every PRD:`,
    command: "afk queue --all",
  };
}

/** For a message, as in `a, b, c and 4 more`. */
export const firstFew = (names: string[], shown = 5): string =>
  names.slice(0, shown).join(", ") + (names.length > shown ? ` and ${names.length - shown} more` : "");
