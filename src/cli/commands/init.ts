import { findRecord } from "../../apply/record.ts";
import { refuseIfAny } from "../../core/diagnostics.ts";
import { localDate, machineZone } from "../../core/zone.ts";
import type { InitReport } from "../../generated/schemas.ts";
import { nightsOf } from "../../model/night.ts";
import { type Booking, bookingsOf } from "../../plan/bookings.ts";
import type { Existing } from "../../plan/existing.ts";
import { SELECTION_FILE } from "../../settings/files.ts";
import { choose } from "../../settings/init/choose.ts";
import { earlierFile, earlierRecord, keptWishes } from "../../settings/init/earlier.ts";
import { type Header, headerOf, holdsAll, readFlags, widened } from "../../settings/init/settings.ts";
import { isPlaceholder, readOldFile, refuseUnlessPast, writeSelection } from "../../settings/init/write.ts";
import { ownerOf } from "../../settings/selection/owner.ts";
import { readQueue } from "../../survey/queue.ts";
import { openSession } from "../../survey/session.ts";
import { renderInit } from "../../views/init.ts";
import { renderNotes } from "../../views/notes.ts";
import { print, printAside, printJson } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

/** Applying a window that leaves out a booking moves or cancels it, so only `--window` may write one. */
function aroundBookings(header: Header, bookings: Booking[], asked: boolean): { header: Header; notes: string[] } {
  const slotsOn = (night: string): number[] =>
    bookings.flatMap((booking) => {
      const { entry } = booking;
      const counts = entry.night === night && !entry.reconciled && !entry.assignment?.onDemand;
      return counts && booking.standing === "own" ? booking.slot : [];
    });
  const nights = nightsOf(header).filter((night) => slotsOn(night).length > 0);
  const slots = nights.flatMap(slotsOn);
  if (holdsAll(header, slots)) return { header, notes: [] };
  const window = asked
    ? header.window
    : nights.reduce((window, night) => widened({ ...header, night, window }, slotsOn(night)), header.window);
  const note = holdsAll({ ...header, window }, slots)
    ? `The window is widened to ${window.start}-${window.end} to hold your bookings.`
    : "Some of your bookings lie outside this window, so afk apply would move or cancel them.";
  return { header: { ...header, window }, notes: [note] };
}

/** With claims in the ledger, the results of afk's own workers count for the queue before they are reconciled. */
function resultNotes(existing: Existing): string[] {
  const ids = new Set(
    existing.entries
      .filter(({ phase, reconciled }) => phase === "ended" && !reconciled)
      .filter(({ assignment }) => !assignment || existing.claims.inTracker)
      .map(({ id }) => id),
  );
  if (ids.size === 0) return [];
  return [`Results are not reconciled yet for ${[...ids].join(", ")}. See afk status, then run afk reconcile.`];
}

export async function run(options: OptionsOf<"init">): Promise<number> {
  const flags = readFlags(options);
  const session = await openSession({});
  const { repo, config } = session;
  const { defaults } = config;
  const now = session.clock.now();
  refuseIfAny(config.problems);

  const old = readOldFile(repo.root, options.force);
  const [owner, teammate] = await Promise.all([repo.email(), old && ownerOf(repo, old.selection)]);
  const own = teammate ? undefined : old;
  // A record that names no owner is taken for the user's, unless it lies beside a teammate's file.
  const ownRecord = (night: string) =>
    findRecord(repo.root, night, ({ plan }) => (plan.selection.owner ?? teammate ?? owner) === owner);
  const earlier = own
    ? earlierFile(own, defaults)
    : earlierRecord(ownRecord(localDate(now, machineZone())).record?.plan.selection, defaults);
  const wanted = { ...headerOf(flags, earlier, defaults, now), owner };
  if (own && !options.force && !isPlaceholder(repo.root, own, wanted.night)) refuseUnlessPast(own, wanted.night, now);

  const { existing, report: queue } = await readQueue(session.under(wanted));
  const bookings = bookingsOf(existing, nightsOf(wanted), now);
  const { record, notes: unreadable } = ownRecord(wanted.night);
  const applied = record?.plan;
  const overflow = applied?.overflow ?? [];
  const choice = choose({ named: options.prds, all: options.all, overflow }, queue.prds, bookings, existing, now);
  const { header, notes } = aroundBookings(wanted, [...bookings.values()], flags.window !== undefined);
  const staying = choice.selected
    .filter(({ id, slot }) => slot !== undefined || overflow.includes(id) || choice.carried.includes(id))
    .map(({ id }) => queue.prds.find((prd) => prd.id === id) ?? { id });
  const wishes = keptWishes(staying, [own?.selection, applied?.selection]);
  writeSelection(repo, { header, defaults, choice, wishes });

  const dropped = [
    ...(teammate ? [`The old ${SELECTION_FILE} was ${teammate}'s. It is replaced, and their bookings stay.`] : []),
    ...(own?.problems.map(({ summary }) => `Not kept from the old file: ${summary}.`) ?? []),
  ];
  const report: InitReport = {
    format: "afk-init",
    version: 1,
    file: SELECTION_FILE,
    night: header.night,
    nights: header.nights ?? 1,
    selected: choice.selected.map(({ id }) => id),
    offered: choice.offered.map(({ id }) => id),
    warnings: choice.selected.flatMap(({ id, warnings }) => warnings.map((warning) => ({ prd: id, warning }))),
    notes: [...dropped, ...unreadable, ...notes, ...choice.notes, ...resultNotes(existing), ...queue.notes],
  };
  if (options.json) printJson(report);
  else {
    printAside(renderNotes(report.notes));
    print(renderInit(report));
  }
  return 0;
}
