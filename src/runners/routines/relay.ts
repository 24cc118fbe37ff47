// The route to the routines service. afk never holds a token: the user's own `claude` makes each call.
import pLimit from "p-limit";
import { AfkError, Outage } from "../../core/diagnostics.ts";
import { at } from "../../core/json.ts";
import type { Terminal } from "../../core/terminal.ts";
import { type ClaudeProcess, claudeVersion, isSignedOut, STRICT_MCP, startClaude } from "./claude.ts";
import { type Attempt, Conversation } from "./conversation.ts";
import { Denied, noTool, outOfQuota, signedOut, TRY_CLAUDE } from "./problems.ts";
import type { Call, Transport } from "./routines.ts";
import type { Reply } from "./send.ts";
import { type Limits, timeLimits, watchdog } from "./watchdog.ts";

export interface Relay {
  call: Transport;
  /** The account's `rate_limits`, where claude tells them. It never throws. */
  usage(): Promise<unknown>;
  version(): Promise<string>;
  close(): void;
}

interface Line {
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
function failureOf(attempt: Attempt, { action }: Call, stderr: string): AfkError | undefined {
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
  let line: Line | undefined;
  let closed = false;

  /** Being signed out shows in many ways, so it is asked about before another cause is named. */
  async function explain(otherwise: AfkError, limits: Limits): Promise<AfkError> {
    if (closed) return stopped();
    return (await isSignedOut(limits.silence)) ? new Outage(signedOut) : otherwise;
  }

  async function connect(limits: Limits, strictMcp = true): Promise<Line> {
    if (closed) throw stopped();
    if (line?.claude.running) return line;
    const claude = startClaude({ strictMcp });
    line = { claude, conversation: new Conversation(claude.send, terminal) };
    const dog = watchdog(limits, claude.kill);
    const hooked = await line.conversation.initialize(() => dog.watch(claude.next()));
    if (hooked) return line;
    claude.kill();
    if (dog.expired) throw tooSlow(claude, "start");
    // Where an organisation manages claude's MCP servers, claude refuses this flag, and loads no others anyway.
    if (strictMcp && claude.stderr.includes(STRICT_MCP)) return connect(limits, false);
    const summary =
      hooked === false ? "This claude does not let afk fix the input of a call" : "claude exited at its start";
    throw await explain(new Outage({ summary, output: claude.stderr || undefined, ...TRY_CLAUDE }), limits);
  }

  async function relay(call: Call): Promise<Reply> {
    const limits = timeLimits();
    let toolWasMissing = false;
    for (let turns = 1; ; turns++) {
      const inherited = line?.claude.running;
      const { claude, conversation } = await connect(limits);
      const dog = watchdog(limits, claude.kill);
      const attempt = await conversation.carry(call, () => dog.watch(claude.next()));
      if (attempt.reply) return attempt.reply;
      if (attempt.exited || attempt.toolMissing) claude.kill();
      // It died or hung while it had nothing to do, and a call that was never allowed was never made.
      const wasIdle = inherited && attempt.exited && !(dog.expired && attempt.asked);
      if (wasIdle && !attempt.allowed && !attempt.refusal) continue;
      if (dog.expired) throw tooSlow(claude, `answer the ${call.action} call`);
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
    const dog = watchdog({ silence: USAGE_WAIT, total: USAGE_WAIT }, claude.kill);
    const request = { subtype: "get_usage", skip_behaviors: true };
    return at(await conversation.request(request, () => dog.watch(claude.next())), "response", "rate_limits");
  }

  return {
    // Through JSON first, as that is the form in which claude shows the call back.
    call: (call) => inOrder(relay, JSON.parse(JSON.stringify(call))),
    usage: () => inOrder(usage).catch(() => undefined),
    version: async () => claudeVersion(timeLimits().silence),
    close() {
      closed = true;
      if (inOrder.activeCount > 0) line?.claude.kill();
      // Left to end its turn, it would spend another request to the model.
      else if (line?.conversation.inTurn) line.claude.kill("SIGTERM");
      else line?.claude.release();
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
