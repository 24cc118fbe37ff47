// A ledger and a tracker's files that cost next to no git commands. The real ones take two thirds of those of a run.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { memo } from "../../src/core/memo.ts";
import { gitIn } from "../../src/git/git.ts";
import { originCheckout } from "../../src/git/on-origin.ts";
import { parseLedger, withAuthor } from "../../src/ledger/format.ts";

/** The ledger's texts in one file, where another process finds them too. afk's own code reads and edits them. */
export function ledgerIn(file) {
  const texts = () => new Map(existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : []);
  const signed = (runs) => runs.map((entry) => withAuthor(entry, () => ({ mine: true })));
  async function read() {
    const { entries, past, manifests } = parseLedger(texts());
    return { entries: signed(entries), past: signed(past), manifests, windowOpens: new Map() };
  }
  async function update(build) {
    const written = build(await read()).files.map(({ path, after }) => [path, after]);
    writeFileSync(file, JSON.stringify([...new Map([...texts(), ...written])]));
  }
  return { read, refresh: read, lastFetched: read, update };
}

const scratchAt = memo(
  (origin, tip) => originCheckout(gitIn(origin), { baseTip: () => tip, fetchMissing() {} }, [".scratch"]),
  (origin, tip) => origin + tip,
);

/** `.scratch` as main has it by now. It is read in the bare repo with no fetch, and once for each commit. */
export const scratchOn = (origin) => scratchAt(origin, readFileSync(join(origin, "refs/heads/main"), "utf8").trim());
