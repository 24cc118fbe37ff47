// The real runner and the real tick, on a ledger and a GitHub in memory.
import { placeEntries } from "../../../src/ledger/edits.ts";
import { actionsBookings } from "../../../src/runners/actions/runner.ts";
import { switchOffIfIdle, tick } from "../../../src/runners/actions/tick.ts";
import { Hosting } from "../../histories/hosting.mjs";
import { Branch, ledgerOf } from "../../histories/ledger.mjs";
import { EVENING } from "../../kit/fixtures.mjs";

export function inMemory() {
  const world = { now: Date.parse(EVENING), branch: new Branch() };
  const process = { world, machine: { user: "user", clone: {} }, effect: async (_port, _label, act) => act() };
  const hosting = new Hosting();
  const ports = hosting.portsOf(process, ledgerOf(process));
  const { ledger } = ports;

  return {
    ...{ world, hosting, ledger, runner: actionsBookings(ports) },
    entry: (prd) => world.branch.stateFor("user").entries.find(({ id }) => id === prd),

    /** Pushes the trigger's entry, as the executor does. */
    async place(trigger, after) {
      const { prd: id, night, slot, runner, closes } = trigger.request;
      const assignment = { branch: `feature/${id}`, todo: [], checks: [], after, onDemand: !closes };
      const booked = { id, title: "Feature", slot, trigger: trigger.id, runner, assignment };
      await ledger.update((state) => ({ files: placeEntries(state, night, [booked]) }));
      return trigger;
    },

    /** Resolves to the PRD that it claimed. Its run then lives until the test gives it a conclusion. */
    async tick(time, run = hosting.start()) {
      world.now = Date.parse(time);
      const ticking = { ...ports, ledger: ledgerOf(process), service: await ports.service() };
      const { claimed } = await tick(ticking, run.id, run.only);
      if (!claimed) await switchOffIfIdle(ticking);
      await ledger.refresh();
      return claimed?.entry.id;
    },
  };
}
