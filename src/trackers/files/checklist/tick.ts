// Ticks boxes. The file on a run's branch may be older than the one that was read, so boxes are found by their words.
import { groupBy } from "../../../core/group.ts";
import { fold } from "../../../core/text.ts";
import type { Slice } from "../../../model/prd.ts";
import { ancestorsOf, type Box, labelOf, lineage, withMarks } from "./boxes.ts";
import { type Checklist, readChecklist } from "./checklist.ts";
import type { ChecklistRules } from "./layout.ts";

/** The boxes of this file that the slice asked for, and that are still open. */
export function stillToDo({ slices, todo }: Checklist, { id, title, boxes }: Slice): Box[] {
  const asked = new Set(boxes?.todo);
  const hasAll = (own: Box[]) => new Set(own.flatMap(({ text }) => (asked.has(text) ? text : []))).size === asked.size;
  const titled = slices.filter((group) => group.title === title);
  const found =
    titled.length > 0 ? titled : slices.filter((group) => hasAll(group.boxes) || (group.id === id && !group.title));
  const group = found.find((each) => each.id === id) ?? (found.length === 1 ? found[0] : undefined);
  return group?.boxes.filter((box) => todo.has(box) && asked.has(box.text)) ?? [];
}

/** The boxes that an agent means by an id such as `T007`, or by a task's words. */
function boxesNamed(name: string, boxes: Box[]): Box[] {
  const written = name.replace(/^\s*(?:- )?\[.?\] */, "");
  const idOf = (label = "") => label.toLowerCase().replace("-", "");
  const [id, words] = [idOf(labelOf(written)), fold(written)];
  // "T003, T004" names two.
  const ids = id ? written.split(/[,;&]| and /).map((part) => idOf(labelOf(part.trim()))) : [];
  const byId = boxes.filter(({ label }) => label && ids.includes(idOf(label)));
  if (byId.length > 0 || words.length < 4) return byId;
  return boxes.filter(({ text }) => fold(text).includes(words) || (fold(text) !== "" && words.includes(fold(text))));
}

function withTicks({ doc, boxes }: Checklist, ticked: Box[], { tick }: ChecklistRules): string {
  const upper = boxes.filter(({ mark }) => mark === "X").length;
  const lower = boxes.filter(({ mark }) => mark === "x").length;
  return withMarks(doc.text, ticked, upper === lower ? tick : upper > lower ? "X" : "x");
}

/** Ticks the slice's boxes, but for those in `left`. If a name there fits no box, any could be meant, so none is ticked. */
export function tickSlice(text: string, slice: Slice, left: string[], rules: ChecklistRules): string {
  const list = readChecklist(text, rules);
  const named = left.map((name) => boxesNamed(name, list.boxes));
  if (named.some((found) => found.length === 0)) return text;
  const undone = new Set(named.flat());
  const above = new Set([...undone].filter((box) => list.todo.has(box)).flatMap(ancestorsOf));
  const isLeft = (box: Box) => above.has(box) || lineage(box).some((each) => undone.has(each));
  const ticked = new Set(stillToDo(list, slice).filter((box) => !isLeft(box)));

  // Children come after their parent, so going backwards settles them first.
  const own = new Set(list.slices.find(({ boxes }) => boxes.some((box) => ticked.has(box)))?.boxes);
  for (const parent of [...list.summaries].reverse())
    if (own.has(parent) && parent.children.every((box) => box.done || box.optional || ticked.has(box)))
      ticked.add(parent);
  return withTicks(list, [...ticked], rules);
}

/**
 * Resolves a conflict in which one side has only ticked boxes: the other side's text, with those ticks. A box that the
 * other side has reworded stays open. Undefined where both sides have changed more than ticks.
 */
export function mergeTicks(texts: { base: string; ours: string; theirs: string }, rules: ChecklistRules) {
  const read = (text: string) => readChecklist(text, rules);
  const [base, ours, theirs] = [read(texts.base), read(texts.ours), read(texts.theirs)];

  function carry(ticking: Checklist, edited: Checklist): string | undefined {
    const fresh = ticking.boxes.filter(({ done }, index) => done && !base.boxes[index]?.done);
    const wereOpen = base.boxes.filter(({ done }, index) => !done && ticking.boxes[index]?.done);
    if (withMarks(ticking.doc.text, fresh, "x") !== withMarks(base.doc.text, wereOpen, "x")) return undefined;
    // Several slices may have a box such as "Run the tests", so the slice's title is part of a box's key.
    const keyed = ({ slices }: Checklist) =>
      groupBy(
        slices.flatMap(({ title, boxes }) =>
          boxes.map((box) => ({ box, key: [title, box.text, ...box.details].join("\n") })),
        ),
        ({ key }) => key,
      );
    const [isFresh, targets] = [new Set(fresh), keyed(edited)];
    const found = [...keyed(ticking)].flatMap(([key, same]) => {
      const twins = targets.get(key) ?? [];
      return twins.length === same.length ? twins.filter((_, nth) => isFresh.has(same[nth]?.box as Box)) : [];
    });
    const ticked = new Set(found.map(({ box }) => box).filter(({ done }) => !done));
    // A parent's tick would hide a child that the other side has added.
    const above = new Set([...edited.todo].filter((box) => !ticked.has(box)).flatMap(ancestorsOf));
    return withTicks(
      edited,
      [...ticked].filter((box) => !above.has(box)),
      rules,
    );
  }
  return carry(ours, theirs) ?? carry(theirs, ours);
}
