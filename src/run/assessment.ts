// What a run says of the branch that it delivers.
import type { Assurance, Doubt } from "../model/doubt.ts";
import type { Slice } from "../model/prd.ts";
import { inspectorOf } from "./agents/registry.ts";
import { type BuiltSlice, hasSlice } from "./clone/commits.ts";
import type { Context, Run } from "./context.ts";
import { doubtsOf } from "./doubts.ts";
import type { Stop } from "./halt.ts";
import { hasPassed, isInspected, type Judgement, judgementOf } from "./judgement.ts";
import { unfinishedTasks } from "./progress.ts";

export interface Assessment extends Assurance {
  head: string;
  built: BuiltSlice[];
  left: Slice[];
  stop?: Stop;
  judgement?: Judgement;
  /** `head`, where the clean check passed on it. */
  checked?: string;
}

export const slicesLeft = ({ progress }: Context, built: BuiltSlice[]): Slice[] =>
  progress.work.prd.slices.filter((slice) => slice.open && !hasSlice(built, slice));

/** If a run ends between its last slice and its checks, no slice is open, so only a doubt brings a later run back. */
function stepsNotReached({ request: { settings }, progress }: Run, judgement: Judgement | undefined): Doubt[] {
  if (!judgement && !progress.head) return [];
  if (judgement && !judgement.tree) return [];
  const isChecked = settings.check === null || judgement?.clean?.failure || judgement?.proof;
  if (!isChecked) return [{ code: "not-clean", message: "The run ended before its checks in a fresh clone were over" }];
  const isOver = !inspectorOf(settings) || judgement?.inspection;
  return isOver ? [] : [{ code: "not-inspected", message: "The run ended before the inspection" }];
}

export function assess(run: Run, stop: Stop | undefined): Assessment {
  const { head, built, progress } = run;
  const common = { head, built, left: slicesLeft(run, built), stop };
  if (progress.judgedEarlier?.checked === head) return { ...common, ...progress.judgedEarlier };

  const judgement = judgementOf(run);
  const doubts = doubtsOf(run, judgement || common.left.length === 0 ? stepsNotReached(run, judgement) : []);
  const isChecked = judgement !== undefined && hasPassed(judgement);
  return {
    ...common,
    judgement,
    doubts: judgement || (progress.head && doubts.length > 0) ? doubts : undefined,
    checked: isChecked ? head : undefined,
    checkedOn: judgement?.base,
    inspected: isInspected(judgement) || undefined,
  };
}

/** Whether the PR deserves a tick. */
export const isComplete = ({ progress }: Context, { stop, left, checked, doubts = [] }: Assessment): boolean =>
  !stop && left.length + doubts.length + unfinishedTasks(progress).length === 0 && checked !== undefined;
