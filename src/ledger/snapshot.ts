// The ledger at one commit, read with the same few git commands however many nights it holds.
import { DAY } from "../core/time.ts";
import type { Git } from "../git/git.ts";
import { listTree, readBlobs, type TreeFile } from "../git/objects.ts";
import { readAuthorship } from "./authors.ts";
import { isStamp } from "./fields.ts";
import { LEDGER_FOLDER, MANIFEST, parseLedger, placeOf, withAuthor } from "./format.ts";
import type { LedgerState } from "./ledger.ts";

/** Three days from the morning that ends a night, in any zone. */
const RECENT = 5 * DAY;

/** Lets git skim the files, so that old nights are never parsed. An unusual stamp only gets its night read. */
async function stampedPaths(git: Git, tip: string): Promise<Set<string>> {
  const plain = ["--null", "--text", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules"];
  const { text } = await git.attempt(["grep", ...plain, "-E", "-e", "^reconciled:", tip, "--", LEDGER_FOLDER]);
  const stamped = new Set<string>();
  for (const hit of text.split("\n")) {
    const [path = "", line = ""] = hit.slice(tip.length + 1).split("\0");
    if (isStamp(line.slice("reconciled:".length))) stamped.add(path);
    else stamped.delete(path);
  }
  return stamped;
}

async function textsOf(git: Git, files: TreeFile[]): Promise<Map<string, string>> {
  const blobs = await readBlobs(
    git,
    files.map(({ oid }) => oid),
  );
  return new Map(files.map(({ path }, index) => [path, blobs[index]?.toString() ?? ""]));
}

export interface Viewpoint {
  scope: "live" | "all";
  now: number;
  email: Promise<string | undefined>;
}

/** Who booked what is worked out for the live nights only. */
export async function readSnapshot(git: Git, tip: string, { scope, now, email }: Viewpoint): Promise<LedgerState> {
  const [tree, stamped] = await Promise.all([listTree(git, tip, [LEDGER_FOLDER]), stampedPaths(git, tip)]);
  const files = tree.flatMap((file) => {
    const place = placeOf(file.path);
    return place ? { file, night: place.night, open: place.name !== MANIFEST && !stamped.has(file.path) } : [];
  });
  const recent = new Date(now - RECENT).toISOString().slice(0, 10);
  const live = new Set(files.filter(({ night, open }) => open || night > recent).map(({ night }) => night));

  const question = { tip, nights: [...live], email: await email };
  const ledger = textsOf(
    git,
    files.filter(({ night }) => scope === "all" || live.has(night)).map(({ file }) => file),
  ).then(parseLedger);
  const triggers = ledger.then(
    ({ entries }) => new Set(entries.flatMap(({ night, trigger }) => (live.has(night) && trigger) || [])),
  );
  const { authors, windowOpens } = await readAuthorship(git, question, triggers);
  const { entries, manifests } = await ledger;
  return { entries: entries.map((entry) => withAuthor(entry, (id) => authors.get(id))), manifests, windowOpens };
}
