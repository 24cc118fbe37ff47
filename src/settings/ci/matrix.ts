// The rows of a job's matrix.
import { at, entriesOf, listAt } from "../../core/json.ts";
import { type Contexts, evaluated, UNKNOWN } from "./expressions.ts";

type MatrixRow = Record<string, unknown>;

/** GitHub's own limit. */
const MOST_ROWS = 256;
const PLATFORM_KEY = /^(os|platform|runner|runs.on|node|python|py|go|rust|toolchain|ruby|java|channel)$|version$/i;
const UNRELEASED = /\b(nightly|beta|canary|tip|pypy|head)|-dev\b|\dt\b/i;

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Undefined where only CI can work the matrix out. A job with no matrix has one empty row. */
export function rowsOf(job: unknown, contexts: Contexts): MatrixRow[] | undefined {
  const written = evaluated(at(job, "strategy", "matrix"), contexts);
  if (written === UNKNOWN) return undefined;
  const matrix = Object.fromEntries(entriesOf(written).map(([key, value]) => [key, evaluated(value, contexts)]));
  const axes = Object.keys(matrix).filter((key) => key !== "include" && key !== "exclude");
  let rows: MatrixRow[] = [{}];
  for (const key of axes) {
    const values = matrix[key] === UNKNOWN ? [UNKNOWN] : listAt(matrix, key);
    rows = rows.flatMap((row) => values.map((value) => ({ ...row, [key]: value }))).slice(0, MOST_ROWS);
  }
  const agrees = (row: MatrixRow, pairs: [string, unknown][]) => pairs.every(([key, value]) => isSame(row[key], value));
  rows = rows.filter((row) => !listAt(matrix, "exclude").some((excluded) => agrees(row, entriesOf(excluded))));

  const added: MatrixRow[] = [];
  for (const included of listAt(matrix, "include").slice(0, MOST_ROWS).map(entriesOf)) {
    const onAxes = included.filter(([key]) => axes.includes(key));
    const extended = axes.length > 0 ? rows.filter((row) => agrees(row, onAxes)) : [];
    for (const row of extended) Object.assign(row, Object.fromEntries(included));
    if (extended.length === 0) added.push(Object.fromEntries(included));
  }
  return axes.length === 0 && added.length > 0 ? added : [...rows, ...added];
}

/** The system and the toolchain's version. A machine has one of each, so rows that differ in these are one run. */
export const platformOf = (row: MatrixRow): string =>
  JSON.stringify(entriesOf(row).filter(([key]) => PLATFORM_KEY.test(key)));

export const isUnreleased = (row: MatrixRow): boolean => UNRELEASED.test(platformOf(row));
