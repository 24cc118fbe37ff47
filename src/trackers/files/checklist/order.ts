// No format orders its plans. A `Blocked by:` line does, as in the other trackers.
import { groupBy } from "../../../core/group.ts";
import { fold } from "../../../core/text.ts";
import { idKey, type Prd, type PrdBlocker } from "../../../model/prd.ts";
import { prdBlockersOf } from "../../text/blocked-by.ts";
import type { BlockerRef } from "../../text/blockers.ts";
import { parseDocument } from "../../text/document.ts";
import { mentionWarnings } from "../../text/mentions.ts";
import type { SpecPlan } from "./prd.ts";

const isOpen = ({ slices }: Prd): boolean => slices.length === 0 || slices.some(({ open }) => open);

/** The names by which a blocker may mean a plan, the likeliest first. */
function namesOf(ref: BlockerRef): string[] {
  if (ref.kind === "issue") return [];
  if (ref.kind === "number") return ref.hash && !ref.id.startsWith("0") ? [] : [ref.text, ref.id];
  const name =
    ref.kind === "path" ? ref.path : ref.text.replace(/^the | (?:spec|change|feature)$| ?[(（].*| [—–-] .*/gi, "");
  return name.split("/").reverse();
}

/** Fills in each open plan's blockers, and warns where only its prose names one. `archived` are finished plans' names. */
export function linkPlans(plans: SpecPlan[], archived: string[]): void {
  const names = plans.flatMap(({ prd }) => [idKey(prd.id), idKey(prd.folder ?? "")].map((name) => ({ name, prd })));
  const named = groupBy(names, ({ name }) => name);
  const titled = groupBy(plans, ({ prd }) => fold(prd.title));
  const finished = new Set(archived.map(idKey));
  const find = (name: string) => named.get(idKey(name))?.[0].prd;

  function blockerOf(ref: BlockerRef): PrdBlocker[] {
    const [byTitle, another] = titled.get(fold(ref.text)) ?? [];
    const other = namesOf(ref).map(find).find(Boolean) ?? (another ? undefined : byTitle?.prd);
    if (other) return isOpen(other) ? [{ kind: "prd", id: other.id }] : [];
    return namesOf(ref).some((name) => finished.has(idKey(name))) ? [] : [{ kind: "other", text: ref.text }];
  }
  function openPlan(name: string): string | undefined {
    const other = name.startsWith("#") ? undefined : find(name);
    return other && isOpen(other) ? other.id : undefined;
  }

  for (const { prd, spec, tasksHead } of plans.filter(({ prd }) => isOpen(prd))) {
    const doc = parseDocument(spec);
    const found = [doc, parseDocument(tasksHead)].flatMap(prdBlockersOf).flatMap(blockerOf);
    prd.blockers = found.filter((blocker) => blocker.kind !== "prd" || blocker.id !== prd.id);
    prd.warnings.push(...mentionWarnings({ ...prd, where: prd.documents?.[0] ?? prd.where }, doc, openPlan));
  }
}
