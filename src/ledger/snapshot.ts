// The ledger at one commit, read with the same few git commands however many nights it holds.
import { DAY } from "../core/time.ts";
import type { Git } from "../git/git.ts";
import { LEDGER_BRANCH, type Remote } from "../git/remote.ts";
import type { Entry } from "../model/entry.ts";
import { readAuthorship } from "./authors.ts";
import { isStamp } from "./fields.ts";
import { readFiles } from "./files.ts";
import { isManifest, type LedgerFile, parseLedger, withAuthor } from "./format.ts";
import { inOrder, type LedgerScope, type LedgerState, runsIn } from "./ledger.ts";

/** Three days from the morning that ends a night, in any zone. */
const RECENT = 5 * DAY;

/** How an entry ends where it is stamped, and has no halt, PR or closed slice. */
const EMPTY_HANDED =
  /\noutcome: (?:pending|success)\npr: -\nslices-closed: -\nrun-ts: .*\nreconciled: \d{4}-\d\d-\d\d\n$/;

/** Finds `reconciled:` without parsing the entry. Where it misses an unusual stamp, that night is parsed in full. */
function isStamped(text: string): boolean {
  const at = text.lastIndexOf("\nreconciled:");
  return at >= 0 && isStamp(text.slice(at + "\nreconciled:".length, at + 40).split("\n", 1)[0] ?? "");
}

const mayHaveLeftSomething = (text: string): boolean => !EMPTY_HANDED.test(text) || text.includes("\nbranch: ");

const leftSomething = ({ earlier, assignment, closed, pr, outcome = "success" }: Entry): boolean =>
  Boolean(earlier || assignment || closed.length > 0 || pr || outcome !== "success");

const parse = (files: LedgerFile[]) => parseLedger(new Map(files.map(({ path, text }) => [path, text])));

function liveNights(files: LedgerFile[], now: number): Set<string> {
  const recent = new Date(now - RECENT).toISOString().slice(0, 10);
  const holds = ({ place, text }: LedgerFile) => place.earlier === undefined && !isManifest(place) && !isStamped(text);
  return new Set(files.filter((file) => file.place.night > recent || holds(file)).map(({ place }) => place.night));
}

function pastRuns(files: LedgerFile[]): Entry[] {
  const wanted = files.filter(({ place, text }) => place.earlier !== undefined || mayHaveLeftSomething(text));
  return runsIn(parse(wanted)).filter(leftSomething);
}

export interface LedgerSource {
  git: Git;
  remote: Remote;
}

interface Viewpoint {
  scope: LedgerScope;
  now: number;
  email: Promise<string | undefined>;
}

export async function readSnapshot(
  { git, remote }: LedgerSource,
  tip: string,
  { scope, now, email }: Viewpoint,
): Promise<LedgerState> {
  const cutOff = await remote.deepen(LEDGER_BRANCH, tip);
  await remote.fetchMissing(tip);
  const files = await readFiles(git, tip);
  const live = liveNights(files, now);
  const nights = scope === "all" ? new Set(files.map(({ place }) => place.night)) : live;
  const { entries, past, manifests } = parse(files.filter(({ place }) => nights.has(place.night)));
  const runs = [...entries, ...past].filter(({ night }) => live.has(night));
  const { authors, windowOpens } = await readAuthorship(git, { tip, runs, email, cutOff });
  const older = pastRuns(files.filter(({ place }) => !nights.has(place.night)));
  const signed = (some: Entry[]) => some.map((entry) => withAuthor(entry, () => authors.get(entry)));
  return { entries: signed(entries), past: inOrder([...older, ...signed(past)]), manifests, windowOpens };
}
