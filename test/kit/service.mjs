// The routines service in memory, with the quirks that its users report. It does no I/O.

const NEVER = "0001-01-01T00:00:00Z";
const LIST_LENGTH = 20;
/** In lines. The newest page comes first. */
const LOG_PAGE = 200;
const DAY = 86_400_000;

export const iso = (time) => `${new Date(time).toISOString().slice(0, 19)}Z`;

const refuse = (status, message) => ({ status, json: { type: "error", error: { type: "error", message } } });
const repoOf = (routine) => routine.job_config.ccr.session_context?.sources?.[0]?.git_repository.url;

/** The same routine as newer replies spell it. */
function asSessionRequest({ job_config: { ccr }, ...routine }) {
  const events = ccr.events.map(({ data }) => ({
    payload: { ...data, message: { role: "user", content: [{ type: "text", text: data.message.content }] } },
  }));
  const { sources, model } = ccr.session_context;
  const config = { model, sources: sources.map(({ git_repository }) => ({ url: git_repository.url })) };
  return { ...routine, session_request: { environment_id: ccr.environment_id, config, events } };
}

export class Service {
  /** As the service stores them, oldest first. Tests change them in place. */
  routines = [];
  /** Every call so far. */
  calls = [];
  created = 0;
  /** The log of each routine's run, by the routine's id. */
  logs = {};
  /** The log of a run that is fired through the API. */
  testRunLog = "AFK-DOCTOR clone=yes push=yes github=yes";
  /** How long after its slot a routine is due, in milliseconds. */
  startDelay = 0;
  /** Whether replies carry `session_request` in place of `job_config`. */
  sessionRequest = false;
  /** Awaited with (call, "before" | "after") around each call, to make something happen just then. */
  onCall = undefined;
  #faults = [];
  #now;
  #lost;

  /** `now` returns milliseconds or an ISO time. `lost` makes the error with which a dropped call is rejected. */
  constructor({ now = Date.now, lost = () => new Error("The reply was lost") } = {}) {
    this.#now = () => new Date(now()).getTime();
    this.#lost = lost;
  }

  /**
   * Spoils `times` calls of `action` (or of any action), from the `nth` one after now.
   * - `status` with `message` or `json` replaces the reply, and `drop` loses it. The call has no effect unless `applied`.
   * - `ignore` names body fields that the service drops in silence.
   * - `during` is awaited once the call has had its effect, before the reply.
   */
  fail(fault) {
    this.#faults.push({ nth: 1, times: 1, seen: 0, ...fault });
  }

  heal() {
    this.#faults = [];
  }

  /** A Transport, for routinesClient. */
  transport = async (call) => {
    this.calls.push(structuredClone(call));
    const concerned = this.#faults.filter(({ action = call.action }) => action === call.action);
    for (const fault of concerned) fault.seen++;
    const fault = concerned.find(({ seen, nth, times }) => seen >= nth && seen < nth + times) ?? {};
    const body = Object.entries(call.body ?? {}).filter(([key]) => !fault.ignore?.includes(key));

    await this.onCall?.(call, "before");
    const applied = fault.applied ?? !(fault.status || fault.drop);
    const reply = applied ? this.handle({ ...call, body: Object.fromEntries(body) }) : undefined;
    await fault.during?.(call);
    await this.onCall?.(call, "after");

    if (fault.drop) throw this.#lost();
    if ("json" in fault) return { status: fault.status, json: fault.json };
    return fault.status ? refuse(fault.status, fault.message ?? "Something went wrong") : reply;
  };

