// A repo, three machines, two accounts and a clock, all in memory.
import { AfkError } from "../../src/core/diagnostics.ts";
import { runsIn } from "../../src/ledger/ledger.ts";
import { nightOf } from "../../src/model/night.ts";
import { EVENING, markdownId, NIGHT, prdFiles, STORIES, ZONE } from "../kit/fixtures.mjs";
import { GitHub } from "../kit/github.mjs";
import { iso, Service } from "../kit/service.mjs";
import { COMMANDS } from "./afk.mjs";
import { Clone } from "./checkout.mjs";
import { Invariants } from "./invariants.mjs";
import { Branch } from "./ledger.mjs";
import { LocalStore } from "./local.mjs";
import { parentPath } from "./names.mjs";
import { Killed, Process } from "./process.mjs";

export const TRACKERS = ["markdown", "github"];

export class World {
  now = Date.parse(EVENING);
  night = NIGHT;
  /** The PRDs that a person has put on hold. */
  holds = new Set();
  /** The PRDs on which /afk-worker is running, where only a label on GitHub shows it. */
  labelWorkers = new Set();
  /** The PRDs that have a claim and nothing armed since the ledger was deleted. Only `afk release` frees them. */
  orphans = new Set();
  hasLostLedger = false;
  /** The files of the default branch. */
  origin = new Map();
  /** The processes that are going. */
  running = new Set();
  log = [];
  counts = {};
  violations = [];
  invariants = new Invariants(this);
  #uuids = 0;

  /** Further options go into every machine's selection file. */
  constructor({ tracker, prds, cloudWorker = "afk-worker", ...settings }) {
    const now = () => this.now;
    const numbers = Array.from({ length: prds }, (_, index) => index + 1);
    Object.assign(this, { tracker, cloudWorker, tracksClaims: tracker === "github" || settings.claims !== "ledger" });
    this.startLedger();
    /** It has the PRs. It is `github` too where it is the tracker. */
    this.hub = Object.assign(new GitHub({ now }), { isPrivate: false });
    this.github = tracker === "github" ? this.hub : undefined;
    this.ids = numbers.map(this.github ? String : markdownId);
    for (const number of numbers) this.#addPrd(number);

    this.services = { user: new Service({ now }), teammate: new Service({ now }) };
    this.services.teammate.created = 5000;
    const selection = {
      ...{
        file: "tonight.afk.yaml",
        night: NIGHT,
        nights: 1,
        timezone: ZONE,
        window: { start: "20:00", end: "08:00" },
      },
      ...{ runner: "routines", connectors: "none", claims: "tracker", prds: [], ...settings },
    };
    // `user` stands for the email of its commits, which may change.
    this.machines = Object.entries({ laptop: "user", desktop: "user", teammate: "teammate" }).map(([name, user]) => ({
      ...{ name, person: user, user, service: this.services[user], local: new LocalStore(name) },
      ...{ clone: new Clone(this.origin), intents: [], made: new Map(), selection, check: "npm test" },
    }));
    [this.laptop, this.desktop, this.teammate] = this.machines;
  }

  /** Call it when a trigger's time comes. */
  noteOrphan({ id, trigger }) {
    if (this.hasLostLedger && !this.entries().some((entry) => entry.trigger === trigger)) this.orphans.add(id);
  }

  startLedger() {
    this.branch = new Branch();
  }

  #addPrd(number) {
    if (!this.github) {
      for (const [path, text] of Object.entries(prdFiles({ number, slices: [{}, {}] }))) this.origin.set(path, text);
      return;
    }
    this.github.issue(number, `Feature ${number}`, { labels: ["tracking"], body: STORIES });
    for (const slice of this.slicesOf(number))
      this.github.issue(Number(slice), "[AFK] Part", { parent: number, labels: ["ready-for-agent"] });
  }

  slicesOf = (id) => (this.github ? [`10${id}`, `20${id}`] : ["01", "02"]);

  nightOf = (time) => nightOf(time, ZONE);

  localBooking = (trigger) => this.machines.map(({ local }) => local.bookings.get(trigger)).find(Boolean);

  newUuid = () => `00000000-0000-4000-8000-${String(++this.#uuids).padStart(12, "0")}`;

  entries = () => this.branch.stateFor("user").entries;

  runs = () => runsIn(this.branch.stateFor("user"));

  /** The repo's triggers that are switched on and have yet to fire, as { id, slot, trigger, service, isLocal }. */
  armed() {
    const routines = Object.values(this.services).flatMap((service) =>
      service
        .armed()
        .filter(({ trigger, slot }) => service.get(trigger).last_fired_at !== slot)
        .map((routine) => ({ ...routine, service })),
    );
    const local = this.machines.flatMap(({ local }) =>
      local.armed().map((booking) => ({ ...booking, service: local, isLocal: true })),
    );
    return [...routines, ...local].map((each) => ({ ...each, slot: Date.parse(each.slot) }));
  }

  /** Those that this machine can switch off. */
  armedFor = (machine) =>
    this.armed().filter(({ service }) => service === machine.service || service === machine.local);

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

  /** Resolves to { result, refusal, effects, writes, isAlone }. The options are a Process's. */
  async run(machine, command, options) {
    const process = new Process(this, machine, command, options);
    const { prds, window, night, nights, runner } = machine.selection;
    const file = `[${prds}] on ${runner}, ${nights} from ${night}, ${window.start}-${window.end}`;
    this.note(`${iso(this.now)} ${machine.name}: ${command} ${Object.values(process.args).join(" ")} ${file}`, command);
    this.running.add(process);
    this.invariants.started(process);
    const ended = await COMMANDS[command](process, process.args).then(
      (result) => ({ result }),
      (refusal) => ({ refusal }),
    );
    this.running.delete(process);
    machine.isUnfinished ||= process.troubled.size > 0;
    this.invariants.ended(process, ended);

    const { refusal, result } = ended;
    const failures = Array.isArray(result) ? result.flatMap(({ error }) => error ?? []) : (refusal?.diagnostics ?? []);
    if (!process.dead) for (const { summary, detail = "" } of failures) this.note(`  -> ${summary} ${detail}`);
    if (refusal && !(refusal instanceof AfkError || refusal instanceof Killed)) this.violate(refusal.stack);
    const bug = failures.find(({ summary }) => summary === "Unexpected failure");
    if (bug && !process.dead) this.violate(`afk threw: ${bug.output}`);
    // A request that a failure left in flight ends with its process.
    process.dead = true;
    await Promise.all(process.intrusions);
    return { ...ended, effects: process.effects, writes: process.writes, isAlone: process.isAlone };
  }

  assertSound(title) {
    if (this.violations.length > 0) throw new Error(`${title}: ${this.violations[0]}\n\n${this.log.join("\n")}`);
  }
}
