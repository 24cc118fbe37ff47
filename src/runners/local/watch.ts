// `afk work`: waits for a repo's slots. Each run gets a process of its own, so this one stays small, and a run always
// uses the afk that is installed when it starts.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { diagnosticsOf } from "../../core/diagnostics.ts";
import { type Clock, DAY, isJump, JUMP_SETTLES_MS, MINUTE } from "../../core/time.ts";
import { type LocalBooking, slotOf } from "./booking.ts";
import { stateFolder } from "./folders.ts";
import { machineAt, whyWaiting } from "./machine.ts";
import { type Presence, pendingFor, whyMissed } from "./pending.ts";
import { isOnDemand } from "./rules.ts";
import { changeBooking, watchBookings } from "./store.ts";
import { type Machine, turnOf } from "./turn.ts";
import { spawnAfk } from "./watcher.ts";

/** Timers stop while the machine sleeps, so the wall clock is read this often. */
const TICK_MS = 1000;
const FIRST_RETRY_MS = 5000;
const LONGEST_RETRY = 5 * MINUTE;
/** A booking that has failed so often, and whose window is a day past, is left for the next `afk work`. */
const LAST_TRY = 10;

export interface WatchOptions {
  repoUrl: string;
  /** The clone that it was started in. */
  root: string;
  clock: Clock;
  /** Ends the watch, and interrupts the run that it started. */
  signal: AbortSignal;
  /** Ends the watch too, but its run goes on under the new `afk work`. */
  isReplaced(): boolean;
  say(line: string): void;
}

/** `left` has bookings still to do. */
export type WatchEnd = "done" | "left" | "replaced";

export async function watch({ repoUrl, root, clock, signal, isReplaced, say }: WatchOptions): Promise<WatchEnd> {
  const read = watchBookings();
  const presence: Presence = { since: clock.now(), sleeps: [] };
  const tries = new Map<string, { count: number; at: number }>();
  const keyOf = ({ id, state }: LocalBooking) => `${id} ${state}`;
  const said = new Map<string, string>();
  let child: ChildProcess | undefined;
  /** After the clock jumps, no booking is missed until this has run out, since the jump may be taken back. */
  let unsettledMs = 0;

  function sayOnce(topic: string, line: string): void {
    if (said.get(topic) !== line) say(line);
    said.set(topic, line);
  }

  function isHopeless(booking: LocalBooking, now: number): boolean {
    const { closes, slot } = booking.request;
    return (tries.get(keyOf(booking))?.count ?? 0) >= LAST_TRY && now > Date.parse(closes ?? slot) + DAY;
  }

  /** False where the last try failed too short a while ago. */
  function mayTry(booking: LocalBooking, now: number): boolean {
    const { count = 0, at = 0 } = tries.get(keyOf(booking)) ?? {};
    if (Math.abs(now - at) < Math.min(FIRST_RETRY_MS * 2 ** (count - 1), LONGEST_RETRY)) return false;
    tries.set(keyOf(booking), { count: count + 1, at: now });
    return true;
  }

  function start({ id }: LocalBooking): void {
    const cwd = existsSync(root) ? root : stateFolder();
    child = spawnAfk(["work", "--only", id], { cwd, stdio: ["ignore", "inherit", "inherit"] });
    child.on("error", ({ message }) => say(`afk cannot be started for the run: ${message}`));
    child.on("close", () => {
      child = undefined;
    });
  }

  async function attend(booking: LocalBooking, machine: Machine): Promise<void> {
    const { id, state, request } = booking;
    if (machine.isHeld(booking)) return;
    const turn = state === "armed" || state === "started" ? turnOf(booking, machine) : { kind: "go" as const };
    if (turn.kind === "too-late" && unsettledMs > 0) return;
    const waiting = whyWaiting(booking, turn);
    if (state === "armed" && (turn.kind === "too-late" || isOnDemand(request))) {
      const overdue = { state: "overdue", summary: whyMissed(booking, presence) } as const;
      const isSame = (fresh: LocalBooking) => fresh.state === "armed" && fresh.request.closes === request.closes;
      await changeBooking(id, (fresh) => (isSame(fresh) && slotOf(fresh) === slotOf(booking) ? overdue : undefined));
    } else if (waiting) sayOnce(id, `${request.prd}: ${waiting}`);
    else if (!child && mayTry(booking, machine.now)) start(booking);
  }

  for (let before = clock.now(); !signal.aborted; await clock.sleep(TICK_MS)) {
    if (isReplaced()) return "replaced";
    const now = clock.now();
    unsettledMs = isJump(before, now) ? JUMP_SETTLES_MS : unsettledMs - TICK_MS;
    // A jump that has been taken back was no sleep.
    presence.sleeps = presence.sleeps.filter(({ to }) => to <= now);
    if (isJump(before, now)) presence.sleeps.push({ from: before, to: now });
    before = now;

    const { bookings, damaged } = read();
    for (const { summary } of damaged) sayOnce(summary, `${summary}, so it will not run.`);
    const machine = machineAt(now, bookings);
    const pending = pendingFor(repoUrl, machine);
    const hopeful = pending.filter((booking) => !isHopeless(booking, now));
    if (hopeful.length === 0 && !child) return pending.length === 0 ? "done" : "left";
    for (const booking of hopeful) {
      // A full disk may have room again at the next tick.
      await attend(booking, machine).catch((error) => sayOnce("failure", diagnosticsOf(error)[0].summary));
    }
  }
  if (child?.kill()) await once(child, "close");
  return "left";
}
