// The route to the routines service. afk never holds a token: the user's own `claude` makes each call.
import pLimit from "p-limit";
import { AfkError, Outage } from "../../core/diagnostics.ts";
import type { Terminal } from "../../core/terminal.ts";
import { type ClaudeProcess, claudeVersion, isSignedOut, startClaude } from "./claude.ts";
import { Denied, noTool, outOfQuota, signedOut, TRY_CLAUDE } from "./problems.ts";
import type { Call, Transport } from "./routines.ts";
import type { Reply } from "./send.ts";
import { initialize, type Turn, takeTurn } from "./turn.ts";
import { timeLimits, watchdog } from "./watchdog.ts";

export interface Relay {
  call: Transport;
  /** The account's `rate_limits`, where claude tells them. */
  usage(): Promise<unknown>;
  version(): Promise<string>;
  close(): void;
}

/** A model that makes no call is asked this many times. */
const TURNS = 3;

const stopped = () => new Outage({ summary: "afk stopped before claude had answered" });

/** Why a turn gave no reply. Undefined where no call was made, and asking again may help. */
function failureOf(turn: Turn, { action }: Call, stderr: string): AfkError | undefined {
  const output = turn.toolError ?? turn.errorText ?? (stderr || undefined);
  if (turn.refusal) return new Denied(action, turn.refusal);
  if (turn.modelError === "authentication_failed") return new Outage({ ...signedOut, output });
  if (turn.modelError === "rate_limit" || turn.modelError === "billing_error")
    return new Outage({ ...outOfQuota, output });
  if (turn.toolError && !turn.allowed)
    return new Denied(action, "A permission rule or hook of yours denies it.", output);
  if (turn.finished && !turn.pinned) return undefined;
  const summary = turn.finished
    ? `claude gave no reply to the ${action} call`
    : `claude exited during the ${action} call`;
  return new AfkError({ summary, output, ...TRY_CLAUDE });
}

/** Starts claude at the first call and keeps it for the rest, which take turns. */
export function openRelay(terminal: Terminal): Relay {
  const inTurn = pLimit(1);
  let current: ClaudeProcess | undefined;
  let closed = false;

  async function relay(call: Call): Promise<Reply> {
    if (closed) throw stopped();
    const limits = timeLimits();
    const fresh = !current?.running;
    const claude = current?.running ? current : startClaude();
    current = claude;
    const dog = watchdog(limits, claude.kill);
    const channel = { send: claude.send, next: () => dog.watch(claude.next()) };

    /** Being signed out shows in many ways, so it is asked about before another cause is named. */
    async function explain(otherwise: AfkError): Promise<AfkError> {
      if (closed) return stopped();
      if (!dog.expired) return (await isSignedOut(limits.silence)) ? new Outage(signedOut) : otherwise;
      return new Outage({
        summary: `claude did not answer the ${call.action} call in time`,
        output: claude.stderr || undefined,
        fix: "Check the network and try again. To wait longer, set AFK_CLAUDE_TIMEOUT to a number of seconds.",
      });
    }

    const hooked = !fresh || (await initialize(channel));
    if (!hooked) {
      claude.kill();
      const summary =
        hooked === false ? "This claude does not let afk fix the input of a call" : "claude exited at its start";
      throw await explain(new Outage({ summary, output: claude.stderr || undefined, ...TRY_CLAUDE }));
    }

    let turn: Turn = {};
    for (let turns = 0; turns < TURNS; turns++) {
      turn = await takeTurn(channel, call, terminal);
      if (!turn.finished) claude.kill();
      // The call was made, whatever happened to claude afterwards.
      if (turn.reply) return turn.reply;
      if (turn.toolMissing) throw await explain(new Outage(noTool));
      const failure = failureOf(turn, call, claude.stderr);
      if (failure) throw failure instanceof Outage ? failure : await explain(failure);
    }
    const detail = `It was asked ${TURNS} times.`;
    throw await explain(
      new Outage({ summary: "claude made no call to RemoteTrigger", detail, output: turn.errorText, ...TRY_CLAUDE }),
    );
  }

  return {
    // Through JSON first, as that is the form in which claude shows the call back.
    call: (call) => inTurn(relay, JSON.parse(JSON.stringify(call))),
    usage: async () => undefined,
    version: async () => claudeVersion(timeLimits().silence),
    close() {
      closed = true;
      if (inTurn.activeCount > 0) current?.kill();
      else current?.release();
    },
  };
}

let shared: Relay | undefined;

/** One `claude` serves a whole command, and ends with it. */
export function sharedRelay(terminal: Terminal): Relay {
  if (!shared) {
    shared = openRelay(terminal);
    process.once("exit", shared.close);
  }
  return shared;
}
