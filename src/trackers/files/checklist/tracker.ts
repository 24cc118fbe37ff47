// The tracker of all three formats. It only reads: the ledger holds the claims, and a run's commits tick the boxes.
import { printable } from "../../../core/text.ts";
import type { Files } from "../../../git/checkout-port.ts";
import { idKey, type Prd, sameId } from "../../../model/prd.ts";
import { canBeResult, type Pull } from "../../../model/pull.ts";
import { isIntegrationPr } from "../../integration-pr.ts";
import type { Tracker, TrackerDelivery } from "../../tracker.ts";
import { foldersIn } from "../attempt.ts";
import { byId, flagDuplicates, isArchive } from "../ids.ts";
import { readChecklist } from "./checklist.ts";
import { type SpecLayout, textOf } from "./layout.ts";
import { linkPlans } from "./order.ts";
import { isTasksFile, planFolders } from "./plans.ts";
import { barePlan, readPlan, type SpecPlan } from "./prd.ts";
import { type RecentPlans, STALE_DAYS } from "./recent.ts";
import { mergeTicks, stillToDo, tickSlice } from "./tick.ts";

/** The names and ids of the archived plans. OpenSpec puts the date before a name. */
const archivedNames = (files: Files, layout: SpecLayout): string[] =>
  layout.roots
    .flatMap((root) =>
      foldersIn(files, root).flatMap((name) => (isArchive(name) ? foldersIn(files, `${root}/${name}`) : [])),
    )
    .flatMap((name) => [name, layout.idOf?.(name) ?? name.replace(/^\d{4}-\d\d-\d\d-/, "")]);

function planOnBranch(folder: string, branch: string, layout: SpecLayout, taken: Set<string>): SpecPlan {
  const prd = barePlan(folder, layout);
  // spec-kit numbers each branch's feature without looking at the other branches.
  if (taken.has(idKey(prd.id))) prd.id = printable(prd.folder ?? folder);
  taken.add(idKey(prd.id));
  const message = printable(`It is only on the branch ${branch}`);
  prd.problems.push({
    code: "only-on-branch",
    message,
    fix: "Get its folder into origin's default branch, where afk reads it",
  });
  return { prd, spec: "", tasksHead: "" };
}

function readPlans(files: Files, layout: SpecLayout, { changed, onBranches }: RecentPlans): Prd[] {
  const plans = planFolders(files, layout).map((folder) => readPlan(files, folder, layout));
  flagDuplicates(
    plans.map(({ prd }) => prd),
    ({ where }) => where,
  );
  for (const { prd } of plans) {
    if (!changed || changed.has(prd.where) || !prd.slices.some(({ open }) => open)) continue;
    const message = `It looks abandoned: it has not changed for ${STALE_DAYS} days`;
    const fix = "See whether it is still wanted. To build it, select it by name";
    prd.warnings.push({ code: "looks-abandoned", message, where: prd.where, fix });
    prd.warningsUntilRun = [];
  }
  const [taken, listed] = [new Set(plans.map(({ prd }) => idKey(prd.id))), new Set(plans.map(({ prd }) => prd.where))];
  for (const [folder, branch] of onBranches)
    if (!listed.has(folder)) plans.push(planOnBranch(folder, branch, layout, taken));
  linkPlans(plans, archivedNames(files, layout));
  return plans.map(({ prd }) => prd).sort(byId);
}

/** An id such as `notes` is also a plain word, so a title counts only where it sets such an id off. */
function deliversPlan({ id, folder = id }: Pick<Prd, "id" | "folder">, pull: Pull): boolean {
  if (canBeResult(pull) && /[-\d]/.test(folder) && pull.branch.split("/").at(-1) === folder) return true;
  const isSetOff = /[-\d]/.test(id) || pull.title.endsWith(`(${id})`) || pull.title.includes(`PRD ${id}`);
  return isIntegrationPr({ id }, isSetOff ? pull : { ...pull, title: "" }, "folder");
}

const deliveryOf = (layout: SpecLayout): TrackerDelivery => ({
  closingLines: () => [],
  files: {
    folders: layout.roots,
    owns: (path) => isTasksFile(path, layout),
    close(files, slice, left) {
      const before = files.read(slice.where) ?? "";
      const text = tickSlice(before, slice, left, layout);
      return { edits: text === before ? [] : [{ path: slice.where, text }], moves: [] };
    },
    merge: (texts) => mergeTicks(texts, layout),
    leftOpen(files, { slices }, built) {
      const list = readChecklist(textOf(files, slices[0]?.where ?? ""), layout);
      const done = slices.filter(({ id }) => built.some((each) => sameId(each.id, id)));
      return {
        byAgent: done.flatMap((slice) => stillToDo(list, slice)).map(({ text }) => text),
        forPerson: slices.flatMap(({ boxes }) => boxes?.forPerson ?? []),
      };
    },
  },
});

export function specTracker(files: Files, layout: SpecLayout, recent: () => Promise<RecentPlans>): Tracker {
  return {
    deliver: deliveryOf(layout),
    read: async () => readPlans(files, layout, await recent()),
    isIntegrationPr: deliversPlan,
    withClaims: (entries) => entries,
    withResults: async (entries) => entries,
    preview: async () => [],
    preparations: async () => [],
    prepare: async () => {},
    claimOf: async () => undefined,
    draft: async () => {},
    commit: async () => {},
  };
}
