// What the ledger's commits say: who made each booking, when, and for which window.
// It compares the files' versions itself, since attributes and settings change what git shows of a diff.
import { parseInstant } from "../core/time.ts";
import { readEnds } from "../git/blobs.ts";
import type { Git } from "../git/git.ts";
import type { Entry } from "../model/entry.ts";
import { ledgerPath, MANIFEST } from "./format.ts";

export const WINDOW_TRAILER = "Afk-Window";
const WINDOW = new RegExp(`^${WINDOW_TRAILER}: *(\\S+) (\\S+)`, "m");
/** A trigger's id stands near the top of its entry. */
const KEPT_BYTES = 64 * 1024;

/** The user's settings for reading logs must not change this one. */
const LOG = [
  ...["log", "-z", "--format=%x00%H %at %ae%n%B", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-relative"],
  ...["--no-color", "--no-follow", "--no-show-signature", "--no-use-mailmap", "--encoding=UTF-8"],
];

interface BookingAuthor {
  mine: boolean;
  at: number;
}

export interface Authorship {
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
  author: BookingAuthor | undefined;
  /** Higher for an older commit. */
  age: number;
  before?: string;
  after?: string;
}

interface LedgerLog {
  /** By path, oldest first. */
  changes: Map<string, FileVersion[]>;
  windowOpens: Map<string, number>;
  length: number;
}

async function readLog(git: Git, { tip, email, cutOff }: AuthorshipQuery, limit?: number): Promise<LedgerLog> {
  const [output, user] = await Promise.all([git.run([...LOG, `--max-count=${limit ?? -1}`, tip, "--"]), email]);
  const commits = `\0${output}`.split("\0\0").slice(1);
  const log: LedgerLog = { changes: new Map(), windowOpens: new Map(), length: commits.length };
  for (const [age, commit] of [...commits.entries()].reverse()) {
    const [message = "", ...raw] = commit.split("\0");
    const [, sha = "", seconds, address = ""] = message.match(/^(\w+) (\d*) (.*)/) ?? [];
    const mine = address.toLowerCase() === user;
    const author = cutOff.has(sha) ? undefined : { mine, at: Number(seconds) * 1000 };
    const [, night = "", time] = message.match(WINDOW) ?? [];
    const opens = parseInstant(time);
    if (mine && opens) log.windowOpens.set(night, opens);
    for (let at = 0; at + 1 < raw.length; at += 2) {
      const [before, after] = (raw[at] ?? "")
        .split(" ")
        .slice(2, 4)
        .map((oid) => (/^0+$/.test(oid) ? undefined : oid));
      const path = raw[at + 1] ?? "";
      const changes = log.changes.get(path) ?? [];
      changes.push({ author, age, before, after });
      log.changes.set(path, changes);
    }
  }
  return log;
}

/** Gives each run the author of the first of its candidates that brings its trigger id, and returns the runs left. */
async function attribute(
  git: Git,
  runs: Entry[],
  candidatesOf: (run: Entry) => FileVersion[],
  authors: Authorship["authors"],
) {
  const oids = [
    ...new Set(runs.flatMap(candidatesOf).flatMap(({ before, after }) => [before ?? [], after ?? []].flat())),
  ];
  const blobs = await readEnds(git, oids, KEPT_BYTES);
  const texts = new Map(oids.map((oid, index) => [oid, blobs[index]?.bytes.toString() ?? ""]));
  return runs.filter((run) => {
    const names = (oid = "") =>
      texts
        .get(oid)
        ?.match(/\w[\w-]*/g)
        ?.includes(run.trigger ?? "");
    const first = candidatesOf(run).find(({ before, after }) => names(after) && !names(before));
    if (first) authors.set(run, first.author);
    return !first;
  });
}

async function attributeAll(git: Git, runs: Entry[], { changes }: LedgerLog, authors: Authorship["authors"]) {
  const changesOf = (night: string, name: string) => changes.get(ledgerPath(night, name)) ?? [];
  // Nearly every trigger came with the first version of its entry, and then no other version needs reading.
  const left = await attribute(git, runs, ({ night, id }) => changesOf(night, id).slice(0, 1), authors);
  const everyChange = ({ night, id }: Entry) =>
    [...changesOf(night, id), ...changesOf(night, MANIFEST)].sort((a, b) => b.age - a.age);
  return attribute(git, left, everyChange, authors);
}

/** A booking belongs to the oldest commit that adds its trigger id to its entry or its row. */
export async function readAuthorship(git: Git, question: AuthorshipQuery): Promise<Authorship> {
  const authors: Authorship["authors"] = new Map();
  if (question.runs.length === 0) return { authors, windowOpens: new Map() };
  const booked = question.runs.filter(({ trigger }) => trigger);
  // A run takes about five commits, so this many of the newest seldom need a second log.
  const limit = 50 + 10 * question.runs.length;
  const recent = await readLog(git, question, limit);
  const left = await attributeAll(git, booked, recent, authors);
  if (left.length === 0 || recent.length < limit) return { authors, windowOpens: recent.windowOpens };
  const whole = await readLog(git, question);
  await attributeAll(git, left, whole, authors);
  return { authors, windowOpens: whole.windowOpens };
}
