// A repo, three machines, two accounts and a clock, all in memory.
import { AfkError } from "../../src/core/diagnostics.ts";
import { EVENING, markdownId, NIGHT, prdFiles, STORIES, ZONE } from "../kit/fixtures.mjs";
import { GitHub } from "../kit/github.mjs";
import { iso, Service } from "../kit/service.mjs";
import { COMMANDS } from "./afk.mjs";
import { Clone } from "./checkout.mjs";
import { Invariants } from "./invariants.mjs";
import { Branch } from "./ledger.mjs";
import { Killed, Process } from "./process.mjs";

export const TRACKERS = ["markdown", "github"];

export const parentPath = (id) => `.scratch/${id}-feature/PRD.md`;

export class World {
  now = Date.parse(EVENING);
  night = NIGHT;
  branch = new Branch();
  /** The files of the default branch. */
  origin = new Map();
  /** The processes that are going. */
  running = new Set();
  log = [];
  counts = {};
  violations = [];
  invariants = new Invariants(this);
  #uuids = 0;

  constructor({ tracker, prds, claims = "tracker" }) {
    const now = () => this.now;
    const numbers = Array.from({ length: prds }, (_, index) => index + 1);
    this.tracksClaims = tracker === "github" || claims === "tracker";
    this.github = tracker === "github" ? new GitHub({ now }) : undefined;
    this.ids = numbers.map(this.github ? String : markdownId);
    for (const number of numbers) this.#addPrd(number);

    this.services = { user: new Service({ now }), teammate: new Service({ now }) };
    this.services.teammate.created = 5000;
    const settings = {
      file: "tonight.afk.yaml",
      night: NIGHT,
      timezone: ZONE,
      runner: "routines",
      connectors: "none",
      claims,
    };
    this.machines = Object.entries({ laptop: "user", desktop: "user", teammate: "teammate" }).map(([name, user]) => ({
      ...{ name, user, service: this.services[user], clone: new Clone(this.origin) },
      selection: { ...settings, window: { start: "20:00", end: "08:00" }, prds: [] },
    }));
    [this.laptop, this.desktop, this.teammate] = this.machines;
  }

  #addPrd(number) {
    if (!this.github) for (const [path, text] of Object.entries(prdFiles({ number }))) this.origin.set(path, text);
    this.github?.issue(number, `Feature ${number}`, { labels: ["tracking"], body: STORIES });
    this.github?.issue(100 + number, "[AFK] Part", { parent: number, labels: ["ready-for-agent"] });
  }

  newUuid = () => `00000000-0000-4000-8000-${String(++this.#uuids).padStart(12, "0")}`;

  entries = () => this.branch.stateFor("user").entries;

  /** The repo's routines that are switched on and have yet to fire, as { id, slot, trigger, service }. */
  armed() {
    return Object.values(this.services).flatMap((service) =>
      service
        .armed()
        .filter(({ trigger, slot }) => service.get(trigger).last_fired_at !== slot)
        .map((routine) => ({ ...routine, slot: Date.parse(routine.slot), service })),
    );
  }

  /** Whether the parent says `scheduled`: on GitHub, or in a commit on one of these machines. */
  isClaimed(id, machines = this.machines) {
    if (this.github) return this.github.get(id).labels.includes("scheduled");
    return machines.some(({ clone }) => clone.head(parentPath(id)).includes("\nStatus: scheduled\n"));
  }

  note(line, counter) {
    this.log.push(line);
    if (counter) this.counts[counter] = (this.counts[counter] ?? 0) + 1;
  }

  /** Recorded and not thrown, since afk would catch it. */
  violate(message) {
    if (this.violations.length === 0) this.note(`VIOLATION: ${message}`);
    this.violations.push(message);
  }

  check(process) {
    this.invariants.check(process);
  }

  /** Resolves to { result, refusal, effects }. */
  async run(machine, command, options) {
    const process = new Process(this, machine, command, options);
    const { prds, window } = machine.selection;
    this.note(`${iso(this.now)} ${machine.name}: ${command} [${prds}] ${window.start}-${window.end}`, command);
    this.running.add(process);
    this.invariants.started(process);
    const ended = await COMMANDS[command](process).then(
      (result) => ({ result }),
      (refusal) => ({ refusal }),
    );
    this.running.delete(process);
    machine.isUnfinished ||= process.troubled.size > 0;
    this.invariants.ended(process);

    const { refusal, result } = ended;
    const failures = Array.isArray(result) ? result.flatMap(({ error }) => error ?? []) : (refusal?.diagnostics ?? []);
    if (!process.dead) for (const { summary, detail = "" } of failures) this.note(`  -> ${summary} ${detail}`);
    if (refusal && !(refusal instanceof AfkError || refusal instanceof Killed)) this.violate(refusal.stack);
    const bug = failures.find(({ summary }) => summary === "Unexpected failure");
    if (bug && !process.dead) this.violate(`afk threw: ${bug.output}`);
    // A request that a failure left in flight ends with its process.
    process.dead = true;
    await Promise.all(process.intrusions);
    return { ...ended, effects: process.effects };
  }

  assertSound(title) {
    if (this.violations.length > 0) throw new Error(`${title}: ${this.violations[0]}\n\n${this.log.join("\n")}`);
  }
}
