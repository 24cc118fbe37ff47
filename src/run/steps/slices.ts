// Builds the next slice.
import type { Slice } from "../../model/prd.ts";
import { hasSlice } from "../clone/commits.ts";
import type { Run, Step } from "../context.ts";
import { typeOf } from "../conventions/titles.ts";
import { mendPrompt, slicePrompt } from "../prompts/prompts.ts";
import { takeInTasks } from "./fresh-tasks.ts";
import { checkHead, isGreen, staysRed } from "./head.ts";
import { rereadPrd } from "./reread.ts";
import { perform } from "./task.ts";

/** The first one in dependency order that has not been tried, and waits on no other. */
function nextSlice({ ports, progress, built }: Run): Slice | undefined {
  const { kind, todo, prd } = progress.work;
  if (kind === "follow-up" && !todo.includes("slices")) return undefined;
  const slices = prd.slices.map((slice) => (hasSlice(built, slice) ? { ...slice, open: false, ready: false } : slice));
  const { order, waitsOn } = ports.worker.forecast({ ...prd, slices });
  return order.find((slice) => waitsOn(slice).length === 0 && !progress.tasks.some((task) => task.slice === slice.id));
}

export const slices: Step = {
  isDue: (run) => !staysRed(run) && nextSlice(run) !== undefined,
  async run(run) {
    if (!(await isGreen(run))) return;
    // The work goes on while origin or GitHub is away. The look before the PR makes up for it.
    await rereadPrd(run).catch((error: Error) => run.log.step(`the tracker could not be read again: ${error.message}`));
    const slice = nextSlice(run);
    if (!slice) return;
    await takeInTasks(run, slice);
    const message = { type: typeOf(slice, run.progress.work.prd), title: slice.title };
    const red = run.request.mend ? await checkHead(run) : undefined;
    const mayStayRed = red && nextSlice({ ...run, built: [...run.built, { id: slice.id, summary: "" }] }) !== undefined;
    const prompt = [slicePrompt(run, slice), ...(red ? [mendPrompt(red, mayStayRed === true)] : [])].join("\n\n");
    await perform(run, { step: "slices", slice, message, prompt, mayStayRed });
  },
};
