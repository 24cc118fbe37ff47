// The three formats of specs, over files in memory.
import { specTracker } from "../../src/trackers/files/checklist/tracker.ts";
import { KIRO } from "../../src/trackers/files/kiro/index.ts";
import { OPENSPEC } from "../../src/trackers/files/openspec/index.ts";
import { SPEC_KIT } from "../../src/trackers/files/spec-kit/index.ts";
import { filesIn } from "./scratch.mjs";

export const LAYOUTS = { "spec-kit": SPEC_KIT, openspec: OPENSPEC, kiro: KIRO };

export function specs(format, initial, { changed, onBranches = new Map() } = {}) {
  const files = filesIn(initial);
  const tracker = specTracker(files, LAYOUTS[format], async () => ({ changed, onBranches }));
  return { files, tracker, read: () => tracker.read({ own: true }) };
}

/** One plan with this tasks.md. `tick` gives the file after a slice's commit, on a branch that has `onBranch`. */
export async function plan(format, tasks, more = {}) {
  const folder = `${LAYOUTS[format].roots[0]}/001-notes`;
  const path = `${folder}/tasks.md`;
  const beside = Object.entries(more).map(([name, text]) => [
    name.startsWith("/") ? name.slice(1) : `${folder}/${name}`,
    text,
  ]);
  const { tracker, read } = specs(format, { [path]: tasks, ...Object.fromEntries(beside) });
  const [prd] = await read();
  const { close, merge, leftOpen } = tracker.deliver.files;
  return {
    prd,
    merge,
    open: prd.slices.filter(({ open }) => open).map(({ id }) => id),
    todo: prd.slices.flatMap(({ boxes }) => boxes.todo),
    warnings: prd.warnings.map(({ message }) => message.replace(`${path}, `, "")),
    tick(id, { left = [], onBranch = tasks } = {}) {
      const slice = prd.slices.find((each) => each.id === id);
      return close(filesIn({ [path]: onBranch }), slice, left).edits[0]?.text ?? onBranch;
    },
    leftOpen: (onBranch, ...ids) =>
      leftOpen(
        filesIn({ [path]: onBranch }),
        prd,
        ids.map((id) => ({ id })),
      ),
  };
}
