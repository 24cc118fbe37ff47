// The route to the routines service. afk never holds a token: the user's own `claude` makes each call.

import pLimit from "p-limit";
import { AfkError, Outage } from "../../core/diagnostics.ts";
import { at } from "../../core/json.ts";
import { memo } from "../../core/memo.ts";
import type { Terminal } from "../../core/terminal.ts";
import type { TimeLimits } from "../../core/time-limits.ts";
import { type ClaudeProcess, claudeVersion, isSignedOut, STRICT_MCP, startClaude } from "./claude.ts";
import { Conversation, type RelayAttempt } from "./conversation.ts";
import { timeLimits, within } from "./patience.ts";
import { Denied, noTool, outOfQuota, signedOut, TRY_CLAUDE } from "./problems.ts";
import type { Call, ServiceReply, Transport } from "./routines.ts";

export interface Relay {
  call: Transport;
  /** The account's `rate_limits`, where claude tells them. It never throws. */
  usage(): Promise<unknown>;
  version(): Promise<string>;
  close(): void;
}

interface OpenClaude {
  claude: ClaudeProcess;
  conversation: Conversation;
}

/** A model that makes no call is asked this many times. */
const TURNS = 3;
/** A plan can do without the account's usage, so it does not wait long for it. */
const USAGE_WAIT = 8000;

const stopped = () => new Outage({ summary: "afk stopped before claude had answered" });

const tooSlow = (claude: ClaudeProcess, what: string) =>
  new Outage({
    summary: `claude did not ${what} in time`,
    output: claude.stderr || undefined,
    fix: "Check the network and try again. To wait longer, set AFK_CLAUDE_TIMEOUT to a number of seconds.",
  });

/** Why an attempt gave no reply. Undefined where no call was made, and asking again may help. */
function failureOf(attempt: RelayAttempt, { action }: Call, stderr: string): AfkError | undefined {
  const { refusal, modelError, toolError, exited } = attempt;
  const output = toolError ?? attempt.errorText ?? (stderr || undefined);
  if (refusal) return new Denied(action, refusal);
  if (modelError === "authentication_failed") return new Outage({ ...signedOut, output });
  if (modelError === "rate_limit" || modelError === "billing_error") return new Outage({ ...outOfQuota, output });
  if (toolError && !attempt.allowed) return new Denied(action, "A permission rule or hook of yours denies it.", output);
  if (!exited && !attempt.stub) return undefined;
  const summary = exited ? `claude exited during the ${action} call` : `claude gave no reply to the ${action} call`;
  return new AfkError({ summary, output, ...TRY_CLAUDE });
}

/** Starts claude at the first call and keeps it for the rest, which go one at a time. */
export function openRelay(terminal: Terminal): Relay {
  const inOrder = pLimit(1);
  let connection: OpenClaude | undefined;
  let closed = false;

  /** A claude that is signed out fails in many ways, so its login is checked before another cause is named. */
  async function explain(otherwise: AfkError, limits: TimeLimits): Promise<AfkError> {
    if (closed) return stopped();
    return (await isSignedOut(limits.silence)) ? new Outage(signedOut) : otherwise;
  }

  async function connect(limits: TimeLimits, strictMcp = true): Promise<OpenClaude> {
    if (closed) throw stopped();
    if (connection?.claude.running) return connection;
    const claude = startClaude({ strictMcp });
    const conversation = new Conversation(claude.send, terminal);
    connection = { claude, conversation };
    const { result: hooked, expired } = await within(limits, claude, (next) => conversation.initialize(next));
    if (hooked) return connection;
    claude.kill();
    if (expired) throw tooSlow(claude, "start");
    // Where an organisation manages claude's MCP servers, claude refuses this flag, and loads no others anyway.
    if (strictMcp && claude.stderr.includes(STRICT_MCP)) return connect(limits, false);
    const summary =
      hooked === false ? "This claude does not let afk fix the input of a call" : "claude exited at its start";
    throw await explain(new Outage({ summary, output: claude.stderr || undefined, ...TRY_CLAUDE }), limits);
  }

  async function relay(call: Call): Promise<ServiceReply> {
    const limits = timeLimits();
    let toolWasMissing = false;
    for (let turns = 1; ; turns++) {
      const inherited = connection?.claude.running;
      const { claude, conversation } = await connect(limits);
      const { result: attempt, expired } = await within(limits, claude, (next) => conversation.carry(call, next));
      if (attempt.reply) return attempt.reply;
      if (attempt.exited || attempt.toolMissing) claude.kill();
      // A claude from an earlier call may have died or hung since. If it never asked to make this call, a new one can.
      const wasIdle = inherited && attempt.exited && !(expired && attempt.asked);
      if (wasIdle && !attempt.allowed && !attempt.refusal) continue;
      if (expired) throw tooSlow(claude, `answer the ${call.action} call`);
      if (attempt.toolMissing) {
        if (toolWasMissing) throw await explain(new Outage(noTool()), limits);
        // The first session after an upgrade can lack it.
        toolWasMissing = true;
        continue;
      }
      const failure = failureOf(attempt, call, claude.stderr);
      if (failure) throw failure instanceof Outage ? failure : await explain(failure, limits);
      if (turns >= TURNS) {
        const silent = { summary: "claude made no call to RemoteTrigger", detail: `It was asked ${TURNS} times.` };
        throw await explain(new Outage({ ...silent, output: attempt.errorText, ...TRY_CLAUDE }), limits);
      }
    }
  }

  async function usage(): Promise<unknown> {
    const { claude, conversation } = await connect(timeLimits());
    const request = { subtype: "get_usage", skip_behaviors: true };
    const { result } = await within({ total: USAGE_WAIT }, claude, (next) => conversation.request(request, next));
    return at(result, "response", "rate_limits");
  }

  return {
    // Through JSON first, as that is the form in which claude shows the call back.
    call: (call) => inOrder(relay, JSON.parse(JSON.stringify(call))),
    usage: () => inOrder(usage).catch(() => undefined),
    version: async () => claudeVersion(timeLimits().silence),
    close() {
      closed = true;
      if (inOrder.activeCount > 0) connection?.claude.kill();
      // Left to end its turn, it would spend another request to the model.
      else if (connection?.conversation.inTurn) connection.claude.kill("SIGTERM");
      else connection?.claude.release();
    },
  };
}

/** One `claude` serves a whole command, and ends with it. */
export const sharedRelay = memo((terminal: Terminal): Relay => {
  const relay = openRelay(terminal);
  process.once("exit", relay.close);
  return relay;
});
