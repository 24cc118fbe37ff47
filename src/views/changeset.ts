// What destroy, release and reconcile are about to do.
import { type AnyChange, type Changeset, isBooking } from "../plan/changeset.ts";
import type { Replay } from "../plan/replay.ts";
import { rulesOf, triggerName } from "../runners/index.ts";
import { signOf, stepsOf, timeOf } from "./changes.ts";
import { indent, linesOf, separated, table, wrap } from "./layout.ts";
import { paint } from "./style.ts";

const MARGIN = "  ";

const RESULTS: Record<Replay["state"], string> = {
  done: "record that it is done",
  halted: "record its halt",
  stuck: "record that it is stuck",
  missed: "free it, as it was missed",
};

/** A row, and the lines beneath it. */
function describe(change: AnyChange, zone: string): { mark: string; what: string; steps: string[] } {
  switch (change.action) {
    case "release":
      return {
        mark: signOf("cancel"),
        what: "release",
        steps: change.triggers.map((id) => `switch off ${triggerName(id)}`),
      };
    case "answer":
      return { mark: signOf("repair"), what: "answer", steps: [] };
    case "reconcile": {
      const { state, edits, disarm } = change.replay;
      const asking = edits.flatMap(({ slice, state: to }) => (slice && to === "needs-info" ? slice.id : []));
      const steps = [
        ...(asking.length > 0 ? [`mark ${asking.join(", ")} as needs-info`] : []),
        ...(disarm ? [`switch off ${triggerName(disarm)}`] : []),
      ];
      return { mark: signOf("move"), what: RESULTS[state], steps };
    }
    default:
      return { mark: `${signOf(change.action)} ${timeOf(change.slot, zone)}`, what: "", steps: stepsOf(change, zone) };
  }
}

export function renderChangeset({ changes, timezone }: Changeset): string[] {
  const described = changes.map((change) => ({ ...change, ...describe(change, timezone) }));
  const rows = table(
    described.map(({ mark, prd, title, what }) => [mark, paint("bold", prd), title, what]),
    2,
    MARGIN,
  );
  return described.flatMap(({ steps }, index) => [
    rows[index] ?? "",
    ...steps.flatMap((step) => wrap(step, MARGIN + MARGIN)),
  ]);
}

export function renderPrompts({ changes }: Changeset): string[] {
  return separated(
    changes.filter(isBooking).flatMap(({ action, prd, request }) => {
      const prompt = action === "move" ? undefined : rulesOf(request).promptOf(request);
      return prompt ? [[paint("bold", `Prompt for ${prd}:`), ...indent(linesOf(prompt))]] : [];
    }),
  );
}
