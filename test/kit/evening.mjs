// Builds the planner's input in memory.
import { CLAIMS } from "../../src/claims/index.ts";
import { makePlan } from "../../src/plan/make-plan.ts";
import { WORKERS } from "../../src/runners/routines/workers/index.ts";

export const NIGHT = "2027-01-14";
const REPO_URL = "https://github.com/acme/shop";

/** A time of that night in UTC, the zone of these plans. */
export const at = (clock) => Date.parse(`${clock < "12:00" ? "2027-01-15" : NIGHT}T${clock}:00Z`);
const clockOf = (slot) => slot?.slice(11, 16);

export class Evening {
  now = at("18:00");
  selection = {
    file: "tonight.afk.yaml",
    night: NIGHT,
    timezone: "UTC",
    window: { start: "20:00", end: "08:00" },
    runner: "routines",
    connectors: "none",
    claims: "tracker",
  };
  existing = {
    prds: [],
    isCurrent: true,
    claims: CLAIMS.commits,
    entries: [],
    past: [],
    manifests: new Map(),
    windowOpens: new Map(),
    openPrs: new Map(),
    delivered: { pulls: [], states: new Map(), branches: new Map() },
    intents: [],
    account: { asked: ["routines"], triggers: [], gone: [], cutShort: false },
  };
  worker = WORKERS["afk-worker"];
  #serial = 0;

  /** One ready PRD for each character. */
  constructor(ids = "12345678") {
    const slice = { id: "01", title: "Work", where: "01.md", open: true, ready: true, type: "afk", verifyAfter: "ci" };
    this.existing.prds = [...ids].map((id) => ({
      ...{ id, title: `Feature ${id}`, where: `${id}/PRD.md`, role: "tracking", state: "tracking", problems: [] },
      ...{ text: "", blockers: [], warnings: [] },
      stories: [{ number: 1, hasCriterion: true }],
      slices: [{ ...slice, text: "", blockers: [], stories: [1] }],
    }));
  }

  /** A run of one of afk's own workers on an earlier night, which is reconciled. Each is a night later than the last. */
  ran(id, { assignment, ...fields } = {}) {
    const night = `2027-01-${String(this.existing.past.length + 1).padStart(2, "0")}`;
    const entry = {
      ...{ id, night, title: `Feature ${id}`, path: `${night}/${id}.md`, slot: Date.parse(`${night}T20:07:00Z`) },
      ...{ phase: "ended", outcome: "success", reconciled: true, listed: true, mine: true, trigger: `trig_${night}` },
      ...{ closed: [], needsInfo: [], questions: [], answers: [], left: [], text: "" },
      assignment: { branch: `feature/${id}-feature-${id}`, todo: [], checks: [], ...assignment },
      ...fields,
    };
    this.existing.past.push(entry);
    return entry;
  }

  /** The PR of the PRD's branch. It returns what GitHub says of that PR, for a test to change. */
  pull(id, fields = {}) {
    const number = 500 + this.existing.delivered.pulls.length;
    const pull = { number, url: `${REPO_URL}/pull/${number}`, branch: `feature/${id}-feature-${id}`, base: "main" };
    Object.assign(pull, { state: "open", createdAt: this.now, closes: [] }, fields);
    const state = { conflicts: false, failedChecks: [], reviews: [] };
    this.existing.delivered.pulls.push(pull);
    this.existing.delivered.states.set(number, state);
    return state;
  }

  addSlice(id, fields = {}) {
    const { slices } = this.prd(id);
    slices.push({ ...slices[0], id: `0${slices.length + 1}`, where: `0${slices.length + 1}.md`, ...fields });
  }

  prd = (id) => this.existing.prds.find((prd) => prd.id === id);
  entry = (id) => this.existing.entries.find((entry) => entry.id === id);
  routine = (id) => this.existing.account.triggers.find((routine) => routine.id === this.entry(id).trigger);

  attempt(ids, more) {
    return makePlan({
      selection: { ...this.selection, prds: [...ids] },
      existing: this.existing,
      target: { repo: "acme/shop", repoUrl: REPO_URL, environment: "env_1", worker: this.worker },
      now: this.now,
      newKey: () => `uuid-${++this.#serial}`,
      ...more,
    });
  }

  plan(ids, more) {
    const { plan, problems } = this.attempt(ids, more);
    if (problems.size > 0) throw new Error(JSON.stringify([...problems]));
    return plan;
  }

  /** Such as `["cancel 1 20:07", "move 2 20:07"]`. */
  changes = (ids, more) =>
    this.plan(ids, more).changes.map(({ action, prd, slot }) => `${action} ${prd} ${clockOf(slot)}`);

  /** Leaves the world as a faultless apply would. */
  book(ids) {
    const plan = this.plan(ids);
    const { existing } = this;
    for (const { prd: id, action, title, night, slot: time } of plan.changes) {
      const trigger = this.entry(id)?.trigger ?? `trig_${++this.#serial}`;
      const slot = Date.parse(time);
      existing.entries = existing.entries.filter((entry) => entry.id !== id);
      existing.account.triggers = existing.account.triggers.filter((routine) => routine.id !== trigger);
      Object.assign(this.prd(id), { role: "tracking", mark: undefined });
      if (action === "cancel") continue;
      Object.assign(this.prd(id), { role: "scheduled", mark: { slot, trigger } });
      existing.windowOpens.set(plan.night, Date.parse(plan.opens));
      existing.entries.push({
        ...{ id, title, trigger, slot, night, path: `${id}.md`, text: "", closed: [], needsInfo: [] },
        ...{ questions: [], answers: [], left: [] },
        ...{ phase: "scheduled", reconciled: false, listed: true, mine: true, bookedAt: this.now },
      });
      this.addRoutine(id, slot, { id: trigger, repoUrl: REPO_URL });
    }
    return this;
  }

  /** An armed worker, of another repo unless the fields say otherwise. */
  addRoutine(prd, slot, fields) {
    const routine = {
      ...{
        id: `trig_${++this.#serial}`,
        name: `afk-worker-PRD-${prd}`,
        prd,
        enabled: true,
        runOnceAt: slot,
        nextRunAt: slot,
      },
      ...{
        prompt: `/afk-worker ${prd}`,
        repoUrl: "https://github.com/acme/site",
        environment: "env_1",
        connectors: [],
      },
      ...fields,
    };
    this.existing.account.triggers.push(routine);
    return routine;
  }

  /** Moves the clock, and fires what is due a little late. */
  advanceTo(now) {
    this.now = now;
    for (const routine of this.existing.account.triggers) {
      if (routine.enabled && routine.runOnceAt < now)
        Object.assign(routine, { enabled: false, firedAt: routine.runOnceAt + 40_000 });
    }
    return this;
  }
}
