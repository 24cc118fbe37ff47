// What destroy, release and reconcile are about to do.
import { type AnyChange, type Changeset, isBooking } from "../plan/changeset.ts";
import type { Replay } from "../plan/replay.ts";
import { rulesOf, triggerName } from "../runners/index.ts";
import { signOf, stepsOf, timeOf } from "./changes.ts";
import { type DetailedRow, detailedRows, indent, linesOf, separated, wrap } from "./layout.ts";
import { paint } from "./style.ts";

const MARGIN = "  ";

const RESULTS: Record<Replay["state"], string> = {
  done: "record that it is done",
  halted: "record its halt",
  stuck: "record that it is stuck",
  missed: "free it, as it was missed",
};

function rowOf(change: AnyChange, zone: string): DetailedRow {
  const row = (mark: string, what: string, steps: string[]) => ({
    cells: [mark, paint("bold", change.prd), change.title, what],
    beneath: steps.flatMap((step) => wrap(step, MARGIN + MARGIN)),
  });
  const switchOff = (trigger: string) => `switch off ${triggerName(trigger)}`;
  switch (change.action) {
    case "release":
      return row(signOf("cancel"), "release", change.triggers.map(switchOff));
    case "answer":
      return row(signOf("repair"), "answer", []);
    case "reconcile": {
      const { state, edits, disarm } = change.replay;
      const asking = edits.flatMap(({ slice, state: to }) => (slice && to === "needs-info" ? slice.id : []));
      return row(signOf("move"), RESULTS[state], [
        ...(asking.length > 0 ? [`mark ${asking.join(", ")} as needs-info`] : []),
        ...(disarm ? [switchOff(disarm)] : []),
      ]);
    }
    default:
      return row(`${signOf(change.action)} ${timeOf(change.slot, zone)}`, "", stepsOf(change, zone));
  }
}

export function renderChangeset({ changes, timezone }: Changeset): string[] {
  const rows = changes.map((change) => rowOf(change, timezone));
  return detailedRows(rows, 2, MARGIN).flat();
}

export function renderPrompts({ changes }: Changeset): string[] {
  return separated(
    changes.filter(isBooking).flatMap(({ action, prd, request }) => {
      const prompt = action === "move" ? undefined : rulesOf(request).promptOf(request);
      return prompt ? [[paint("bold", `Prompt for ${prd}:`), ...indent(linesOf(prompt))]] : [];
    }),
  );
}
