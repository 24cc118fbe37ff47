// One run of afk. Everything that it does to the world passes through here, where it can be made to fail.

export class Killed extends Error {}

/**
 * A fault is { at, when: "before" | "after", kind }, where `at` counts the effects from 0. Its kinds:
 * - crash: this effect and every later one throws.
 * - blip: this effect fails in a way that invites a retry. After the effect, that is a lost reply.
 * - refusal: this effect fails for good.
 * - outage: so does every later effect on the same port.
 * - meanwhile: `act` is awaited, and the effect goes on.
 * A fault that has a `port` in place of `at` and `when` strikes before every effect on that port.
 */
export const FAILURES = ["crash", "blip", "refusal", "outage"];

export class Process {
  effects = 0;
  /** The effects that can change something. */
  writes = [];
  dead = false;
  /** The ports on which something has failed. */
  troubled = new Set();
  intrusions = [];
  /** The processes that ran beside it. */
  rivals = new Set();
  #down = new Set();
  #wasIntruded = false;

  /** `pause` is awaited before each effect, to let another process take its turn. */
  constructor(world, machine, command, { args = {}, faults = [], pause } = {}) {
    Object.assign(this, { world, machine, command, args, faults, pause });
  }

  /** Whether nothing else has happened while it ran. */
  get isAlone() {
    return !this.#wasIntruded && this.rivals.size === 0;
  }

  #fault(at, when) {
    return this.faults.find((fault) => fault.at === at && fault.when === when);
  }

  #intrude(at, when) {
    const intrusion = this.dead ? undefined : this.#fault(at, when)?.act?.();
    if (!this.dead && this.#fault(at, when)?.kind === "meanwhile") this.#wasIntruded = true;
    this.intrusions.push(intrusion);
    return intrusion;
  }

  /** The kind of failure that strikes here, if any. */
  #strike(port, at, when) {
    if (this.dead) throw new Killed();
    const { kind } = this.#fault(at, when) ?? this.faults.find((fault) => fault.port === port) ?? {};
    if (!FAILURES.includes(kind)) return this.#down.has(port) ? "outage" : undefined;
    if (port === "journal" && kind !== "crash") return undefined;
    this.world.note(`  ${this.machine.name}: ${kind} ${when} effect ${at} (${port})`, kind);
    this.troubled.add(port);
    this.dead = kind === "crash";
    if (this.dead) throw new Killed();
    if (kind === "outage") this.#down.add(port);
    return kind;
  }

  /** `label` is given where the effect can change something. `fail` throws or answers as the port would. */
  async effect(port, label, act, fail) {
    const at = this.effects++;
    await this.pause?.();
    await this.#intrude(at, "before");
    const early = this.#strike(port, at, "before");
    if (early) return fail(early);
    const result = act();
    this.#done(at, label);
    await this.#intrude(at, "after");
    const late = this.#strike(port, at, "after");
    return late ? fail(late) : result;
  }

  /** For the journal, which is written synchronously and fails only by a crash. */
  write(label, act) {
    const at = this.effects++;
    this.#strike("journal", at, "before");
    act();
    this.#done(at, label);
    this.#strike("journal", at, "after");
  }

  #done(at, label) {
    if (!label) return;
    this.writes.push(at);
    this.world.note(`  ${this.machine.name}: ${label}`, "effect");
    this.world.check(this);
  }
}
