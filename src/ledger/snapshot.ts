// The ledger at one commit, read with the same few git commands however many nights it holds.
import { DAY } from "../core/time.ts";
import type { Git } from "../git/git.ts";
import { listTree, readBlobs } from "../git/objects.ts";
import type { Entry } from "../model/entry.ts";
import { readAuthorship } from "./authors.ts";
import { isStamp } from "./fields.ts";
import { isManifest, LEDGER_FOLDER, type Place, parseLedger, placeOf, withAuthor } from "./format.ts";
import { inOrder, type LedgerState, runsIn } from "./ledger.ts";

/** Three days from the morning that ends a night, in any zone. */
const RECENT = 5 * DAY;

/** How an entry ends where it is stamped and no worker wrote a result. */
const EMPTY_HANDED = /\noutcome: pending\npr: -\nslices-closed: -\nrun-ts: .*\nreconciled: \d{4}-\d\d-\d\d\n$/;

/** Spares old nights a parse. An unusual stamp only gets its night read. */
function isStamped(text: string): boolean {
  const at = text.lastIndexOf("\nreconciled:");
  return at >= 0 && isStamp(text.slice(at + "\nreconciled:".length, at + 40).split("\n", 1)[0] ?? "");
}

const mayHaveLeftSomething = (text: string): boolean => !EMPTY_HANDED.test(text) || text.includes("\nbranch: ");

const leftSomething = ({ earlier, assignment, closed, pr, outcome = "success" }: Entry): boolean =>
  Boolean(earlier || assignment || closed.length > 0 || pr || outcome !== "success");

interface LedgerFile {
  path: string;
  place: Place;
  text: string;
}

const parse = (files: LedgerFile[]) => parseLedger(new Map(files.map(({ path, text }) => [path, text])));

async function readFiles(git: Git, tip: string): Promise<LedgerFile[]> {
  const tree = await listTree(git, tip, [LEDGER_FOLDER]);
  const blobs = await readBlobs(
    git,
    tree.map(({ oid }) => oid),
  );
  return tree.flatMap(({ path }, index) => {
    const place = placeOf(path);
    return place ? { path, place, text: blobs[index]?.toString() ?? "" } : [];
  });
}

function liveNights(files: LedgerFile[], now: number): Set<string> {
  const recent = new Date(now - RECENT).toISOString().slice(0, 10);
  const holds = ({ place, text }: LedgerFile) => place.earlier === undefined && !isManifest(place) && !isStamped(text);
  return new Set(files.filter((file) => file.place.night > recent || holds(file)).map(({ place }) => place.night));
}

function pastRuns(files: LedgerFile[]): Entry[] {
  const wanted = files.filter(({ place, text }) => place.earlier !== undefined || mayHaveLeftSomething(text));
  return runsIn(parse(wanted)).filter(leftSomething);
}

export interface Viewpoint {
  scope: "live" | "all";
  now: number;
  email: Promise<string | undefined>;
}

export async function readSnapshot(git: Git, tip: string, { scope, now, email }: Viewpoint): Promise<LedgerState> {
  const files = await readFiles(git, tip);
  const nights = scope === "all" ? new Set(files.map(({ place }) => place.night)) : liveNights(files, now);
  const { entries, past, manifests } = parse(files.filter(({ place }) => nights.has(place.night)));
  const triggers = new Set([...entries, ...past].flatMap(({ trigger }) => trigger ?? []));
  const question = { tip, nights: [...nights], email: await email };
  const { authors, windowOpens } = await readAuthorship(git, question, Promise.resolve(triggers));
  const signed = (runs: Entry[]) => runs.map((entry) => withAuthor(entry, (id) => authors.get(id)));
  const older = pastRuns(files.filter(({ place }) => !nights.has(place.night)));
  return { entries: signed(entries), past: inOrder([...older, ...signed(past)]), manifests, windowOpens };
}
