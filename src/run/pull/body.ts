// The words of a run's PR. Every text that afk did not write goes through `inline`, `code` or `quoted`.
import { count, cutToBytes } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import { shortened } from "../../core/typed.ts";
import { type Prd, type Slice, sameId } from "../../model/prd.ts";
import type { BuiltSlice } from "../clone/commits.ts";
import type { Context } from "../context.ts";
import type { Stop } from "../halt.ts";
import { isFinished, labelOf, type TaskResult } from "../progress.ts";
import { code, defused, fenced, inline, listed } from "../words.ts";
import type { Evidence } from "./evidence.ts";

/** afk rewrites only what stands between these, so a person's own words in the body stay. */
const [START, END] = ["<!-- afk:start -->", "<!-- afk:end -->"];
const PARTIAL = "[partial]";
/** In bytes. All sections together stay well within GitHub's 65,536 characters. */
const ROOM = { section: 16_000, output: 3000 };
const MOST_ROWS = 100;

/** What the PR says of the branch and the run. */
export interface Account {
  head: string;
  built: BuiltSlice[];
  left: Slice[];
  stop?: Stop;
  evidence: Evidence;
}

export function titleOf({ id, title }: Prd, isPartial: boolean, existing?: string): string {
  const whole = existing?.replace(PARTIAL, "").trim() ?? defused(shortened(`PRD ${id}: ${title}`, 200));
  return isPartial ? `${whole} ${PARTIAL}` : whole;
}

/** A list that fits in a section, however many rows it has and however long they are. */
function rows(items: [heading: string, words: string][]): string {
  const shown = items.slice(0, MOST_ROWS);
  const each = Math.floor(ROOM.section / shown.length);
  const lines = shown.map(([heading, words]) => {
    const row = (size: number) =>
      `- **${inline(shortened(heading, Math.min(size, 100)))}**${words ? `: ${inline(shortened(words, size))}` : ""}`;
    const sizes = [2000, 1000, 400, 100, 30];
    return row(sizes.find((size) => Buffer.byteLength(row(size)) <= each) ?? 10);
  });
  return [...lines, ...(items.length > shown.length ? [`- and ${items.length - shown.length} more`] : [])].join("\n");
}

