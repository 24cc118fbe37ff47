// What the ledger's commits say: who made each booking, when, and for which window.
// It compares the files' versions itself, since attributes and settings change what git shows of a diff.
import { groupBy } from "../core/group.ts";
import { parseInstant } from "../core/time.ts";
import { readEnds } from "../git/blobs.ts";
import type { Git } from "../git/git.ts";
import type { Entry } from "../model/entry.ts";
import { type BookingAuthor, ledgerPath, MANIFEST, placeOf } from "./format.ts";

export const WINDOW_TRAILER = "Afk-Window";
const WINDOW = new RegExp(`^${WINDOW_TRAILER}: *(\\S+) (\\S+)`, "m");
/** A trigger's id stands near the top of its entry. */
const KEPT_BYTES = 64 * 1024;

/** The user's settings for reading logs must not change this one. */
const LOG = [
  ...["log", "-z", "--format=%x00%H %at %ae%n%B", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-relative"],
  ...["--no-color", "--no-follow", "--no-show-signature", "--no-use-mailmap", "--encoding=UTF-8"],
];

interface Authorship {
  /** Undefined for a run whose booking was made before a shallow clone's history starts. */
  authors: Map<Entry, BookingAuthor | undefined>;
  windowOpens: Map<string, number>;
}

interface AuthorshipQuery {
  tip: string;
  runs: Entry[];
  email: Promise<string | undefined>;
  /** The commits at which a shallow clone's history ends. Each seems to add every file. */
  cutOff: Set<string>;
}

/** One commit's change to one file. An id is undefined where there was no file. */
interface FileVersion {
  path: string;
  author: BookingAuthor | undefined;
  before?: string;
  after?: string;
}

/** The versions come oldest first. A `limit` of -1 is none. */
async function readLog(git: Git, { tip, email, cutOff }: AuthorshipQuery, limit: number) {
  const [output, user] = await Promise.all([git.run([...LOG, `--max-count=${limit}`, tip, "--"]), email]);
  const commits = `\0${output}`.split("\0\0").slice(1);
  const versions: FileVersion[] = [];
  const windowOpens = new Map<string, number>();
  for (const commit of commits.reverse()) {
    const [message = "", ...raw] = commit.split("\0");
    const [, sha = "", seconds, address = ""] = message.match(/^(\w+) (\d*) (.*)/) ?? [];
    const mine = address.toLowerCase() === user;
    const author = cutOff.has(sha) ? undefined : { mine, at: Number(seconds) * 1000 };
    const [, night = "", time] = message.match(WINDOW) ?? [];
    const opens = parseInstant(time);
    if (mine && opens) windowOpens.set(night, opens);
    for (let at = 0; at + 1 < raw.length; at += 2) {
      const [before, after] = (raw[at] ?? "")
        .split(" ")
        .slice(2, 4)
        .map((oid) => (/^0+$/.test(oid) ? undefined : oid));
      versions.push({ path: raw[at + 1] ?? "", author, before, after });
    }
  }
  return { versions, windowOpens, isWhole: commits.length !== limit };
}

/** A booking belongs to the oldest commit that adds its trigger id to its entry or its row. */
async function authorsIn(git: Git, runs: Entry[], versions: FileVersion[]): Promise<Authorship["authors"]> {
  const byNight = groupBy(versions, ({ path }) => placeOf(path)?.night);
  const versionsOf = ({ night, id }: Entry) => {
    const paths = [ledgerPath(night, id), ledgerPath(night, MANIFEST)];
    return byNight.get(night)?.filter(({ path }) => paths.includes(path)) ?? [];
  };
  const oids = [
    ...new Set(runs.flatMap(versionsOf).flatMap(({ before, after }) => [before ?? [], after ?? []].flat())),
  ];
  const blobs = await readEnds(git, oids, KEPT_BYTES);
  const words = new Map(oids.map((oid, index) => [oid, blobs[index]?.bytes.toString().match(/\w[\w-]*/g)]));
  const authors: Authorship["authors"] = new Map();
  for (const run of runs) {
    const names = (oid = "") => words.get(oid)?.includes(run.trigger ?? "");
    const first = versionsOf(run).find(({ before, after }) => names(after) && !names(before));
    if (first) authors.set(run, first.author);
  }
  return authors;
}

export async function readAuthorship(git: Git, query: AuthorshipQuery): Promise<Authorship> {
  if (query.runs.length === 0) return { authors: new Map(), windowOpens: new Map() };
  const booked = query.runs.filter(({ trigger }) => trigger);
  async function readNewest(limit: number): Promise<Authorship> {
    const { versions, windowOpens, isWhole } = await readLog(git, query, limit);
    const authors = await authorsIn(git, booked, versions);
    return isWhole || authors.size === booked.length ? { authors, windowOpens } : readNewest(-1);
  }
  // A run takes about five commits, so this many of the newest seldom need a second log.
  return readNewest(50 + 10 * query.runs.length);
}
