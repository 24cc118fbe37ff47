// The prompts of the agent that builds.
import { fenced, joined } from "../../core/text.ts";
import { iso } from "../../core/time.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { type Slice, sameId } from "../../model/prd.ts";
import type { Remark, Review } from "../../model/pull.ts";
import { AGENTS } from "../agents/registry.ts";
import { asRun } from "../check/lines.ts";
import type { Changes } from "../clone/changes.ts";
import { hasSlice } from "../clone/commits.ts";
import { lockedNames, unlockedFor } from "../clone/locked.ts";
import type { Context, Run } from "../context.ts";
import type { Finding } from "../doubts.ts";
import { currentRound } from "../rounds.ts";
import { localPorts } from "../sandbox/ports.ts";
import { withoutSecrets } from "../secrets.ts";
import type { Fault } from "../steps/fault.ts";
import { code } from "../words.ts";
import boxes from "./boxes.md?raw";
import branch from "./branch.md?raw";
import conflict from "./conflict.md?raw";
import { withEarlierNotes } from "./earlier-notes.ts";
import { blocks, data, filled, guidance, headed, prdPart, SIZES, sliceText } from "./fill.ts";
import findings from "./findings.md?raw";
import frame from "./frame.md?raw";
import pause from "./pause.md?raw";
import redCi from "./red-ci.md?raw";
import repair from "./repair.md?raw";
import review from "./review.md?raw";
import slice from "./slice.md?raw";
import { waysPart } from "./ways.ts";

export const AFTER_PAUSE = pause.trim();

const faultText = ({ summary, output = "" }: Fault): string =>
  data(withoutSecrets(`${summary}\n\n${output}`), SIZES.output);

function network({ agent, sandbox }: LocalSettings): string {
  const add = "Add a package only where the task needs it, and with the package manager, so that the lock file agrees.";
  if (sandbox === "off") return `The dependencies are installed. ${add}`;
  const lacksPorts = typeof agent === "string" && AGENTS[agent].lacksLocalPortsOn === process.platform;
  const isClosed = (host: string) => lacksPorts && localPorts([host]).length > 0;
  const listed = (closed: boolean) =>
    sandbox.hosts
      .filter((host) => isClosed(host) === closed)
      .map(code)
      .join(", ");
  const [hosts, closed] = [listed(false), listed(true)];
  const onlyCheck =
    closed &&
    ` Your own commands cannot reach ${closed}, but afk's check can, so leave the tests that need it to that.`;
  const reach = hosts ? `you can reach only ${hosts}. ${add}` : "you have no network.";
  const ask =
    "If you need a package that you cannot fetch, say `blocked`: name it, and say that `sandbox.hosts` in `afk.yaml` must list its registry.";
  return `The dependencies are installed, and ${reach}${onlyCheck} ${ask}`;
}

function locked(unlock: string[]): string {
  const names = lockedNames(unlock).map(code).join(", ");
  const rule = `These paths are locked: ${names}. Edit one only where the task needs it. afk then keeps that edit out of the commit, as a patch for a person to read, so the check must pass without it.`;
  const open = `A person has unlocked ${unlock.map(code).join(", ")}, where your edits are committed.`;
  return joined(" ", [names && rule, unlock.length > 0 && open]);
}

/** For a task that is no slice: what the branch is for, and what earlier sessions say they did. */
function branchPart({ progress, built, base }: Run): string {
  const own = progress.work.prd.slices.filter((each) => hasSlice(built, each));
  const summaries = [
    ...built.map(({ id, summary }) => summary && `Slice ${id}: ${summary}`),
    ...progress.tasks.map(({ slice: id, summary }) => (id === undefined ? summary : "")),
  ];
  return filled(branch, {
    base: code(`origin/${base.branch}`),
    diff: code(`git diff origin/${base.branch}...HEAD`),
    slices: blocks(own.map(sliceText), SIZES.slices),
    summaries: headed("What earlier sessions said they did:", blocks(summaries.filter(Boolean), SIZES.list)),
  });
}

