// Fills in the prompts. Whatever afk did not write goes into a fence, cut to its share of SIZES.
import { cutToBytes } from "../../core/text.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { isOwnSlice, type Slice, sameId } from "../../model/prd.ts";
import type { Changes } from "../clone/changes.ts";
import type { BuiltSlice } from "../clone/commits.ts";
import type { Context } from "../context.ts";
import type { Fault } from "../steps/fault.ts";
import { code, fenced } from "../words.ts";
import conflict from "./conflict.md?raw";
import frame from "./frame.md?raw";
import pause from "./pause.md?raw";
import redCi from "./red-ci.md?raw";
import repair from "./repair.md?raw";
import review from "./review.md?raw";
import slice from "./slice.md?raw";

const KB = 1024;
const SIZES = { tracker: 64 * KB, list: 16 * KB, output: 16 * KB, checks: 64 * KB, reviews: 64 * KB, answers: 32 * KB };

export const AFTER_PAUSE = pause.trim();

/** In one pass, so that a placeholder within a value stays text. An empty value takes its paragraph with it. */
const filled = (template: string, values: Record<string, string>): string =>
  template
    .replace(/\{\{(\w+)\}\}(\n\n)?/g, (_whole, name: string, gap = "") => (values[name] ? values[name] + gap : ""))
    .trim();

const data = (text: string, size: number): string => fenced(cutToBytes(text, size));

/** A block for each. Short ones stay whole, and the long ones share what is left of the size. */
function blocks(texts: string[], size: number): string {
  const lengths = texts.map((text) => Buffer.byteLength(text)).sort((a, b) => a - b);
  let [room, share] = [size, size];
  for (const [index, length] of lengths.entries()) {
    share = Math.floor(room / (lengths.length - index));
    if (length > share) break;
    room -= length;
  }
  return texts.map((text) => data(text, share)).join("\n\n");
}

const headed = (heading: string, text: string): string => text && `${heading}\n\n${text}`;
const faultText = ({ summary, output = "" }: Fault): string => data(`${summary}\n\n${output}`, SIZES.output);

/** The note, and the answers that concern the whole PRD or this slice. */
function guidance({ progress: { work } }: Context, about?: Slice): string {
  const answers = work.answers
    .filter(({ slice: id }) => id === undefined || (about && sameId(id, about.id)))
    .map(({ question, answer }) => `Question: ${question}\n\nAnswer: ${answer}`);
  return [
    headed("## A note from the person who booked this run", work.note ? data(work.note, SIZES.list) : ""),
    headed("## What an earlier run asked, and a person's answer", blocks(answers, SIZES.answers)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function network({ sandbox }: LocalSettings): string {
  const add = "Add a package only where the task needs it, and with the package manager, so that the lock file agrees.";
  if (sandbox === "off") return `The dependencies are installed. ${add}`;
  const hosts = sandbox.hosts.map(code).join(", ");
  const reach = hosts ? `you can reach only ${hosts}. ${add}` : "you have no network.";
  const ask =
    "If you need a package that you cannot fetch, say `blocked`: name it, and say that `sandbox.hosts` in `afk.yaml` must list its registry.";
  return `The dependencies are installed, and ${reach} ${ask}`;
}

function framed(context: Context, task: string, about?: Slice): string {
  const { prd } = context.progress.work;
  const { check } = context.request.settings;
  // A PRD that is its own slice is quoted once, as the slice.
  const text = about && isOwnSlice(prd) ? "" : (prd.text ?? "");
  return filled(frame, {
    id: code(prd.id),
    check:
      check === null
        ? "No check is set, so test your work as well as you can."
        : `Your work counts only if ${code(check)} passes afterwards. Run it before you finish.`,
    network: network(context.request.settings),
    prd: data(`${prd.title}\n${prd.where}\n\n${text}`, SIZES.tracker),
    task,
    guidance: guidance(context, about),
  });
}

export function slicePrompt(context: Context, about: Slice, built: BuiltSlice[]): string {
  const closed = context.progress.work.prd.slices.flatMap(({ id, title, open }) => {
    const summary = built.find((each) => sameId(each.id, id))?.summary;
    return open && summary === undefined ? [] : `${id} ${title}: ${summary || "closed"}`;
  });
  const task = filled(slice, {
    earlier: closed.length > 0 ? blocks(closed, SIZES.list) : "This is the first.",
    slice: data(`${about.id} ${about.title}\n${about.where}\n\n${about.text ?? ""}`, SIZES.tracker),
  });
  return framed(context, task, about);
}

export function conflictPrompt(context: Context, title: string, conflicts: string[], fault?: Fault): string {
  const trouble = fault
    ? headed("No file conflicts, but the two sides do not work together:", faultText(fault))
    : headed("These files conflict:", data(conflicts.join("\n"), SIZES.list));
  return framed(context, filled(conflict, { title: fenced(title), trouble }));
}

export function redCiPrompt(context: Context, here: Fault | undefined): string {
  const checks = context.progress.work.failedChecks.map(({ name, output }) => `${name}\n\n${output}`);
  const values = {
    checks: blocks(checks, SIZES.checks),
    here: here ? headed("It fails here too:", faultText(here)) : "",
  };
  return framed(context, filled(redCi, values));
}

export function reviewPrompt(context: Context): string {
  const reviews = context.progress.work.reviews.map(({ author, text, path, line }) => {
    const place = path === undefined ? "" : `, on ${path}${line === undefined ? "" : `:${line}`}`;
    return `${author}${place}\n\n${text}`;
  });
  return framed(context, filled(review, { reviews: blocks(reviews, SIZES.reviews) || "There is only the note." }));
}

export function repairPrompt(fault: Fault, { undone, removed }: Changes, triesLeft: number): string {
  const lost = [...undone, ...removed].join("\n");
  return filled(repair, {
    fault: faultText(fault),
    lost: lost && headed("Only these were taken back first, since they cannot be in a commit:", data(lost, SIZES.list)),
    tries: triesLeft > 1 ? "" : "This is the last try.",
  });
}
