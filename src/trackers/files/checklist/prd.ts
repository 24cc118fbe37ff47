// One plan's folder as a PRD.
import { basename } from "node:path/posix";
import { oneLine, printable } from "../../../core/text.ts";
import type { Reason, Warning } from "../../../generated/schemas.ts";
import type { Files } from "../../../git/checkout-port.ts";
import { type Prd, type Slice, unlistedPrd } from "../../../model/prd.ts";
import { parseDocument } from "../../text/document.ts";
import { titleOf } from "../../text/sections.ts";
import { attempt } from "../attempt.ts";
import { idProblems } from "../ids.ts";
import { type Checklist, readChecklist } from "./checklist.ts";
import { present, type SpecLayout, textOf } from "./layout.ts";
import { TASKS } from "./plans.ts";

/** Where this share of a plan's boxes is ticked, the rest are mostly leftovers that nobody means to build. */
const MOSTLY_TICKED = 0.8;

const listed = (heading: string, items: string[]): string[] =>
  items.length > 0 ? [[heading, ...items.map((item) => `- ${item}`)].join("\n")] : [];

function slicesOf(list: Checklist, where: string, fallbackTitle: string, pointer: string[]): Slice[] {
  let lastOpen: number | undefined;
  return list.slices.map(({ id, title, boxes, lines }, index) => {
    const textsIn = (some: Checklist["todo"]) => boxes.filter((box) => some.has(box)).map(({ text }) => text);
    const [todo, forPerson] = [textsIn(list.todo), textsIn(list.forPerson)];
    const optional = boxes.filter((box) => box.optional && !box.done).map(({ text }) => text);
    const section = lines
      .join("\n")
      .replace(/\n{3,}/g, "\n\n")
      .trim();
    const open = todo.length > 0;
    const blockers = open && lastOpen !== undefined ? [{ kind: "slice", index: lastOpen } as const] : [];
    if (open) lastOpen = index;
    const notes = [
      ...listed("Not part of the slice, as a person's or optional:", [...forPerson, ...optional]),
      ...pointer,
    ];
    return {
      ...{ id, title: title || fallbackTitle, where, open, ready: open, blockers },
      text: [section, ...notes].join("\n\n"),
      wording:
        boxes.flatMap(({ text, details }) => [text, ...details]).join("\n") + section.replace(/^.*\[.{0,3}\].*$/gm, ""),
      boxes: { todo, forPerson },
      ...{ type: "afk", verifyAfter: null, stories: [] },
    };
  });
}

/** `Tasks: Gift notes` names the feature. With no colon, a title only names its file, as `Implementation Plan` does. */
const titleIn = (text: string): string | undefined =>
  /^[^:：]{1,40}?(?:[:：]| [—–-] ) *([^[\s].{0,200})/.exec(titleOf(parseDocument(text.slice(0, 2000))) ?? "")?.[1];

/** A plan with nothing but its id and its folder. */
export function barePlan(where: string, layout: SpecLayout): Prd {
  const folder = basename(where);
  const number = layout.idOf?.(folder);
  const words = oneLine(folder.slice(number?.length).replace(/[-_]/g, " ")) || oneLine(folder);
  const title = words.replace(/^./, (first) => first.toUpperCase());
  return {
    ...unlistedPrd(printable(number ?? folder)),
    folder,
    title,
    where,
    role: "tracking",
    state: "open",
    ledgerOnly: true,
    ownWorkersOnly: `it is planned with ${layout.name}`,
    problems: idProblems(number ?? folder),
  };
}

function faultOf(list: Checklist, path: string | undefined, { makeTasks }: SpecLayout): Reason | undefined {
  if (!path)
    return { code: "no-ready-slices", message: `It has no ${TASKS}`, fix: `Write one with ${makeTasks}, and push it` };
  const conflict = list.doc.lines.findIndex(({ text, isFenced }) => !isFenced && text.startsWith("<<<<<<< "));
  if (conflict >= 0)
    return {
      code: "unreadable",
      message: printable(`${path} has a merge conflict on line ${conflict + 1}`),
      fix: "Resolve it",
    };
  if (list.boxes.length > 0) return undefined;
  return { code: "no-ready-slices", message: printable(`${path} has no boxes`), fix: 'Write each task as "- [ ] …"' };
}

function mostlyTicked({ slices }: Checklist, where: string): Warning[] {
  const required = slices.flatMap(({ boxes }) => boxes).filter(({ optional }) => !optional);
  const ticked = required.filter(({ done }) => done).length;
  if (ticked < required.length * MOSTLY_TICKED) return [];
  const message = `It looks abandoned: ${ticked} of its ${required.length} boxes are ticked`;
  return [
    { code: "looks-abandoned", message, where, fix: "Tick or strike out the rest. To build it, select it by name" },
  ];
}

export interface SpecPlan {
  prd: Prd;
  /** The texts that may name its blockers: the first of its requirements, and the top of its tasks. */
  spec: string;
  tasksHead: string;
}

export function readPlan(files: Files, folder: string, layout: SpecLayout): SpecPlan {
  const prd = barePlan(folder, layout);
  const [path] = present(files, folder, [TASKS]);
  const where = path ?? folder;
  const tasks = path ? attempt(prd.problems, () => files.read(path)) : "";
  const requirements = layout.requirements(files, folder);
  const texts = requirements.map((each) => textOf(files, each));
  const [spec = ""] = texts;
  prd.title = oneLine(titleIn(tasks ?? "") ?? titleIn(spec) ?? prd.title);
  if (tasks === undefined) return { prd, spec, tasksHead: "" };

  const list = readChecklist(tasks, layout);
  const fault = faultOf(list, path, layout);
  if (fault) prd.problems.push(fault);
  const pointer =
    requirements.length > 0 ? [`The requirements are in ${requirements.join(", ")}. ${layout.pointer}`] : [];
  prd.slices = slicesOf(list, where, prd.title, pointer);
  prd.warnings = list.unclear.map(({ message, fix }) => ({
    code: "ambiguous",
    message: printable(`${where}, ${message}`),
    where,
    fix,
  }));
  prd.documents = [...requirements, ...layout.documents(files, folder)];
  prd.text = [
    `The tasks of this ${layout.name} plan are in ${where}. Hold the work against its requirements, as far as the tasks of the slices that are built cover them.`,
    ...listed("Read these before you start:", prd.documents),
    ...requirements.flatMap((each, index) => (texts[index] ? `${each}:\n\n${texts[index].trim()}` : [])),
  ].join("\n\n");

  if (list.todo.size > 0) {
    const { warnings = [], hold } = layout.objections?.(files, folder) ?? {};
    prd.warnings.push(...warnings);
    prd.warningsUntilRun = mostlyTicked(list, where);
    if (hold) {
      prd.problems.push(hold);
      prd.hold = prd.state = "not approved";
    }
  }
  const head = list.doc.lines.find(({ level }, index) => level > 1 || index === list.boxes[0]?.line);
  return { prd, spec, tasksHead: tasks.slice(0, head?.start) };
}