  /** One call, with no fault and no trace in `calls`. */
  handle({ action, trigger_id, session_id, cursor, body = {} }) {
    const show = (routine) => structuredClone(this.sessionRequest ? asSessionRequest(routine) : routine);
    if (action === "list") {
      const data = this.routines.slice(-LIST_LENGTH).reverse().map(show);
      return { status: 200, json: { data, has_more: this.routines.length > LIST_LENGTH } };
    }
    if (action === "get_run_log") {
      const lines = (this.logs[session_id.replace("session_", "trig_")] ?? "").split("\n");
      const end = Number(cursor ?? lines.length);
      const start = Math.max(0, end - LOG_PAGE);
      return {
        status: 200,
        json: { next_cursor: start > 0 ? `${start}` : "" },
        summary: lines.slice(start, end).join("\n"),
      };
    }
    if (action !== "create" && !this.get(trigger_id)) return refuse(404, "No such trigger");
    const id = trigger_id?.replace("trig_", "session_");
    if (action === "list_runs")
      return { status: 200, json: { data: this.get(trigger_id).last_fired_at ? [{ id }] : [] } };
    if (action === "run") {
      this.logs[trigger_id] = this.testRunLog;
      this.get(trigger_id).last_run = { status: "ROUTINE_RUN_STATUS_SUCCEEDED" };
      return { status: 200, json: { session_id: id } };
    }
    const mistake = this.#mistakeIn(body, action);
    if (mistake) return refuse(400, mistake);
    const routine = action === "create" ? this.#blank() : this.get(trigger_id);
    if (action !== "get") this.#write(routine, body);
    return { status: 200, json: { ...(action === "create" && { outcome: "CREATED" }), trigger: show(routine) } };
  }

  #mistakeIn({ name, run_once_at, job_config }, action) {
    if (action === "create" && !(name && job_config)) return "A trigger needs a name and a job_config";
    if (job_config && !job_config.ccr?.environment_id) return "job_config.ccr needs an environment_id";
    if (job_config?.ccr.sources) return 'unknown field "sources"';
    if (run_once_at && !(Date.parse(run_once_at) > this.#now())) return "run_once_at is not in the future";
    return undefined;
  }

  #blank() {
    const id = `trig_01StandIn${String(++this.created).padStart(4, "0")}`;
    const routine = { id, enabled: true, run_once_at: "", ended_reason: "", mcp_connections: [{ name: "Calendar" }] };
    this.routines.push(routine);
    return routine;
  }

  #write(routine, body) {
    const { name, enabled, run_once_at, persist_session, job_config } = structuredClone(body);
    const given = Object.entries({ name, enabled, run_once_at, persist_session, job_config });
    Object.assign(routine, Object.fromEntries(given.filter(([, value]) => value !== undefined)));
    if (body.clear_mcp_connections) routine.mcp_connections = [];
    const due = routine.enabled && routine.run_once_at && iso(Date.parse(routine.run_once_at) + this.startDelay);
    routine.next_run_at = due ? due.replace("Z", ".000000001Z") : NEVER;
  }

  get(trigger) {
    return this.routines.find(({ id }) => id === trigger);
  }

  /** Creates a routine as a person would, and returns its id. */
  add(body) {
    const { json } = this.handle({ action: "create", body });
    if (!json.trigger) throw new Error(json.error.message);
    return json.trigger.id;
  }

  /** Changes a routine as a person would. */
  edit(trigger, body) {
    this.#write(this.get(trigger), body);
  }

  remove(trigger) {
    this.routines = this.routines.filter(({ id }) => id !== trigger);
  }

  /** It runs, and then shows a next run a day ahead that never comes. */
  fire(trigger, { failureReason, status = failureReason ? "FAILED" : "SUCCEEDED" } = {}) {
    const routine = this.get(trigger);
    const at = Date.parse(routine.run_once_at) + this.startDelay;
    Object.assign(routine, {
      enabled: false,
      ended_reason: "run_once_fired",
      last_fired_at: iso(at),
      next_run_at: iso(at + DAY),
      last_run: {
        status: `ROUTINE_RUN_STATUS_${status}`,
        failure_reason: failureReason,
      },
    });
  }

  /** The usage limit refuses its run, so it stays on for the next day. */
  refuseRun(trigger) {
    this.fire(trigger, { failureReason: "ROUTINE_RUN_FAILURE_REASON_USAGE_LIMIT_REACHED" });
    Object.assign(this.get(trigger), { enabled: true, ended_reason: "" });
  }

  /** The workers of one repo that are switched on, in slot order. */
  armed(repoUrl = "https://github.com/acme/shop") {
    return this.routines
      .filter((routine) => routine.enabled && routine.name.startsWith("afk-worker-PRD-") && repoOf(routine) === repoUrl)
      .map(({ id, name, run_once_at }) => ({
        id: name.slice("afk-worker-PRD-".length),
        slot: run_once_at,
        trigger: id,
      }))
      .sort((a, b) => a.slot.localeCompare(b.slot));
  }
}
