// The fields that afk's own workers and the morning's commands add to an entry. One that cannot be read is left out.
import { at, listAt, textAt } from "../core/json.ts";
import { cutToBytes } from "../core/text.ts";
import { iso, parseInstant } from "../core/time.ts";
import { type Assurance, DOUBT_CODES, type Doubt } from "../model/doubt.ts";
import {
  type Answer,
  type Assignment,
  CAUSES,
  type Entry,
  type Fingerprints,
  type Question,
  REPORT_BYTES,
  TODOS,
} from "../model/entry.ts";
import type { JointCheck, PullAt } from "../model/joint-check.ts";
import { type EntryField, fieldOf } from "./fields.ts";
import type { Values } from "./rewrite.ts";
import { asJson, asText, jsonIn, refsIn, stringsIn, textIn } from "./values.ts";

const cut = (text: string): string => cutToBytes(text, REPORT_BYTES);

const isYes = (field: EntryField | undefined): true | undefined => field?.value === "yes" || undefined;

function numberIn(field: EntryField | undefined): number | undefined {
  const value = jsonIn(field);
  return typeof value === "number" && value >= 0 && Number.isFinite(value) ? value : undefined;
}

/** It takes `todo` as well as `branch`, because a model may note a branch in any entry. */
function assignmentIn(fields: EntryField[]): Assignment | undefined {
  const branch = textIn(fieldOf(fields, "branch"));
  const todo = fieldOf(fields, "todo")?.value.split(/[ ,]+/);
  if (!branch || !todo) return undefined;
  const reviewsUpTo = fieldOf(fields, "reviewsupto");
  return {
    branch,
    todo: TODOS.filter((code) => todo.includes(code)),
    after: textIn(fieldOf(fields, "after")),
    checks: stringsIn(jsonIn(fieldOf(fields, "checks"))),
    reviewsUpTo: parseInstant(reviewsUpTo?.value),
    botRounds: numberIn(fieldOf(fields, "botrounds")),
    onDemand: isYes(fieldOf(fields, "ondemand")),
  };
}

/** With no assignment, it removes the fields. */
export function assignmentValues(assignment: Assignment | undefined): Values {
  const { branch, todo, after, checks = [], reviewsUpTo, botRounds, onDemand }: Partial<Assignment> = assignment ?? {};
  return {
    branch: branch && asText(branch),
    todo: todo && (todo.join(", ") || "-"),
    after: after && asText(after),
    checks: checks.length > 0 ? asJson(checks) : undefined,
    "reviews-up-to": reviewsUpTo === undefined ? undefined : iso(reviewsUpTo),
    "bot-rounds": botRounds ? String(botRounds) : undefined,
    "on-demand": onDemand ? "yes" : undefined,
  };
}

function fingerprintsIn(field: EntryField | undefined): Fingerprints | undefined {
  const value = jsonIn(field);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  return Object.fromEntries(Object.entries(value).filter(([, hash]) => typeof hash === "string"));
}

export const asFingerprints = (fingerprints: Fingerprints = {}): string | undefined =>
  Object.keys(fingerprints).length > 0 ? asJson(fingerprints) : undefined;

/** Questions and answers are the same kind of list: an answer repeats its question. */
function exchangesIn(field: EntryField | undefined): (Question & Partial<Answer>)[] {
  const list = jsonIn(field);
  return (Array.isArray(list) ? list : [])
    .filter((item) => typeof item?.question === "string")
    .map(({ slice, question, answer }) => ({
      slice: typeof slice === "string" && slice !== "" ? slice : undefined,
      question: cut(question),
      answer: typeof answer === "string" ? cut(answer) : undefined,
    }));
}

export function asExchanges(list: (Question & Partial<Answer>)[]): string | undefined {
  if (list.length === 0) return undefined;
  return asJson(
    list.map(({ slice, question, answer }) => ({ slice, question: cut(question), answer: answer && cut(answer) })),
  );
}

/** A doubt whose code this release does not know still keeps the PR from a tick, as `unmet`. */
function doubtsIn(list: unknown): Doubt[] | undefined {
  if (!Array.isArray(list)) return undefined;
  return list
    .filter((item) => typeof item?.message === "string")
    .map(({ code, message, unlock }) => ({
      code: DOUBT_CODES.find((known) => known === code) ?? "unmet",
      message: cut(message),
      ...(unlock && { unlock: stringsIn(unlock) }),
    }));
}

const pullsIn = (list: unknown[]): PullAt[] =>
  list.flatMap((item) => {
    const [prd, number, head] = [textAt(item, "prd"), at(item, "number"), textAt(item, "head")];
    return prd && head && Number.isSafeInteger(number) ? { prd, number: Number(number), head } : [];
  });

function jointCheckIn(value: unknown): JointCheck | undefined {
  const [head, base, alone] = [textAt(value, "head"), textAt(value, "base"), at(value, "alone")];
  const [on, doubts] = [textAt(alone, "on"), doubtsIn(at(alone, "doubts"))];
  if (!head || !base) return undefined;
  const [passes, inspected] = [at(alone, "passes") === true, at(alone, "inspected") === true];
  return {
    head,
    base,
    passesWith: at(value, "passesWith") ? pullsIn(listAt(value, "passesWith")) : undefined,
    clashes: pullsIn(listAt(value, "clashes")),
    alone: on && doubts ? { on, passes, inspected, doubts, at: Number(at(alone, "at")) || 0 } : undefined,
  };
}

export function assuranceValues(assurance: Assurance): Values {
  const { doubts, inspected, drafted, checkedOn, wordings, prdWording, told } = assurance;
  return {
    doubts: doubts && asJson(doubts),
    inspected: inspected ? "yes" : undefined,
    drafted: drafted ? "yes" : undefined,
    "checked-on": checkedOn && asText(checkedOn),
    wordings: asFingerprints(wordings),
    "prd-wording": prdWording,
    told: told?.length ? asJson(told) : undefined,
  };
}

export function detailsIn(fields: EntryField[]) {
  const field = (key: string) => fieldOf(fields, key);
  const cause = field("cause")?.value;
  return {
    assignment: assignmentIn(fields),
    // `/afk-worker` is a model and may note anything, so `runner` counts only beside afk's own `todo`.
    runner: field("todo") && field("runner")?.value.match(/^[a-z][\w-]{0,30}$/)?.[0],
    closes: parseInstant(field("windowcloses")?.value),
    fingerprints: fingerprintsIn(field("fingerprints")),
    cause: CAUSES.find((known) => known === cause),
    questions: exchangesIn(field("questions")).map(({ slice, question }) => ({ slice, question })),
    answers: exchangesIn(field("answers")).filter((item): item is Answer => item.answer !== undefined),
    left: refsIn(field("slicesleft")),
    checked: textIn(field("checked")),
    doubts: doubtsIn(jsonIn(field("doubts"))),
    inspected: isYes(field("inspected")),
    drafted: isYes(field("drafted")),
    checkedOn: textIn(field("checkedon")),
    wordings: fingerprintsIn(field("wordings")),
    prdWording: textIn(field("prdwording")),
    told: field("told") && stringsIn(jsonIn(field("told"))),
    jointCheck: jointCheckIn(jsonIn(field("jointcheck"))),
    tokens: numberIn(field("tokens")),
    dollars: numberIn(field("dollars")),
    missed: textIn(field("missed")),
    haltsInLedger: isYes(field("haltsinledger")),
    dismissed: isYes(field("dismissed")),
  } satisfies Partial<Entry>;
}
