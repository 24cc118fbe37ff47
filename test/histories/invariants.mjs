// What must hold after every single effect.
import { HOUR } from "../../src/core/time.ts";
import { LONGEST_RUN } from "../../src/history/state.ts";
import { parentPath } from "./names.mjs";
import { checkPlan, checkPromise } from "./promises.mjs";

const resultOf = ({ phase, outcome, pr, closed, needsInfo, questions }) =>
  JSON.stringify([phase, outcome, pr, closed, needsInfo, questions]);

export class Invariants {
  /** What a person broke, such as "time trig_1". It is excused until it is whole again. */
  #excused = new Set();
  /** By trigger, what its worker has recorded. */
  #reports = new Map();
  /** The triggers of the runs that have had an answer. */
  #answered = new Set();
  /** The parents on which a worker has set `in-progress`, and when. */
  #working = new Map();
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

  workerWrote(trigger) {
    this.#reports.set(trigger, resultOf(this.world.runs().findLast((run) => run.trigger === trigger)));
  }

  ledgerDeleted() {
    for (const known of [this.#reports, this.#answered, this.#texts]) known.clear();
    this.world.hasLostLedger = true;
    this.excuseDrift();
  }

  workerLabelled(id, isWorking) {
    if (isWorking) this.#working.set(id, this.world.now);
    else this.#working.delete(id);
  }

  claimTakenFrom(trigger) {
    this.#robbed.add(trigger);
  }

  started(process) {
    for (const other of this.world.running) {
      if (other === process) continue;
      other.rivals.add(process);
      process.rivals.add(other);
    }
  }

  planned = checkPlan;

  /** A race is judged once both sides have ended. One that was cut short is left to the next apply. */
  ended(process, ending) {
    checkPromise(process, ending);
    if (process.rivals.size === 0 || this.world.running.size > 0) return;
    if ([process, ...process.rivals].some(({ troubled }) => troubled.size > 0)) this.excuseDrift();
    this.check();
  }

  /** A local booking does not start without its entry. */
  #isInert({ isLocal, trigger }) {
    return isLocal && !this.world.entries().some((each) => each.trigger === trigger && each.phase === "scheduled");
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
        if (this.#isInert(routine) || this.#isInert(other)) continue;
        if (other.id === id) yield fault("twice", `are both armed for PRD ${id}`, other);
        if (Math.abs(other.slot - slot) < 2 * HOUR) yield fault("close", "are under two hours apart", other);
      }
    }
  }

  #isAllowed({ kind, entry, routines }, process) {
    if ((kind === "claim" || kind === "released") && this.#robbed.has(entry?.trigger)) return true;
    // A cancel releases entry and claim even where the service is down. The missing stamp leads the next run back.
    const isDown = process?.troubled.has("service");
    if (kind === "claim" && (entry ? entry.phase === "released" && (isDown || !entry.reconciled) : isDown)) return true;
    if (entry?.phase === "released" && kind === "released" && isDown && !entry.reconciled) return true;
    const hasDrifted = ({ trigger }) =>
      ["time", "released", "entry"].some((how) => this.#excused.has(`${how} ${trigger}`));
    if (this.#isInert(routines[0]) && (kind === "claim" || hasDrifted(routines[0]))) return true;
    const outOfReach = routines.filter(
      ({ service }) => process && service !== process.machine.service && service !== process.machine.local,
    );
    // Nobody can switch off another machine's local booking, or the routine of a teammate whom they release.
    const isGivenUp = routines.length === 1 && (entry?.phase !== "scheduled" || entry.slot !== routines[0].slot);
    if (isGivenUp && outOfReach.some(({ isLocal }) => isLocal || process.command === "release")) return true;
    // Those can be seen only through the ledger, so nobody can allow for what the ledger hides.
    return outOfReach.some(hasDrifted);
  }

  /** No lock spans machines. One account can undo its own booking from another, and a label has no owner. */
  #isRacing({ kind }) {
    return [...this.world.running].some(({ machine, rivals }) =>
      [...rivals].some((rival) => rival.machine.person === machine.person || (kind === "claim" && this.world.github)),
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

    this.#checkRuns();
    this.#checkHolds();
    // `release` frees a PRD whatever its worker is doing.
    if (process?.command === "release") this.#working.delete(process.args.prd);
    this.#checkLabels();
    this.#checkOwnership(process);
  }

  /** Neither a worker's result nor an answer is ever lost. */
  #checkRuns() {
    const runs = this.world.runs();
    for (const [trigger, result] of this.#reports)
      if (!runs.some((run) => run.trigger === trigger && resultOf(run) === result))
        this.world.violate(`The result of ${trigger} was overwritten`);
    const answered = runs.filter(({ answers }) => answers.length > 0).map(({ trigger }) => trigger);
    if ([...this.#answered].some((trigger) => !answered.includes(trigger))) this.world.violate("An answer was lost");
    this.#answered = new Set(answered);
  }

  /** A worker keeps its label, until one of afk's own has been silent for so long that it is taken to be dead. */
  #checkLabels() {
    const { github, now, labelWorkers } = this.world;
    for (const [id, since] of this.#working) {
      const mayBeDead = !labelWorkers.has(id) && now - since > LONGEST_RUN;
      if (!mayBeDead && !github.get(id).labels.includes("in-progress"))
        this.world.violate(`The worker of ${id} lost its label`);
    }
  }

  #checkHolds() {
    const { holds, github, laptop } = this.world;
    for (const id of holds) {
      const state = github?.get(id).labels.join() ?? laptop.clone.head(parentPath(id)).match(/^Status: .*/m)[0];
      if (!state.includes("needs-info")) this.world.violate(`The hold on ${id} was lost`);
    }
  }

  /** But for `release`, nobody changes a booking of someone else's whose slot is ahead. */
  #checkOwnership(process) {
    const { branch, now } = this.world;
    for (const entry of this.world.entries()) {
      const before = this.#texts.get(entry.path);
      this.#texts.set(entry.path, entry);
      if (
        !process ||
        process.command === "release" ||
        !before ||
        before.text === entry.text ||
        before.phase !== "scheduled"
      )
        continue;
      if (
        !before.reconciled &&
        before.slot > now &&
        !branch.authors.get(before.trigger).user.startsWith(process.machine.person)
      )
        this.world.violate(`${process.machine.name} changed someone else's ${entry.path}`);
    }
  }
}
