// A tasks.md as a whole: its slices, whose work each open box is, and what could mean two things.
import { firstFew } from "../../../model/names.ts";
import { type Doc, parseDocument } from "../../text/document.ts";
import { ancestorsOf, type Box, boxesOf, lineage, visibleLines } from "./boxes.ts";
import { groupsByHeading, groupsByTask, headingsOver, joined, type NamedGroup, withIds } from "./groups.ts";
import type { ChecklistRules } from "./layout.ts";
import { isPersonsSection, isPersonsTask } from "./wording.ts";

export interface Checklist {
  doc: Doc;
  boxes: Box[];
  slices: NamedGroup[];
  /** The open boxes that a run builds. */
  todo: Set<Box>;
  /** The open boxes that it leaves to a person. */
  forPerson: Set<Box>;
  /** The open parents that only sum up their children, and are ticked with the last of them. */
  summaries: Set<Box>;
  unclear: { message: string; fix: string }[];
}

/** An empty box with no list marker, in a heading, a quote or a table, with escaped brackets, or with a word in it. */
const NEARLY_A_BOX = /^[\s\p{Cf}>#•|*+\d.–—-]{0,40}(?:\\?[[［] ?\\?[\]］]|☐|\[(?:TODO|WIP)\](?![([]))/iu;

function unclearForms(doc: Doc, boxes: Box[], more: { repeated: Box[]; overruled: Box[]; notTasks: Box[] }) {
  const boxLines = new Set(boxes.map(({ line }) => line));
  const nearly = [...visibleLines(doc)].filter(
    (line) => !boxLines.has(line) && NEARLY_A_BOX.test(doc.lines[line]?.text ?? ""),
  );
  const linesOf = (some: Box[]) => some.map(({ line }) => line);
  const fence = doc.openFence ? [doc.lines.findLastIndex(({ isFenced }) => !isFenced) + 1] : [];
  const marked = boxes.filter(({ mark }) => !/^[\sx~-]?$/i.test(mark));
  const forms: [number[], string, string][] = [
    [fence, "a code fence is never closed, so no box below it counts", "Close the fence"],
    [nearly, "what looks like a box is not read as one", 'If it is a task, write it as "- [ ] …"'],
    [
      linesOf(marked),
      "a box has a mark that afk does not know, and counts as open",
      "Write [x] if it is done, or strike its text through",
    ],
    [linesOf(more.repeated), "a slice has the number of an earlier one", "Give it a number of its own"],
    [linesOf(more.overruled), "an open box under a ticked task counts as done", "Tick it, or untick the task above it"],
    [
      linesOf(more.notTasks),
      "open boxes with no ids are taken for a review list, and not built",
      "If they are tasks, number them or their heading",
    ],
  ];
  return forms.flatMap(([lines, what, fix]) => {
    const numbers = firstFew(lines.map((line) => `${line + 1}`));
    return lines.length > 0 ? { message: `${lines.length > 1 ? "lines" : "line"} ${numbers}: ${what}`, fix } : [];
  });
}

export function readChecklist(text: string, rules: ChecklistRules): Checklist {
  const doc = parseDocument(text);
  const boxes = boxesOf(doc);
  const over = headingsOver(doc);
  const byTask = rules.slices === "tasks";
  const groups = (byTask ? groupsByTask : groupsByHeading)(doc, boxes, over);

  // A template's self-review list has a heading of its own, with no number there and no id on any box.
  const hasIds = (some: Box[]) => some.some(({ label }) => label);
  const withTasks = new Set(
    groups.flatMap((group) => (group.number || hasIds(group.boxes) ? over[group.boxes[0]?.line ?? 0] : [])),
  );
  const isReviewList = ({ boxes: [first] }: { boxes: Box[] }) =>
    rules.tasksHaveIds && withTasks.size > 0 && !withTasks.has(over[first?.line ?? 0]);
  const named = withIds(groups.filter((group) => !isReviewList(group)));

  const open = named.flatMap((group) => group.boxes).filter(({ done, optional }) => !done && !optional);
  const isPersons = (box: Box) =>
    lineage(box).some(({ text }) => isPersonsTask(text)) ||
    lineage(over[box.line]).some(({ level, title }) => level > 1 && isPersonsSection(title));
  const forPerson = new Set(open.filter(isPersons));
  const agents = open.filter((box) => !forPerson.has(box));
  const overruled = new Set(byTask ? agents.filter((box) => ancestorsOf(box).some(({ done }) => done)) : []);
  const sumsUp = (box: Box) => byTask && box.children.some((child) => !child.optional && !forPerson.has(child));
  const live = agents.filter((box) => !overruled.has(box));

  return {
    doc,
    boxes,
    slices: joined(named),
    todo: new Set(live.filter((box) => !sumsUp(box))),
    forPerson,
    summaries: new Set(live.filter(sumsUp)),
    unclear: unclearForms(doc, boxes, {
      repeated: named.flatMap(({ id, number, boxes: [first] }) => (number && id !== number && first) || []),
      overruled: [...overruled],
      notTasks: groups.filter(isReviewList).flatMap((group) => group.boxes.find(({ done }) => !done) ?? []),
    }),
  };
}
