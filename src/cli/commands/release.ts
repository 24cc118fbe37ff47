import { conclude } from "../../apply/outcomes.ts";
import { release, releaseEdit, releaseOptions } from "../../apply/release.ts";
import { localDate, machineZone } from "../../core/zone.ts";
import type { Outcome } from "../../generated/schemas.ts";
import { releaseEntry } from "../../ledger/edits.ts";
import { isClaim } from "../../model/prd.ts";
import { planRelease } from "../../plan/cancels.ts";
import { routineUrl } from "../../runners/routines/routines.ts";
import { prdNamed } from "../../survey/names.ts";
import { observe } from "../../survey/observe.ts";
import { openSession } from "../../survey/session.ts";
import { renderDiffs } from "../../views/diff.ts";
import { renderNotes } from "../../views/notes.ts";
import { print, printAside, terminal } from "../../views/terminal.ts";
import type { Asks, Reports } from "../command.ts";
import { reportResult } from "../ending.ts";

export interface ReleaseOptions extends Reports, Asks {
  prd: string;
}

export async function run({ prd: name, autoApprove, json }: ReleaseOptions): Promise<number> {
  const session = await openSession({ changes: { autoApprove } });
  terminal.progress("Reading the tracker and the ledger");
  const existing = await observe(session, { pulls: false });
  const prd = prdNamed(name, existing);
  const parent = existing.prds.find(({ id }) => id === prd);
  const claimed = isClaim(parent?.role) ? parent : undefined;
  const now = session.clock.now();
  const { held, triggers } = planRelease(prd, existing, now);
  const shown = { json, timezone: machineZone() };
  if (!claimed && held.length === 0) return reportResult([], [`${prd} has no claim to release.`], shown);

  const today = localDate(now, shown.timezone);
  const tracker = await session.tracker();
  (json ? printAside : print)([
    ...renderDiffs([
      ...held.flatMap((entry) => releaseEntry(existing, entry, releaseOptions(entry, today))),
      ...(claimed ? await tracker.preview([releaseEdit(claimed, today)]) : []),
    ]),
    "",
    ...renderNotes([
      ...triggers.map((trigger) => `This switches off ${routineUrl(trigger)}`),
      ...held.filter(({ phase }) => phase === "working").map(() => "It does not stop a worker that is still running."),
      ...held
        .filter(({ phase }) => phase === "ended")
        .map(() => "Its result stays in the ledger, and afk reconcile will no longer bring it home."),
    ]),
  ]);
  await session.approve(`Release PRD ${prd}?`);

  const job = { ...(await session.effects()), parentOf: () => parent, armed: new Map() };
  const outcome: Outcome = {
    prd,
    title: parent?.title ?? held[0]?.title ?? prd,
    action: "release",
    result: "unfinished",
    notes: [],
  };
  await conclude(outcome, () => release(job, held, triggers, outcome));
  return reportResult([outcome], [], shown);
}
