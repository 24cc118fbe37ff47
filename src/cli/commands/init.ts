import { latestRecord } from "../../apply/record.ts";
import { localDate, machineZone } from "../../core/zone.ts";
import type { InitReport } from "../../generated/schemas.ts";
import { windowOf } from "../../model/night.ts";
import { fits } from "../../model/slots.ts";
import { type Booking, bookingsOf } from "../../plan/bookings.ts";
import type { Existing } from "../../plan/existing.ts";
import { choose } from "../../settings/init/choose.ts";
import { type Header, headerOf, readFlags, widened } from "../../settings/init/settings.ts";
import { readOldFile, refuseUnlessPast, writeSelection } from "../../settings/init/write.ts";
import { SELECTION_FILE } from "../../settings/selection/read.ts";
import { readQueue } from "../../survey/queue.ts";
import { openSession } from "../../survey/session.ts";
import { renderInit } from "../../views/init.ts";
import { renderNotes } from "../../views/notes.ts";
import { print, printAside, printJson } from "../../views/terminal.ts";
import type { Reports } from "../command.ts";

export interface InitOptions extends Reports {
  prds: string[];
  all: boolean;
  force: boolean;
  night?: string;
  window?: string;
  timezone?: string;
}

/** Applying a window that leaves out a booking moves or cancels it, so only `--window` may write one. */
function aroundBookings(header: Header, bookings: Booking[], asked: boolean): { header: Header; notes: string[] } {
  const slots = bookings.flatMap((booking) =>
    booking.standing === "own" && !booking.entry.reconciled ? booking.slot : [],
  );
  const holdsAll = (window: Header["window"]) => slots.every((slot) => fits(slot, windowOf({ ...header, window })));
  if (holdsAll(header.window)) return { header, notes: [] };
  const window = asked ? header.window : widened(header, slots);
  const note = holdsAll(window)
    ? `The window is widened to ${window.start}-${window.end} to hold your bookings.`
    : "Some of your bookings lie outside this window, so afk apply would move or cancel them.";
  return { header: { ...header, window }, notes: [note] };
}

function resultNotes({ entries }: Existing): string[] {
  const ids = new Set(
    entries
      .filter(({ phase, reconciled }) => (phase === "ended" || phase === "handed-back") && !reconciled)
      .map(({ id }) => id),
  );
  if (ids.size === 0) return [];
  return [`Results are not reconciled yet for ${[...ids].join(", ")}. See afk status, then run afk reconcile.`];
}

export async function run(options: InitOptions): Promise<number> {
  const flags = readFlags(options);
  const session = await openSession({});
  const { repo } = session;
  const now = session.clock.now();

  const old = readOldFile(repo.root, options.force);
  const earlier = old ?? latestRecord(repo.root, flags.night ?? localDate(now, machineZone()))?.plan;
  const wanted = headerOf(flags, earlier?.selection, now);
  if (old && !options.force) refuseUnlessPast(old, wanted.night, now);

  const { existing, report: queue } = await readQueue(session);
  const bookings = bookingsOf(existing, wanted.night, now);
  const overflow = latestRecord(repo.root, wanted.night)?.plan.overflow ?? [];
  const choice = choose({ named: options.prds, all: options.all, overflow }, queue.prds, bookings, existing);
  const { header, notes } = aroundBookings(wanted, [...bookings.values()], flags.window !== undefined);
  writeSelection(repo, header, choice);

  const dropped = old?.problems.map(({ summary }) => `Not kept from the old file: ${summary}.`) ?? [];
  const report: InitReport = {
    format: "afk-init",
    version: 1,
    file: SELECTION_FILE,
    night: header.night,
    selected: choice.selected.map(({ id }) => id),
    offered: choice.offered.map(({ id }) => id),
    notes: [...dropped, ...notes, ...choice.notes, ...resultNotes(existing), ...queue.notes],
  };
  if (options.json) printJson(report);
  else {
    printAside(renderNotes(report.notes));
    print(renderInit(report));
  }
  return 0;
}
