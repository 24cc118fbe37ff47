// Cuts a checklist into the groups of boxes that become slices.
import { groupBy } from "../../../core/group.ts";
import { oneLine } from "../../../core/text.ts";
import { idKey } from "../../../model/prd.ts";
import type { Doc } from "../../text/document.ts";
import { headingText } from "../../text/sections.ts";
import { type Box, lineage, visibleLines } from "./boxes.ts";
import { isAboutTests, isCheckpoint, mustFail } from "./wording.ts";

interface Heading {
  line: number;
  level: number;
  /** The `3.2` of `Phase 3.2: Tests`, and the rest. */
  number?: string;
  title: string;
  parent?: Heading;
}

interface BoxGroup {
  /** As written. */
  number?: string;
  title: string;
  boxes: Box[];
  /** The file's lines that it takes in. */
  lines: string[];
}

/** A word of any language may stand before the number, if a sign follows it: `Fase 2:`, but not `Top 10 pages`. */
const NUMBERED =
  /^(?:(?:phase|step|group|task|stage) ?|第|(?:\p{L}{2,12} |\p{Lo}{1,6})(?=[\d.]+[a-z]? ?(?:[:：.—–-]|$)))?(\d{1,3}(?:\.\d{1,3})*[a-z]?)(?![a-z\d])(?:[阶階]段)?[\s:：.、)—–-]*/iu;

const plain = (text: string): string =>
  oneLine(text.slice(0, 300).replace(/\*\*|\p{Extended_Pictographic}|\uFE0F|\u200D/gu, ""));

function numbered(written: string): Pick<Heading, "number" | "title"> {
  const text = plain(written);
  const [lead = "", number] = NUMBERED.exec(text) ?? [];
  // The templates' marks for priority, order and parallel work are no part of a commit's subject.
  const title = text
    .slice(lead.length)
    .replace(/^\(P\) | ?\((?:priority: )?P\d\).*| must complete before .*| \(only after .*/gi, "");
  return { number, title: title || text };
}

/** For each line, the nearest heading at or above it. */
export function headingsOver(doc: Doc): (Heading | undefined)[] {
  const visible = visibleLines(doc);
  let heading: Heading | undefined;
  return doc.lines.map((each, line) => {
    if (!each.level || !visible.has(line)) return heading;
    const parent = lineage(heading).find(({ level }) => level < each.level);
    heading = { line, level: each.level, ...numbered(headingText(each)), parent };
    return heading;
  });
}

/** The highest level at which the headings over boxes are numbered, or else at which there are several. */
function levelOfGroups(headings: Heading[]): number {
  const levels = [...groupBy(headings, ({ level }) => level)].sort(([a], [b]) => a - b);
  const belowTitle = levels.filter(([level, found]) => level > 1 || found.length > 1);
  const [level = 2] =
    belowTitle.find(([, found]) => found.some(({ number }) => number)) ??
    belowTitle.find(([, found]) => found.length > 1) ??
    [];
  return level;
}

const textsOf = ({ lines }: Doc, from: number, to: number): string[] => lines.slice(from, to).map(({ text }) => text);

/** The index of the first line after `from` that ends a part of the file. */
function endAfter({ lines }: Doc, from: number, ends: (index: number) => boolean): number {
  let end = from + 1;
  while (end < lines.length && !ends(end)) end++;
  return end;
}

/** A group for each phase or section, as spec-kit and OpenSpec have them. */
export function groupsByHeading(doc: Doc, boxes: Box[], over: (Heading | undefined)[]): BoxGroup[] {
  const level = levelOfGroups([...new Set(boxes.flatMap(({ line }) => lineage(over[line])))]);
  const sectionAt = (line: number) => lineage(over[line]).find((heading) => heading.level <= level);
  return [...groupBy(boxes, ({ line }) => sectionAt(line))].map(([heading, own]) => {
    const from = heading?.line ?? 0;
    const to = endAfter(doc, from, (line) => sectionAt(line) !== heading);
    // Boxes straight under the file's title have no heading of their own.
    const named = heading && (heading.level > 1 || level === 1) ? heading : { number: undefined, title: "" };
    return { number: named.number, title: named.title, boxes: own, lines: textsOf(doc, from, to) };
  });
}

/** A group for each top-level task, as Kiro has them. Where `2.1` has no box `2`, a heading stands for that. */
export function groupsByTask(doc: Doc, boxes: Box[], over: (Heading | undefined)[]): BoxGroup[] {
  const runs: { number?: string; first: Box; boxes: Box[] }[] = [];
  for (const box of boxes) {
    const [number, sub] = /^\d/.test(box.label ?? "") ? (box.label ?? "").split(".") : [];
    const last = runs.at(-1);
    if (last && (box.parent || (sub !== undefined && number === last.number))) last.boxes.push(box);
    else runs.push({ number, first: box, boxes: [box] });
  }
  return runs.map(({ number, first, boxes: own }, index) => {
    const heading = over[first.line];
    const isHeaded = heading?.number !== undefined && heading.number === number && first.label !== number;
    const next = runs[index + 1]?.first.line;
    const to = endAfter(doc, own.at(-1)?.line ?? 0, (line) => line === next || over[line]?.line === line);
    const { title } = isHeaded ? heading : numbered(first.text);
    return { number, title, boxes: own, lines: textsOf(doc, isHeaded ? heading.line : first.line, to) };
  });
}

export type NamedGroup = BoxGroup & { id: string };

/** The written number, else the position. A number that is taken gets a count, as in `2-2`. */
export function withIds(groups: BoxGroup[]): NamedGroup[] {
  const uses = groupBy(
    [...groups.entries()].sort(([, a], [, b]) => Number(!a.number) - Number(!b.number)),
    ([index, { number }]) => idKey(number ?? `${index + 1}`),
  );
  const named: NamedGroup[] = [];
  for (const sharing of uses.values())
    for (const [nth, [index, group]] of sharing.entries())
      named[index] = { ...group, id: `${group.number ?? index + 1}${nth > 0 ? `-${nth + 1}` : ""}` };
  return named;
}

/**
 * Joins what cannot pass the check alone to its neighbour: a checkpoint to the group before it, and tests that must
 * fail to all that follows, up to the first group that is not tests. The whole is named after the group that builds.
 */
export function joined(groups: NamedGroup[]): NamedGroup[] {
  const slices: NamedGroup[][] = [];
  const isRed = ({ title, lines, boxes }: NamedGroup) => !boxes[0]?.optional && mustFail(title, lines.join("\n"));
  const builds = ({ title, boxes }: NamedGroup) => !isCheckpoint(title) && !isAboutTests(title) && !boxes[0]?.optional;
  let isWaiting = false;
  /** The latest slice that is not optional. A checkpoint that joined an optional one would run alone after all. */
  let last: NamedGroup[] | undefined;
  for (const group of groups) {
    const isFirst = !last;
    if (last && (isWaiting || isCheckpoint(group.title))) last.push(group);
    else {
      slices.push([group]);
      if (group.boxes.some(({ optional }) => !optional)) last = slices.at(-1);
    }
    isWaiting =
      last !== undefined && (isWaiting ? !builds(group) : isRed(group) || (isFirst && isCheckpoint(group.title)));
  }
  return slices.map((parts) => ({
    id: parts[0]?.id ?? "",
    title: (parts.find(builds) ?? parts[0])?.title ?? "",
    boxes: parts.flatMap(({ boxes }) => boxes),
    lines: parts.flatMap(({ lines }) => lines),
  }));
}
