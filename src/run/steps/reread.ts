// People go on editing the tracker while a run works.
import type { Prd, Slice } from "../../model/prd.ts";
import { hasSlice } from "../clone/commits.ts";
import type { Run, Step } from "../context.ts";

/** The tracker's words, but no more work than the run was given: a slice can be closed or held, and never added. */
function narrowed(known: Prd, fresh: Prd | undefined): Prd {
  const prd: Prd = fresh ?? { ...known, role: "closed" };
  const goesOn = prd.role !== "closed" && !prd.hold && prd.problems.length === 0;
  const slices = prd.slices.map((slice): Slice => {
    const { open = true, ready = false } = known.slices.find(({ id }) => id === slice.id) ?? {};
    return { ...slice, open: slice.open && open, ready: slice.ready && ready && goesOn };
  });
  // A PRD that cannot be read lists no slices, which must not pass for one with none left.
  const stillKnown = known.slices.map((slice) => ({ ...slice, ready: false }));
  return prd.role === "closed" || prd.problems.length > 0
    ? { ...known, role: prd.role, problems: prd.problems, slices: stillKnown }
    : { ...prd, slices };
}

export async function rereadPrd(run: Run): Promise<void> {
  const { work } = run.progress;
  const known = work.prd;
  work.prd = narrowed(known, await run.ports.readPrd());
  run.save();
  const isReady = ({ id }: Slice) => work.prd.slices.some((slice) => slice.id === id && slice.ready);
  for (const { id } of known.slices.filter((slice) => slice.ready && !isReady(slice) && !hasSlice(run.built, slice)))
    run.log.step(`slice ${id}: not built, since it was closed or put on hold meanwhile`);
}

export const lastLook: Step = {
  isDue: ({ doneAt, head, base }) => head !== base.tip && doneAt.lastLook !== head,
  async run(run) {
    await run.retry(() => rereadPrd(run));
    run.doneAt.lastLook = run.head;
  },
};
