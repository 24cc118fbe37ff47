import { AfkError, Outage } from "../../core/diagnostics.ts";
import { at, textAt } from "../../core/json.ts";
import type { Terminal } from "../../core/terminal.ts";
import type { Clock } from "../../core/time.ts";
import type { RoutineBody } from "../../generated/schemas.ts";
import type { Listing, Runner } from "../runner.ts";
import { isTriggerId, readList, readNewestRun, readRoutine, sessionIn } from "./reply.ts";
import { eventOf } from "./request.ts";
import { type Call, type Routine, routineUrl, type ServiceReply, type Transport } from "./routines.ts";
import { BACK_OFF, isUnsure, messageOf, sender } from "./send.ts";

/** Signed out, out of quota, denied and no `claude` are thrown as an Outage; a refused call as an AfkError. */
export interface Routines extends Pick<Runner<RoutineBody, Routine>, "list" | "get" | "create" | "arm" | "disarm"> {
  /** Fires it now, even if it is switched off, and returns the run's session. It is never repeated. */
  run(trigger: string): Promise<string>;
  /** The session of its newest run. */
  newestRun(trigger: string): Promise<string | undefined>;
  /** The newest page of a run's log. `older` is the cursor of the page before it, where there is one. */
  runLog(session: string, cursor?: string): Promise<{ text: string; older?: string }>;
}

export const routineGone = (id: string) => ({
  summary: `The routine ${id} is gone`,
  detail: "It was deleted, or belongs to another login.",
});

const TEST_IT = { fix: "Test the service:", command: "afk doctor --live" };

const succeeded = ({ status }: ServiceReply): boolean => status >= 200 && status < 300;

/** The body is never quoted: a list holds the user's other prompts. */
function failure(action: Call["action"], reply: ServiceReply): AfkError {
  if (succeeded(reply)) {
    return new AfkError({ summary: `The routines service's reply to ${action} cannot be read`, ...TEST_IT });
  }
  const summary = `The routines service refused to ${action} (HTTP ${reply.status})`;
  return new AfkError({ summary, output: messageOf(reply), ...TEST_IT });
}

const echoOf = (reply: ServiceReply): Routine | undefined =>
  succeeded(reply) ? readRoutine(at(reply.json, "trigger")) : undefined;

const lostCreate = (name: string, cause: AfkError): AfkError =>
  new AfkError({
    summary: `The routine ${name} may or may not have been created`,
    detail: `${cause.message}, and the service's list does not settle it. If it exists, it is switched off and does not run.`,
    output: cause.diagnostics[0].output,
    fix: "Try again. A spare routine can be deleted at https://claude.ai/code/routines",
  });

export function routinesClient(transport: Transport, clock: Clock, terminal: Terminal): Routines {
  const send = sender(transport, clock, terminal);

  async function list(): Promise<Listing<Routine>> {
    const reply = await send.retrying({ action: "list" });
    const listed = succeeded(reply) ? readList(reply.json) : undefined;
    if (!listed) throw failure("list", reply);
    return listed;
  }

  async function onRoutine(action: "get" | "update", trigger: string, body?: object): Promise<Routine | undefined> {
    if (!isTriggerId(trigger)) {
      const fix = "Use the last part of the routine's URL, which starts with trig_.";
      throw new AfkError({ summary: `${JSON.stringify(trigger.slice(0, 80))} is not the id of a routine`, fix });
    }
    const reply = await send.retrying({ action, trigger_id: trigger, ...(body && { body }) });
    if (reply.status === 404) return undefined;
    const echo = echoOf(reply);
    if (echo?.id !== trigger) throw failure(action, reply);
    return echo;
  }

  /** The routine that a create made although it failed. Undefined only where the list proves that it made none. */
  async function lookFor(body: RoutineBody, cause: AfkError): Promise<Routine | undefined> {
    const { name } = body;
    const { triggers, cutShort } = await list().catch((error) => {
      const lost = lostCreate(name, cause);
      throw error instanceof Outage ? new Outage(...error.diagnostics, ...lost.diagnostics) : lost;
    });
    const found = triggers.find(({ key }) => key !== undefined && key === eventOf(body)?.uuid);
    const inDoubt = cutShort || triggers.some((routine) => routine.name === name && routine.key === undefined);
    if (!found && inDoubt) throw lostCreate(name, cause);
    return found;
  }

  /** A create has no idempotency key, so after a lost reply it pauses, looks in the list, and only then repeats. */
  async function createOnce(body: RoutineBody, [pause, ...later]: number[]): Promise<Routine> {
    const reply = await send.once({ action: "create", body }).catch((error) => {
      if (isUnsure(error)) return error;
      throw error;
    });
    if (reply instanceof AfkError) {
      await clock.sleep(pause ?? 0);
      const found = await lookFor(body, reply);
      if (!found && pause === undefined) throw reply;
      return found ?? createOnce(body, later);
    }
    const error = failure("create", reply);
    const routine = succeeded(reply) ? (echoOf(reply) ?? (await lookFor(body, error))) : undefined;
    if (!routine) throw error;
    return routine;
  }

  async function disarm(trigger: string): Promise<Routine | undefined> {
    const echo = await onRoutine("update", trigger, { enabled: false });
    if (!echo?.enabled) return echo;
    const fix = `Switch it off at ${routineUrl(trigger)}`;
    throw new AfkError({ summary: `The service left the routine ${trigger} switched on`, fix });
  }

  return {
    list,
    disarm,
    get: (trigger) => onRoutine("get", trigger),

    async run(trigger) {
      const reply = await send.once({ action: "run", trigger_id: trigger });
      const session = succeeded(reply) ? sessionIn(reply.json) : undefined;
      if (!session) throw failure("run", reply);
      return session;
    },

    async newestRun(trigger) {
      const reply = await send.retrying({ action: "list_runs", trigger_id: trigger });
      if (!succeeded(reply)) throw failure("list_runs", reply);
      return readNewestRun(reply.json);
    },

    async runLog(session, cursor) {
      const reply = await send.retrying({ action: "get_run_log", session_id: session, ...(cursor && { cursor }) });
      // A run that has only just been fired has no log yet.
      if (!succeeded(reply) && reply.status !== 404) throw failure("get_run_log", reply);
      return { text: reply.summary ?? "", older: textAt(reply.json, "next_cursor") };
    },

    async create(body) {
      const routine = await createOnce({ ...body, enabled: false }, BACK_OFF);
      // The service drops fields in silence, and a routine must not be on before it has its ledger entry.
      return (routine.enabled && (await disarm(routine.id))) || routine;
    },

    async arm(trigger, { run_once_at, job_config }, { clearConnectors, rewrite }) {
      const echo = await onRoutine("update", trigger, {
        enabled: true,
        run_once_at,
        // Every connector of the account is attached at create, whatever the body says (claude-code#55878).
        ...(clearConnectors && { clear_mcp_connections: true }),
        ...(rewrite && { job_config }),
      });
      if (echo) return echo;
      throw new AfkError({ ...routineGone(trigger), fix: "Make a new one:", command: "afk apply" });
    },
  };
}
