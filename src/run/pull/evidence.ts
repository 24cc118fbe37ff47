// What a reviewer should know of a change before believing its green check.
import { isAgentGuide, isRepoSettings, isTest } from "../change/kinds.ts";
import { type SortedChange, textsOf } from "../change/sorted.ts";
import type { Run } from "../context.ts";
import { openBoxes } from "../steps/tracker-files.ts";

const TEST_CASE =
  /^\s*(?:(?:it|test|specify|scenario)\s?[( ]\s*["'`]|(?:async )?def test|func Test|fn test|@test ).*/gm;
const SKIP =
  /\b(?:it|test|describe)\.(?:skip|only|todo)\b|\bx(?:it|test|describe)\(|@(?:pytest\.mark|unittest)\.(?:skip|xfail)|\bt\.Skip|#\[ignore|@(?:Disabled|Ignore)\b/g;

export interface Evidence {
  /** For a tracker of checklists. */
  openBoxes?: { byAgent: string[]; forPerson: string[] };
  /** Test files that were added or changed. */
  tests: string[];
  /** Test files that are gone, or no longer named as tests. */
  deleted: string[];
  /** Test files that have lost a test case, or skip more than they did. */
  weakened: string[];
  /** Changed files that define the check or CI, or that instruct agents. */
  definitions: string[];
}

function isWeakened(before: string, after: string): boolean {
  const casesIn = (text: string) => (text.match(TEST_CASE) ?? []).map((line) => line.trim());
  const skipsIn = (text: string) => text.match(SKIP)?.length ?? 0;
  const kept = new Set(casesIn(after));
  return casesIn(before).some((line) => !kept.has(line)) || skipsIn(after) > skipsIn(before);
}

export async function evidenceOf(run: Run, change: SortedChange): Promise<Evidence> {
  const live = change.tests.filter(({ path, status }) => status !== "D" && isTest(path));
  const edited = live.filter(({ status }) => status !== "A");
  const steering = change.work.filter(({ path }) => isRepoSettings(path) || isAgentGuide(path));
  const definitions = [...change.definitions, ...change.manifests, ...steering].map(({ path }) => path);
  return {
    openBoxes: openBoxes(run, run.built),
    tests: live.map(({ path }) => path),
    deleted: change.tests.filter((file) => !live.includes(file)).map(({ was }) => was),
    weakened: (await textsOf(run, change, edited)).flatMap(({ file, before, after }) =>
      isWeakened(before, after) ? file.path : [],
    ),
    definitions: [...new Set(definitions)].sort(),
  };
}
