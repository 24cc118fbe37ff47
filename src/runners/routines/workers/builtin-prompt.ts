import { failuresIn } from "../../../core/failures.ts";
import { cutToBytes, printable, shellWord } from "../../../core/text.ts";
import type { Work } from "../../../model/job.ts";
import { markerFor, OWN_MARKER, questionKey } from "../../../model/notice.ts";
import { isOwnSlice, type Slice } from "../../../model/prd.ts";
import type { Review } from "../../../model/pull.ts";
import { ownWorker } from "../../../model/worker.ts";
import template from "./builtin-prompt.md?raw";
import { LEDGER_SCRIPT } from "./ledger-script.ts";

const TEXT_KB = 4;
/** Enough for the longest answer that `afk answer` takes, in any script. */
const ANSWER_KB = 32;
const ISSUE_KB = 32;
const TITLE_LENGTH = 300;
/** How many of each a prompt holds. The newest stay. */
const MOST = { answers: 20, checks: 10, reviews: 50 };

function cut(key: string, text: string, kb: number): string {
  if (key === "title") return printable([...text].slice(0, TITLE_LENGTH).join(""));
  return cutToBytes(text.split(/\r?\n/).map(printable).join("\n"), (key === "answer" ? ANSWER_KB : kb) * 1024);
}

/** One line of JSON, from which no text can break out. */
const quoted = (data: object, kb: number): string =>
  JSON.stringify(data, (key, value) => (typeof value === "string" ? cut(key, value, kb) : value)).replaceAll(
    "`",
    "\\u0060",
  );

function listed(items: object[], { most = items.length, kb = TEXT_KB } = {}): string {
  const over = Math.max(0, items.length - most);
  const lines = items.slice(over).map((item) => quoted(item, kb));
  if (over > 0) lines.unshift(`(${over} more come before these. Say in step 5 that you were not given them.)`);
  return lines.map((line) => `    ${line}`).join("\n");
}

/** The lines between `{{#name}}` and `{{/name}}` stay where that value is set, and after `{{^name}}` where it is not. */
function filled(values: Record<string, string | boolean | undefined>): string {
  const kept = template.replace(/^\{\{([#^])([\w-]+)\}\}\n(.*?)^\{\{\/\2\}\}\n/gms, (_, sign, name, lines) =>
    Boolean(values[name]) === (sign === "#") ? lines : "",
  );
  // One pass, so that a placeholder inside a title stays text.
  return kept.replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(values[name])).trimEnd();
}

const word = (text: string): string => shellWord(printable(text));

function reviewData({ author, path, line, text, thread }: Review): object {
  if (!thread) return { author, path, line, text };
  const comments = thread.remarks.map((remark) => ({ author: remark.author, text: remark.text }));
  return { thread: thread.id, path, line, hunk: thread.hunk, comments };
}

/** It holds nothing that a claim or a move changes, such as the slot, or `plan` would show a booked routine as edited. */
export function builtinPrompt(night: string, repo: string, work: Work): string {
  const { prd, branch } = work;
  const { order, waitsOn } = ownWorker.forecast(prd);
  const base = work.pull?.base ?? work.after?.branch;
  const running = new Set(order);
  const describe = (slice: Slice) => ({ id: slice.id, title: slice.title, at: slice.where, after: waitsOn(slice) });
  const approved = ({ id, text }: Pick<Slice, "id" | "text">) => (prd.outsiders?.[id] ? { text } : {});
  const subject = {
    id: prd.id,
    title: prd.title,
    at: prd.where,
    issue: prd.issue,
    read: prd.documents,
    ...approved(prd),
  };
  const slices = order.map((slice) => ({
    ...describe(slice),
    ...slice.boxes,
    ...(!isOwnSlice(prd) && approved(slice)),
  }));
  return filled({
    ...Object.fromEntries(work.todo.map((code) => [code, true])),
    night,
    repo,
    build: work.kind === "build",
    followUp: work.kind === "follow-up",
    ownSlice: isOwnSlice(prd),
    hasSlices: order.length > 0,
    closesSlices: order.length > 0 && !prd.documents,
    ticksBoxes: order.length > 0 && prd.documents !== undefined,
    outsiders: prd.outsiders !== undefined,
    marker: OWN_MARKER,
    pull: work.pull && String(work.pull.number),
    branch: word(branch),
    originBranch: word(`origin/${branch}`),
    fallback: word(branch.startsWith("claude/") ? `${branch}-2` : `claude/${branch}`),
    head: word(work.base ?? "--auto"),
    base: base && word(base),
    stacked: work.after !== undefined,
    trailer: word(`Afk-Prd: ${prd.id}`),
    compare: `https://github.com/${repo}/compare/${encodeURI(branch)}`,
    start: `sh ${LEDGER_SCRIPT} start ${night} ${word(prd.id)}`,
    finish: `sh ${LEDGER_SCRIPT} finish ${night} ${word(prd.id)}`,
    miss: `sh ${LEDGER_SCRIPT} miss ${night} ${word(prd.id)}`,
    prd: listed([subject], { kb: ISSUE_KB }),
    slices: listed(slices, { kb: ISSUE_KB }) || "    (none)",
    left: listed(prd.slices.filter((slice) => slice.open && !running.has(slice)).map(describe)),
    note: work.note && listed([{ note: work.note }]),
    answers: listed(
      work.answers.map(({ slice, question, answer }) => ({ slice, question, answer })),
      { most: MOST.answers },
    ),
    checks: listed(
      work.failedChecks.map(({ name, output }) => ({ name, output: failuresIn(output.split("\n"), TEXT_KB * 1024) })),
      { most: MOST.checks },
    ),
    reviews: listed(work.reviews.map(reviewData), { most: MOST.reviews }),
    threads: work.reviews.some(({ thread }) => thread),
    questionMarker: prd.replies && markerFor(questionKey(night, "SLICE")),
  });
}
