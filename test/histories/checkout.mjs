// A clone in memory: its commits, its half-done edits and its journal.
import { AfkError } from "../../src/core/diagnostics.ts";

export class Clone {
  /** Edits of afk's that are in the working tree and in no commit. */
  drafts = new Map();
  intents = [];
  /** The ledger's state as this clone last fetched or pushed it. */
  ledger;
  #histories;
  #base;

  constructor(origin) {
    this.#base = new Map(origin);
    this.#histories = new Map([...origin].map(([path, text]) => [path, [text]]));
  }

  paths = () => [...this.#histories.keys()];
  history = (path) => this.#histories.get(path) ?? [];
  head = (path) => this.history(path)[0];

  commit(path, text) {
    if (text !== this.head(path)) this.#histories.set(path, [text, ...this.history(path)]);
    this.drafts.delete(path);
  }

  /** Pulls, then pushes. It does nothing where git would stop at a conflict or at a dirty file. */
  sync(origin) {
    const theirs = this.paths().filter((path) => origin.get(path) !== this.#base.get(path));
    if (this.drafts.size > 0 || theirs.some((path) => this.head(path) !== this.#base.get(path))) return;
    for (const path of theirs) this.commit(path, origin.get(path));
    for (const path of this.paths()) origin.set(path, this.head(path));
    this.#base = new Map(origin);
  }
}

export function checkoutOf(process) {
  const { clone } = process.machine;
  /** What an earlier process left reads as what HEAD has. */
  const leftovers = new Set(clone.drafts.keys());
  const inTree = (path) => clone.drafts.get(path) ?? clone.head(path);
  const fail = () => {
    throw new AfkError({ summary: "git failed" });
  };
  function write({ path, edit }) {
    clone.drafts.set(path, edit(inTree(path)));
    if (inTree(path) === clone.head(path)) clone.drafts.delete(path);
  }

  return {
    list(folder) {
      const inside = clone.paths().filter((path) => path.startsWith(`${folder}/`));
      const names = new Set(inside.map((path) => path.slice(folder.length + 1).split("/")[0]));
      return [...names].map((name) => ({ name, isFolder: !name.endsWith(".md") }));
    },
    read: (path) => (leftovers.has(path) ? clone.head(path) : inTree(path)),
    // Clones differ from origin only in claims and comments, which do not count.
    divergence: async () => ({ files: [], ignored: [] }),
    history: async (path) => clone.history(path),
    draft: (edit) => process.effect("tree", `draft ${edit.path}`, () => write(edit), fail),

    async commit(edits, subject) {
      const before = new Map(clone.drafts);
      try {
        await process.effect("tree", "edit the working tree", () => edits.forEach(write), fail);
        const commit = () => {
          for (const { path, edit } of edits) {
            const tree = inTree(path);
            clone.commit(path, edit(clone.head(path)));
            write({ path, edit: () => tree });
            before.delete(path);
          }
        };
        await process.effect("commit", `commit "${subject}"`, commit, fail);
      } catch (error) {
        if (!process.dead) clone.drafts = before;
        throw error;
      }
    },

    undoHalfDone() {
      if (leftovers.size > 0) process.write("undo half-done edits", () => clone.drafts.clear());
      leftovers.clear();
    },
  };
}

export function journalOf(process) {
  const { clone } = process.machine;
  const replace = (label, prd, ...next) =>
    process.write(`journal: ${label} ${prd}`, () => {
      clone.intents = [...clone.intents.filter((intent) => intent.prd !== prd), ...next];
    });
  return {
    intents: () => clone.intents,
    begin: (intent) => replace("begin", intent.prd, intent),
    end: (prd) => replace("end", prd),
  };
}
