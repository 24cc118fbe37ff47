// The ledger branch in memory. Its texts are read and edited by afk's own code.
import { Outage } from "../../src/core/diagnostics.ts";
import { parseLedger, withAuthor } from "../../src/ledger/format.ts";

export class Branch {
  files = new Map();
  /** By trigger, who first pushed it and when. */
  authors = new Map();
  tip = 0;
  #windows = [];
  #views = new Map();

  push(user, now, { files, window }) {
    for (const { path, after } of files) {
      this.files.set(path, after);
      for (const trigger of after.match(/(?:trig|local|actions)_[\w-]+/g) ?? [])
        if (!this.authors.has(trigger)) this.authors.set(trigger, { user, at: now });
    }
    if (window) this.#windows.push({ user, ...window });
    this.tip++;
    this.#views.clear();
  }

  stateFor(user) {
    if (!this.#views.has(user)) {
      const authorOf = (trigger) => ({ ...this.authors.get(trigger), mine: this.authors.get(trigger).user === user });
      const own = this.#windows.filter((window) => window.user === user);
      const windowOpens = new Map(own.map(({ night, opens }) => [night, opens]));
      const { entries, past, manifests } = parseLedger(this.files);
      const signed = (runs) => runs.map((entry) => withAuthor(entry, authorOf));
      this.#views.set(user, { entries: signed(entries), past: signed(past), manifests, windowOpens });
    }
    return this.#views.get(user);
  }
}

export function ledgerOf(process) {
  const { world, machine } = process;
  const { branch } = world;
  const fail = () => {
    throw new Outage({ summary: "origin cannot be reached" });
  };
  let fetched;
  async function refresh() {
    const look = () => ({ tip: branch.tip, state: branch.stateFor(machine.user) });
    fetched = await process.effect("ledger", undefined, look, fail);
    machine.clone.ledger = fetched.state;
    return fetched.state;
  }
  return {
    refresh,
    read: async () => fetched?.state ?? refresh(),
    lastFetched: async () => machine.clone.ledger ?? new Branch().stateFor(machine.user),
    async update(build) {
      for (let pushed = false; !pushed; ) {
        const commit = build(await refresh());
        if (commit.files.length === 0) return;
        const push = () => {
          if (branch.tip !== fetched.tip) return false;
          branch.push(machine.user, world.now, commit);
          fetched = { tip: branch.tip, state: branch.stateFor(machine.user) };
          machine.clone.ledger = fetched.state;
          return true;
        };
        pushed = await process.effect("ledger", `push "${commit.subject}"`, push, fail);
      }
    },
  };
}