/** The whole prompt of a task. `about` is the slice that the task builds. */
export function framed(run: Run, task: string, about?: Slice): string {
  const { work } = run.progress;
  const { check } = run.request.settings;
  return filled(frame, {
    id: code(work.prd.id),
    check:
      check === null
        ? "No check is set, so test your work as well as you can."
        : `Your work counts only if this check passes afterwards, also in a fresh clone. Run it before you finish:\n\n${fenced(asRun(check)).replace(/^/gm, "  ")}\n`,
    locked: locked(unlockedFor(run.request)),
    network: network(run.request.settings),
    prd: prdPart(work.prd, about !== undefined || run.built.length > 0),
    branch: about ? "" : branchPart(run),
    task,
    guidance: guidance(withEarlierNotes(run), about),
    ways: waysPart(run),
  });
}

export function slicePrompt({ progress, built, base }: Run, about: Slice): string {
  const others = progress.work.prd.slices.flatMap(({ id, title, open }) => {
    const summary = built.find((each) => sameId(each.id, id))?.summary;
    const state = summary === undefined ? (open ? "not built yet, and not yours" : "closed") : `built. ${summary}`;
    return id === about.id ? [] : `${id} ${title}: ${state}`;
  });
  return filled(slice, {
    base: code(`origin/${base.branch}`),
    others: headed("## The other slices", blocks(others, SIZES.list)),
    slice: data(sliceText(about), SIZES.tracker),
    boxes: about.boxes ? boxes.trim() : "",
  });
}

/** For a slice of a run that has started on a red base. */
export function mendPrompt(failure: Fault, mayStayRed: boolean): string {
  const duty = mayStayRed
    ? "Mend the part that belongs to this slice. The check may go on failing for what later slices are to mend."
    : "No other slice follows, so it must pass when you are done.";
  return `## The check fails already\n\nThis PRD is there to make it pass. ${duty}\n\n${faultText(failure)}`;
}

export function conflictPrompt(title: string, conflicts: string[], fault?: Fault): string {
  const trouble = fault
    ? headed("No file conflicts, but the two sides do not work together:", faultText(fault))
    : headed("These files conflict:", data(conflicts.join("\n"), SIZES.list));
  return filled(conflict, { title: fenced(title), trouble });
}

export function redCiPrompt({ progress }: Context, here: Fault | undefined): string {
  const checks = currentRound(progress).failedChecks.map(({ name, output }) => withoutSecrets(`${name}\n\n${output}`));
  return filled(redCi, {
    checks: blocks(checks, SIZES.checks),
    here: here ? headed("It fails here too:", faultText(here)) : "",
  });
}

const remarkText = ({ author, at, text }: Remark, place = ""): string =>
  `${author}, ${iso(at).slice(0, 10)}${place}\n\n${text}`;

export function reviewText(review: Review): string {
  const { path, line, thread } = review;
  const place = path === undefined ? "" : `, on ${path}${line === undefined ? "" : `:${line}`}`;
  if (!thread) return remarkText(review, place);
  return joined("\n\n", [
    `Thread ${thread.id}${place}`,
    thread.hunk,
    ...thread.remarks.map((each) => remarkText(each)),
  ]);
}

export const reviewPrompt = ({ progress }: Context): string =>
  filled(review, {
    reviews: blocks(currentRound(progress).reviews.map(reviewText), SIZES.reviews) || "There is only the note.",
  });

export const findingText = ({ code: kind, message, forAgent = "" }: Finding): string =>
  withoutSecrets(`${kind}: ${message}\n\n${forAgent}`);

export const findingsPrompt = (found: Finding[]): string =>
  filled(findings, { findings: blocks(found.map(findingText), SIZES.checks) });

export function repairPrompt(fault: Fault, { undone, removed }: Changes, triesLeft: number): string {
  const lost = [...undone, ...removed].join("\n");
  return filled(repair, {
    fault: faultText(fault),
    lost: lost && headed("Only these were taken back first, since they cannot be in a commit:", data(lost, SIZES.list)),
    tries: triesLeft > 1 ? "" : "This is the last try.",
  });
}
