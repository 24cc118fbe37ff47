// A machine's local bookings in memory. test/runners/contract.test.ts holds it to the real runner's contract.
import { AfkError } from "../../src/core/diagnostics.ts";

export class LocalStore {
  /** By id, as { id, state, request, startedAt, isHeld }. The states are those of the real store. */
  bookings = new Map();
  /** Whether `afk work` lives. */
  isWatched = false;

  constructor(name) {
    this.name = name;
  }

  /** The bookings that wait for a slot, as { id, slot, trigger }. */
  armed() {
    return [...this.bookings.values()]
      .filter(({ state, request }) => state === "armed" && request.closes)
      .map(({ id, request }) => ({ id: request.prd, slot: request.slot, trigger: id }));
  }

  triggerOf(id) {
    if (!this.bookings.has(id)) return undefined;
    const { state, request, startedAt, isHeld } = this.bookings.get(id);
    const slot = Date.parse(request.slot);
    return {
      ...{ id, request, prd: request.prd, repoUrl: request.repoUrl, key: request.key },
      enabled: state === "armed",
      runOnceAt: slot,
      nextRunAt: state === "armed" ? slot : undefined,
      firedAt: state === "missed" ? slot : startedAt,
      refused: state === "missed",
      unattended: (state === "armed" || state === "started") && !isHeld && !this.isWatched,
      onDemand: request.closes === undefined,
    };
  }
}

/** `effect(label, act)` makes each call. `stopRun(id)` ends a run that is under way. */
export function localRunnerOf(store, effect, stopRun) {
  const { bookings } = store;
  let made = 0;
  return {
    list: () =>
      effect(undefined, () => ({ triggers: [...bookings.keys()].map(store.triggerOf, store), cutShort: false })),
    get: (id) => effect(undefined, () => store.triggerOf(id)),
    create: (request) =>
      effect(`create a local booking for ${request.prd}`, () => {
        const id = `local_${store.name}${request.key.slice(-4)}n${made++}`;
        bookings.set(id, { id, state: "off", request });
        return store.triggerOf(id);
      }),
    arm: (id, request, { rewrite }) =>
      effect(`arm ${id} for ${request.slot}`, () => {
        const booking = bookings.get(id);
        if (!["off", "armed"].includes(booking?.state)) throw new AfkError({ summary: `${id} cannot be armed` });
        booking.request = rewrite ? request : { ...booking.request, slot: request.slot, closes: request.closes };
        booking.state = "armed";
        return store.triggerOf(id);
      }),
    disarm: (id) =>
      effect(`disarm ${id}`, () => {
        if (bookings.get(id)?.state === "armed") bookings.get(id).state = "off";
        return store.triggerOf(id);
      }),
    stop: (id) => effect(`stop ${id}`, () => bookings.get(id)?.state === "started" && stopRun(id)),
    wake: () =>
      effect("start afk work", () => {
        store.isWatched = true;
      }),
  };
}