const section = (heading: string, text: string): string[] => (text ? [`## ${heading}`, text] : []);
const paths = (all: string[]): string => listed(all.map((path) => code(shortened(path, 100))));
/** GitHub counts a fence's backticks only so far, so a longer run of them would end any fence. */
const quoted = (output: string): string => fenced(defused(cutToBytes(output, ROOM.output)).replace(/(`{80})`+/g, "$1"));

const STEPS = { conflict: "Conflict", "red-ci": "Red CI", review: "Review", slices: "Slice", doubts: "Findings" };

function toldOf({ verdict, summary }: TaskResult): string {
  if (verdict === "blocked") return `needs an answer. ${summary}`;
  return verdict === "failed" ? `failed. ${summary}` : summary || "done.";
}

const headingOf = ({ slices }: Prd, id: string): string =>
  `${id} ${slices.find((slice) => sameId(slice.id, id))?.title ?? ""}`.trim();

function whyLeft({ ports, progress }: Context, slice: Slice, left: Slice[]): string {
  const tried = progress.tasks.find((task) => task.slice === slice.id);
  if (tried) return toldOf(tried);
  if (!ports.worker.takes(slice)) return slice.type === "hitl" ? "is for a person." : "is not ready for an agent.";
  const waits = slice.blockers.flatMap((blocker) => {
    if (blocker.kind !== "slice") return blocker.text;
    return left.find((other) => other === progress.work.prd.slices[blocker.index])?.id ?? [];
  });
  return waits.length > 0 ? `waits on ${listed(waits)}.` : "was not reached.";
}

function checkLine({ request, progress }: Context, head: string): string {
  const { check } = request.settings;
  if (check === null) return "**Unverified.** afk.yaml says `check: none`, so nothing has tested this.";
  if (progress.checked === head) return `afk ran ${code(check)} on ${head}, and it passed.`;
  const earlier = progress.checked ? ` It last passed on ${progress.checked}.` : "";
  return `**Unverified.** ${code(check)} has not passed on ${head}.${earlier}`;
}

const PROOFS = {
  fail: "Without the rest of the change, the new tests make the check fail",
  pass: "**The check also passes with the new tests and without the rest of the change**",
  unfinished: "The new tests could not be tried without the rest of the change",
};

function spentLine({ ports, progress }: Context): string {
  const { tokens, dollars } = progress.usage;
  const spent = [
    count(Math.max(1, Math.round((ports.clock.now() - progress.startedAt) / MINUTE)), "minute"),
    tokens !== undefined && `${tokens.toLocaleString("en-US")} tokens`,
    dollars !== undefined && `$${dollars.toFixed(2)}`,
  ];
  return `This run took ${spent.filter(Boolean).join(", ")}.`;
}

function evidenceLines(context: Context, { head, evidence }: Account): string {
  const { proof, tasks } = context.progress;
  const { tests, deleted, weakened, definitions } = evidence;
  const undone = [...new Set(tasks.flatMap((task) => (isFinished(task) && task.undone) || []))];
  const repaired = tasks.flatMap((task) => (task.repairs ? `${inline(labelOf(task))} on try ${task.repairs + 1}` : []));
  const lines = [
    checkLine(context, head),
    tests.length > 0
      ? `${PROOFS[proof?.commit === head ? proof.tests : "unfinished"]}: ${paths(tests)}.`
      : "**No test file was added or changed.**",
    deleted.length > 0 && `**Deleted tests:** ${paths(deleted)}.`,
    weakened.length > 0 && `**Test cases removed, renamed or skipped in:** ${paths(weakened)}.`,
    definitions.length > 0 && `**Edits to what defines the check, CI or agents' instructions:** ${paths(definitions)}.`,
    repaired.length > 0 && `Passed only after a repair: ${listed(repaired)}.`,
    undone.length > 0 && `afk took back the agent's edits to ${paths(undone)}.`,
    spentLine(context),
  ];
  return lines.flatMap((line) => (line ? `- ${line}` : [])).join("\n");
}

/** Only issues that the tracker lists for this PRD, whatever a commit's trailer says. */
function closingLines({ request, progress }: Context, { built, left }: Account): string {
  const { slices, issue } = progress.work.prd;
  const done =
    request.settings.tracker === "github" ? slices.filter(({ id }) => built.some((each) => each.id === id)) : [];
  const numbers = [...done.map(({ id }) => id), ...(issue !== undefined && left.length === 0 ? [`${issue}`] : [])];
  return [...new Set(numbers)].flatMap((id) => (/^\d+$/.test(id) ? `Closes #${id}` : [])).join("\n");
}

const stopLines = (context: Context, stop: Stop | undefined): string[] =>
  stop ? [`**The run was cut short.** ${inline(shortened(context.forOthers(stop.reason), 1000))}`] : [];

export function bodyOf(context: Context, account: Account, existing = ""): string {
  const { prd, after } = context.progress.work;
  const { built, left, stop } = account;
  const source = prd.issue === undefined ? code(prd.where) : `#${prd.issue}`;
  const own = [
    START,
    `Built by afk from ${source}${after ? `, on top of PRD ${inline(after.prd)}` : ""}. The summaries are the agent's words, and the evidence is afk's own.`,
    ...stopLines(context, stop),
    ...section("Slices", rows(built.map(({ id, summary }) => [headingOf(prd, id), summary]))),
    ...section("Left to do", rows(left.map((slice) => [headingOf(prd, slice.id), whyLeft(context, slice, left)]))),
    ...section("Evidence", evidenceLines(context, account)),
    closingLines(context, account),
    END,
  ]
    .filter(Boolean)
    .join("\n\n");
  const [from, to] = [existing.indexOf(START), existing.lastIndexOf(END)];
  if (from < 0 || to < from) return `${existing.trimEnd()}\n\n${own}`.trimStart();
  return existing.slice(0, from) + own + existing.slice(to + END.length);
}

/** What a follow-up did, for its one comment. */
export function commentOf(context: Context, { head, left, stop }: Account): string {
  const { work, tasks } = context.progress;
  const heading = ({ step, slice }: TaskResult) =>
    `${STEPS[step]} ${slice === undefined ? "" : headingOf(work.prd, slice)}`;
  const output = tasks.findLast((task) => task.output)?.output ?? context.forOthers(stop?.output ?? "");
  return [
    "afk went back to this PR.",
    rows(tasks.map((task) => [heading(task), toldOf(task)])),
    ...stopLines(context, stop),
    output && quoted(output),
    left.length > 0 && `Still open: ${listed(left.map(({ id }) => inline(id)))}.`,
    `${checkLine(context, head)} ${spentLine(context)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
