// What must hold after every single effect.
import { HOUR } from "../../src/core/time.ts";

const unstamped = (text) => text.replace(/^reconciled:.*/m, "");

export class Invariants {
  /** What a person broke, such as "time trig_1". It is excused until it is whole again. */
  #excused = new Set();
  /** By path, the entries as workers left them. */
  #reports = new Map();
  /** The parents on which a worker has set `in-progress`. */
  #working = new Set();
  /** The routines whose claim was taken by the worker of one that a person had left armed. */
  #robbed = new Set();
  #texts = new Map();

  constructor(world) {
    this.world = world;
  }

  /** Call it after a change from outside. */
  excuseDrift() {
    for (const { key } of this.#faults()) this.#excused.add(key);
    this.#checkOwnership();
  }

  workerWrote(path) {
    this.#reports.set(path, this.world.branch.files.get(path));
  }

  workerLabelled(id, isWorking) {
    this.#working[isWorking ? "add" : "delete"](id);
  }

  claimTakenFrom(trigger) {
    this.#robbed.add(trigger);
  }

  started(process) {
    process.rivals = new Set();
    for (const other of this.world.running) {
      if (other === process) continue;
      other.rivals.add(process);
      process.rivals.add(other);
    }
  }

  /** A race is judged once both sides have ended. One that was cut short is left to the next apply. */
  ended(process) {
    if (process.rivals.size === 0 || this.world.running.size > 0) return;
    if ([process, ...process.rivals].some(({ troubled }) => troubled.size > 0)) this.excuseDrift();
    this.check();
  }

  *#faults() {
    const { world } = this;
    const armed = world.armed();
    for (const [index, routine] of armed.entries()) {
      const { id, slot, trigger } = routine;
      const entry = world.entries().find((each) => each.trigger === trigger && each.id === id);
      const fault = (kind, message, ...others) => {
        const routines = [routine, ...others];
        const names = routines.map((each) => each.trigger).sort();
        return { kind, entry, routines, key: `${kind} ${names}`, message: `${names.join(" and ")} ${message}` };
      };
      if (!entry) yield fault("entry", "is armed with no ledger entry");
      else if (entry.slot !== slot) yield fault("time", "is armed for another time than its entry has");
      if (entry && (entry.phase !== "scheduled" || entry.reconciled))
        yield fault("released", "is armed, but its entry is released");
      if (world.tracksClaims && !world.isClaimed(id)) yield fault("claim", "is armed with no claim");
      for (const other of armed.slice(0, index)) {
        if (other.id === id) yield fault("twice", `are both armed for PRD ${id}`, other);
        if (Math.abs(other.slot - slot) < 2 * HOUR) yield fault("close", "are under two hours apart", other);
      }
    }
  }

  #isAllowed({ kind, entry, routines }, process) {
    if ((kind === "claim" || kind === "released") && this.#robbed.has(entry?.trigger)) return true;
    // A cancel releases entry and claim even where the service is down. The missing stamp leads the next run back.
    const isDown = process?.troubled.has("service");
    if (entry?.phase === "released" && kind === "claim" && (isDown || !entry.reconciled)) return true;
    if (entry?.phase === "released" && kind === "released" && isDown && !entry.reconciled) return true;
    // Another account's routine can be seen only through the ledger, so nobody can allow for what the ledger hides.
    const hasDrifted = (trigger) => ["time", "released", "entry"].some((how) => this.#excused.has(`${how} ${trigger}`));
    return (
      process && routines.some(({ trigger, service }) => service !== process.machine.service && hasDrifted(trigger))
    );
  }

  /** No lock spans machines. One account can undo its own booking from another, and a label has no owner. */
  #isRacing({ kind }) {
    return [...this.world.running].some(({ machine, rivals }) =>
      [...rivals].some((rival) => rival.machine.user === machine.user || (kind === "claim" && this.world.github)),
    );
  }

  check(process) {
    const { world } = this;
    const faults = [...this.#faults()];
    for (const fault of faults) {
      if (this.#isAllowed(fault, process)) this.#excused.add(fault.key);
      if (!this.#excused.has(fault.key) && !this.#isRacing(fault)) world.violate(fault.message);
    }
    for (const key of this.#excused) if (!faults.some((fault) => fault.key === key)) this.#excused.delete(key);

    for (const [path, before] of this.#reports) {
      const text = world.branch.files.get(path);
      if (process?.command === "reconcile" && unstamped(text) === unstamped(before)) this.#reports.set(path, text);
      else if (text !== before) world.violate(`A worker's ${path} was overwritten`);
    }
    for (const id of this.#working)
      if (!world.github.get(id).labels.includes("in-progress")) world.violate(`The worker of ${id} lost its label`);
    this.#checkOwnership(process);
  }

  /** Nobody changes a booking of someone else's whose slot is ahead. */
  #checkOwnership(process) {
    const { branch, now } = this.world;
    for (const entry of this.world.entries()) {
      const before = this.#texts.get(entry.path);
      this.#texts.set(entry.path, entry);
      if (!process || !before || before.text === entry.text || before.phase !== "scheduled") continue;
      if (!before.reconciled && before.slot > now && branch.authors.get(before.trigger).user !== process.machine.user)
        this.world.violate(`${process.machine.name} changed someone else's ${entry.path}`);
    }
  }
}
