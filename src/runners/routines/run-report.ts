// A run as the service tells it. Its log is private, so all of this is for the screen alone.

import { stripVTControlCharacters } from "node:util";
import { AfkError, diagnosticsOf } from "../../core/diagnostics.ts";
import { joined, oneLine, printable } from "../../core/text.ts";
import type { Clock } from "../../core/time.ts";
import type { RunReport } from "../runner.ts";
import { type Routines, routineGone } from "./client.ts";
import { routineUrl, sessionUrl } from "./routines.ts";
import { hasEnded, hasFired, serviceSays } from "./run-state.ts";

const QUOTED_LINES = 3;
const QUOTED_CHARACTERS = 300;
/** Each look costs a little of the account's usage. */
const FOLLOW_PAUSE = 60_000;
const MOST_PAGES = 50;

const linesOf = (log: string): string[] =>
  log.trim() === "" ? [] : stripVTControlCharacters(log).trimEnd().split(/\r?\n/).map(printable);

function ending(log: string): string | undefined {
  const end = oneLine(
    linesOf(log)
      .filter((line) => line.trim())
      .slice(-QUOTED_LINES)
      .join(" / "),
  );
  if (!end) return undefined;
  return `Its log ends: "${end.length > QUOTED_CHARACTERS ? `…${end.slice(-QUOTED_CHARACTERS)}` : end}".`;
}

export async function reportOf(routines: Routines, id: string): Promise<RunReport> {
  const routine = await routines.get(id);
  if (!routine) return { state: "gone", reason: "Its routine no longer exists, or belongs to another login." };
  const said = serviceSays(routine);
  if (!hasFired(routine)) {
    const reason = said ?? (routine.enabled ? undefined : "Its routine never fired: it is switched off.");
    return { state: routine.enabled ? "armed" : "off", reason, url: routineUrl(id) };
  }

  // An older claude has neither of these calls, and the rest is still worth telling.
  const session = routine.lastRun?.session ?? (await routines.newestRun(id).catch(() => undefined));
  const log = session && (await routines.runLog(session).catch(() => undefined));
  const sentences = [said, routine.enabled && "It is still armed, and may fire again.", log && ending(log.text)];
  return {
    state: hasEnded(routine) ? "ended" : "running",
    reason: joined(" ", sentences) || undefined,
    url: session ? sessionUrl(session) : routineUrl(id),
  };
}

/** How many of the first lines of `now` are the last lines of `before`. */
function overlap(before: string[], now: string[]): number {
  const last = before.at(-1);
  for (let end = Math.min(before.length, now.length); end > 0; end--)
    if (now[end - 1] === last && before.slice(-end).every((line, index) => line === now[index])) return end;
  return 0;
}

/** The lines that come after `shown`. The service gives the newest page first, so it reads back until it meets them. */
async function linesAfter(shown: string[], routines: Routines, session: string): Promise<string[]> {
  let lines: string[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const { text, older } = await routines.runLog(session, cursor).catch((error) => {
      const page = { summary: "The run has a page of its own", fix: `Read it at ${sessionUrl(session)}` };
      throw new AfkError(...diagnosticsOf(error), page);
    });
    lines = [...linesOf(text), ...lines];
    const known = overlap(shown, lines);
    if (known > 0 || older === undefined || older === cursor) return lines.slice(known);
    cursor = older;
  }
  return [`(The log goes back further than ${MOST_PAGES} pages. Its start is on the session's page.)`, ...lines];
}

/** With a clock, it follows the run until it ends. */
export async function* logOf(routines: Routines, id: string, clock?: Clock): AsyncIterable<string> {
  let session: string | undefined;
  let shown: string[] = [];
  for (let first = true; ; first = false) {
    const routine = await routines.get(id);
    if (!routine) throw new AfkError(routineGone(id));
    const fired = hasFired(routine);
    if (fired && !session) {
      session = routine.lastRun?.session ?? (await routines.newestRun(id));
      if (session) yield `Session: ${sessionUrl(session)}`;
    }
    if (session) {
      const lines = await linesAfter(shown, routines, session);
      yield* lines;
      shown = [...shown, ...lines];
    }

    const goesOn = clock && (fired ? !hasEnded(routine) : routine.enabled);
    if (!session && (first || !goesOn))
      yield `${fired ? "Its routine fired, but the service lists no run" : "Its routine has not fired"}: ${routineUrl(id)}`;
    if (!goesOn) {
      const said = serviceSays(routine);
      if (said) yield said;
      return;
    }
    await clock.sleep(FOLLOW_PAUSE);
  }
}
